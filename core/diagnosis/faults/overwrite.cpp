// overwrite: a store where an add was meant.
#include "core/diagnosis/inquiry.h"

#include <format>

namespace segscope::diagnosis {

void suspectOverwrite(const Inquiry& inquiry) {
    const Precision precision = inquiry.evidence.precision;
    const double least = precision.round(inquiry.statistics.leastValue);
    const double greatest = precision.round(inquiry.statistics.greatestValue);
    const auto couldBeOneValue = [&](double value) {
        return value == 0 || !std::isfinite(value) || (least <= value && value <= greatest);
    };
    if (!inquiry.addsPlainly() || !std::ranges::all_of(inquiry.evidence.observed, couldBeOneValue)) {
        return;
    }
    // On a device, any of a bin's stores may be the last.
    const auto add = [precision](Running& bin, double value, double observed) {
        const double stored = precision.round(value);
        const bool wins = within(0, stored, observed) && (bin.rows == 0 || !within(0, bin.sum, observed));
        if (wins || bin.rows == 0) {
            bin.sum = stored;
        }
        return wins;
    };
    inquiry.offer({.finding = {.cause = Cause::Overwrite,
                               .explanation = std::format("Each bin kept just one of its contributions: {}.",
                                                          inquiry.example(inquiry.worstBin())),
                               .fix = "Add where the code stores: atomicAdd, np.add.at, index_add_ or "
                                      ".at[ids].add, and not out[ids] += v."},
                   .effect = Addition{add}});
}

} // namespace segscope::diagnosis
