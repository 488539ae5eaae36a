#include "app/run/versus.h"

#include "app/run/wording.h"
#include "core/support/text.h"

#include <format>

namespace segscope {

Contrast contrastOf(const RunResult& result) {
    const Answer& first = result.primary().answer;
    const Answer& second = result.versus->primary().answer;
    Contrast contrast{.rows = second.ledger.binned - first.ledger.binned};
    for (auto other = second.rowCounts().begin(); const std::int64_t rows : first.rowCounts()) {
        contrast.more += *other > rows ? 1 : 0;
        contrast.fewer += *other++ < rows ? 1 : 0;
    }
    return contrast;
}

std::array<std::string, 2> namesOfSets(const RunResult& result) {
    const auto& first = std::get<FileSpec>(result.request.source);
    const auto& second = std::get<FileSpec>(result.versus->request.source);
    const auto nameOfSet = [&](const FileSpec& spec) {
        const bool sameName = first.path.filename() == second.path.filename() && first.path != second.path;
        std::string name = printable((sameName ? spec.path : spec.path.filename()).string());
        if (first.options.where == second.options.where) {
            return name;
        }
        return (first.path == second.path ? "" : name + ", ") +
               (spec.options.where ? abridged(*spec.options.where) : "all rows");
    };
    return {nameOfSet(first), nameOfSet(second)};
}

std::string describeChange(const RunResult& result) {
    const std::int64_t first = result.primary().answer.ledger.binned;
    const std::int64_t rows = result.versus->primary().answer.ledger.binned - first;
    return (first == 0 ? "" : share(std::abs(rows), first) + ' ') + (rows < 0 ? "fewer" : "more");
}

std::string versusHeadline(const RunResult& result) {
    const auto [first, second] = namesOfSets(result);
    const std::int64_t rows =
        result.versus->primary().answer.ledger.binned - result.primary().answer.ledger.binned;
    if (rows == 0) {
        return std::format("‘{}’ has as many rows as ‘{}’", second, first);
    }
    return std::format("‘{}’ has {} than ‘{}’", second,
                       counted(std::abs(rows), rows > 0 ? "more row" : "fewer row"), first);
}

std::string versusEvidence(const RunResult& result) {
    const Contrast contrast = contrastOf(result);
    const Result& first = result;
    const Result& second = *result.versus;
    std::string engines = headline(first);
    if (headline(second) != engines) {
        engines = std::format("First: {}. Second: {}", engines, headline(second));
    } else if (first.verdict() == Verdict::Match) {
        engines += " of both";
    }
    return std::format("It has more rows in {}, and fewer in {}. {}. First: {} Second: {}",
                       counted(contrast.more, "bin"), grouped(contrast.fewer), engines, evidence(first),
                       evidence(second));
}

} // namespace segscope
