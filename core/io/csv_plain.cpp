#include "core/io/csv_plain.h"

#include <bit>
#include <charconv>

namespace segscope::io {
namespace {

bool mayBePlain(std::string_view text, const CsvJob& job) {
    const auto lacks = [&](char c) { return text.find(c) == std::string_view::npos; };
    const auto hasNumbers = [&](std::size_t position) {
        const ColumnInfo& column = job.dialect.columns[position];
        return column.kind != ColumnKind::Time && column.content != Content::Truths;
    };
    const bool endsNumbers =
        std::string_view(",;|\t ").find(job.dialect.syntax.separator) != std::string_view::npos;
    return endsNumbers && text.ends_with('\n') && !job.wanted.numbers.empty() && job.wanted.cells.empty() &&
           !job.watchWhole && job.mark == DecimalMark::Point &&
           std::ranges::all_of(job.wanted.numbers, hasNumbers) && lacks('"') && lacks('#') &&
           (!job.watchMark || lacks('.'));
}

/// Gives the end of the number, or null if there is none. A sign is as likely as none in centred data, so it
/// is taken off here, with no branch to mispredict.
const char* readSigned(const char* start, const char* end, double& value) {
    const std::uint64_t negative = *start == '-' ? 1 : 0;
    const auto [after, error] = std::from_chars(start + negative, end, value);
    value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) ^ negative << 63U);
    return error == std::errc() && start[negative] != '-' ? after : nullptr;
}

} // namespace

std::optional<std::vector<std::vector<double>>> readPlainNumbers(std::string_view text, const CsvJob& job) {
    if (!mayBePlain(text, job)) {
        return std::nullopt;
    }
    std::vector<std::vector<double>> columns(job.wanted.numbers.size());
    std::vector<std::vector<double>*> targets(job.dialect.columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
        columns[i].reserve(2 * text.size() / (text.find('\n') + 1));
        if (std::exchange(targets[job.wanted.numbers[i]], &columns[i]) != nullptr) {
            return std::nullopt;
        }
    }
    // The newline at the end stops every scan.
    const char separator = job.dialect.syntax.separator;
    const char* const end = text.data() + text.size();
    for (const char* next = text.data(); next != end;) {
        for (std::vector<double>* const& target : targets) {
            if (target == nullptr) {
                next =
                    std::find_if(next, end, [=](char c) { return c == separator || c == '\n' || c == '\r'; });
            } else if (next = readSigned(next, end, target->emplace_back()); next == nullptr) {
                return std::nullopt;
            }
            const bool last = &target == &targets.back();
            next += last && *next == '\r' ? 1 : 0;
            if (*next++ != (last ? '\n' : separator)) {
                return std::nullopt;
            }
        }
    }
    return columns;
}

} // namespace segscope::io
