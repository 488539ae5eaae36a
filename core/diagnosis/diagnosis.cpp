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

Diagnosis orUnexplained(Diagnosis diagnosis, std::string explanation) {
    if (diagnosis.findings.empty()) {
        diagnosis = {
            .findings = {
                {.cause = Cause::Unexplained,
                 .explanation = std::move(explanation),
                 .fix = "Run 'segscope self-test' on this device, and try another backend or driver.",
                 .confidence = Confidence::Unexplained}}};
    }
    return diagnosis;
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

Diagnosis diagnose(const Source& source, const Binning& binning, const Histogram& reference,
                   const Histogram& observed, const Progress& progress) {
    // Counts tell more than sums do, and nothing rounds them.
    const bool bySums = reference.grid == observed.grid && source.reduce() == Reduce::Sum;
    const Histogram counts{.grid = observed.grid, .ledger = {}};
    return orUnexplained(
        diagnose({.rows = pointRows(bySums ? source : source.reducedBy(Reduce::Count), binning),
                  .observed = numbersOf<double>((bySums ? observed : counts).shown().values),
                  .shape = shapeOf(binning)},
                 progress),
        "Every bin has the right rows, and no known fault changes only its value or the ledger.");
}

Diagnosis diagnose(const ops::Operation& operation, const ops::Outcome& observed, const Progress& progress) {
    const auto* scatter = std::get_if<ops::Scatter>(&operation.step);
    const std::size_t bins = observed.result.values.count;
    if (scatter == nullptr || scatter->source || scatter->reduce != Reduce::Sum ||
        scatter->map.bounds.size() != 1 || bins == 0 || bins > maxBins) {
        return orUnexplained({},
                             "Only segment sums of up to 2^26 elements can be replayed with known faults.");
    }
    const ops::IndexMap& map = scatter->map;
    const Rows rows = segmentRows({.ids = map.indices.values,
                                   .data = operation.data.values,
                                   .width = static_cast<std::uint32_t>(map.width),
                                   .owner = std::make_shared<const ops::Operation>(operation)},
                                  map.bounds.front());
    return orUnexplained(
        diagnose({.rows = rows,
                  .observed = numbersOf<double>(observed.result.values),
                  .shape = rows.extent,
                  .precision = precisionOf(observed.result.values.type)},
                 progress),
        "The sums differ by no more than rounding, which no known fault of an exact kernel does.");
}

} // namespace segscope
