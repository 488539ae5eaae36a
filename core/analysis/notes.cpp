#include "core/analysis/notes.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <format>

namespace segscope {
namespace {

std::string howToStrengthen(const diagnosis::Evidence& evidence, const Tolerance& tolerance) {
    const Precision accumulator = evidence.accumulator.value_or(evidence.precision);
    const Reduce reduce = evidence.rows.reduction.reduce;
    if (tolerance.isNumeric()) {
        return "Leave out " PARAMETER("rtol") " and " PARAMETER("atol") ", or make them smaller.";
    }
    if (evidence.rows.reduction.picks()) {
        return "Only the row that wins a bin shows, so use more bins with fewer rows in each, and values "
               "that all differ.";
    }
    if (reduce == Reduce::Prod) {
        return "Use values such as 2, 0.5 and -1, whose products are exact, and never 0 or 1.";
    }
    if (accumulator.digits < precisions::float32.digits && !tolerance.accumulator && !tolerance.exact) {
        return std::format("If the program adds in float32, say so with " PARAMETER(
                               "accumulator float32") ". Otherwise use whole numbers whose sums stay below "
                                                      "{}, which {} adds exactly.",
                           formatAmount(accumulator.plateau()), accumulator.name);
    }
    return reduce == Reduce::Mean
               ? "Use values that differ more, or fewer rows in each bin."
               : "Use small whole numbers other than 0, which add exactly, or fewer rows in each bin.";
}

std::int64_t droppedNegativeIds(const ops::SegmentArrays& arrays) {
    std::int64_t count = 0;
    for (std::size_t i = 0; !arrays.wrapsNegative && i < arrays.ids.count; ++i) {
        count += numberOf(arrays.ids[i], arrays.ids.type) < 0 && !arrays.isIgnored(i) ? 1 : 0;
    }
    return count;
}

} // namespace

std::vector<std::string> notesOn(const Judgement& pass, const diagnosis::Evidence& evidence,
                                 const Tolerance& tolerance) {
    std::vector<std::string> notes;
    const std::optional<ops::SegmentArrays>& arrays = evidence.rows.arrays;
    if (const std::int64_t dropped =
            arrays && pass.reference.ledger[Skip::BadId] != 0 ? droppedNegativeIds(*arrays) : 0;
        dropped != 0) {
        notes.push_back(
            std::format("It passes with {} dropped; if they should count from the end, add " PARAMETER(
                            "negative-ids wrap") ".",
                        counted(dropped, "negative id")));
    }
    if (std::isnan(pass.empty) && !tolerance.empty && evidence.rows.reduction.reduce == Reduce::Sum) {
        notes.emplace_back(
            "Its empty bins hold NaN, where a sum of nothing is 0; to refuse that, add " PARAMETER(
                "empty 0") ".");
    }
    if (const double sensitivity = pass.sensitivity.value_or(0); sensitivity > weakSensitivity) {
        notes.push_back(std::format(
            "This check is weak: about {:.2g}% of the rows could be lost, and it would still pass. {}",
            std::min(100 * sensitivity, 99.0), howToStrengthen(evidence, tolerance)));
    }
    return notes;
}

} // namespace segscope
