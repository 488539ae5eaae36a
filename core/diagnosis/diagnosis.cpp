#include "core/diagnosis/diagnosis.h"

#include "core/diagnosis/search.h"
#include "core/support/text.h"

#include <format>

namespace segscope {

namespace {

using namespace diagnosis;

/// Arrays of different lengths are a fault of the caller's, whatever the kernel made of them.
std::optional<Finding> lengthsOf(const Rows& rows) {
    if (!rows.arrays || !rows.arrays->data) {
        return std::nullopt;
    }
    const std::size_t ids = rows.arrays->items() / rows.arrays->width;
    const std::size_t data = rows.arrays->data->count / rows.arrays->width;
    if (data == ids) {
        return std::nullopt;
    }
    return Finding{.cause = data < ids ? Cause::ShortData : Cause::LongData,
                   .explanation = std::format(
                       "`ids` has {} and `data` {}, so {}.", counted(ids, "row"), grouped(data),
                       data < ids ? std::format("the last {} had no value", counted(ids - data, "id"))
                                  : std::format("the last {} had no id", counted(data - ids, "value"))),
                   .fix = "Make `data` as long as `ids`.",
                   .parameter = {.name = "length", .value = static_cast<std::int64_t>(data)}};
}

} // namespace

Diagnosis diagnose(Evidence evidence, const Progress& progress) {
    const auto shared = std::make_shared<const Evidence>(std::move(evidence));
    auto [findings, exact] = search(*shared, progress);

    const std::optional<Finding> lengths = lengthsOf(shared->rows);
    if (lengths && std::ranges::count(findings, lengths->cause, &Finding::cause) == 0) {
        if (!findings.empty()) {
            findings.front().relation = Relation::And;
        }
        findings.insert(findings.begin(), *lengths)->confidence =
            exact ? Confidence::Exact : Confidence::Likely;
    }
    return {.findings = std::move(findings),
            .trace = exact ? std::make_shared<const Trace>(shared, std::move(*exact), progress) : nullptr};
}

} // namespace segscope
