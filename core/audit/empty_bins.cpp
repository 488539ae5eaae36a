#include "core/audit/empty_bins.h"

#include "core/diagnosis/arithmetic.h"
#include "core/support/text.h"

namespace segscope {
namespace {

/// The least and the greatest finite number of the array's own type.
Interval limitsOf(const ObservedArray& observed) {
    const std::string_view type = observed.type;
    if (formatOf(observed.array.values.type).isFloat() && type != "uint64") {
        return {.lo = -observed.precision.largest, .hi = observed.precision.largest};
    }
    const double count = std::ldexp(1, parseWhole<int>(type.substr(type.find('t') + 1)).value_or(1));
    return type.starts_with("int") ? Interval{.lo = -count / 2, .hi = count / 2 - 1}
                                   : Interval{.lo = 0, .hi = count - 1};
}

} // namespace

double emptyValueOf(const ObservedArray& observed, Reduce reduce,
                    const std::function<bool(std::size_t bin)>& isEmpty) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const Values& values = observed.array.values;
    std::vector<double> usual{0, std::numeric_limits<double>::quiet_NaN()};
    if (reduce == Reduce::Prod) {
        usual.insert(usual.begin(), 1);
    } else if (reduce == Reduce::Min) {
        usual.insert(usual.begin(), {limitsOf(observed).hi, infinity});
    } else if (reduce == Reduce::Max) {
        usual.insert(usual.begin(), {limitsOf(observed).lo, -infinity});
    }
    std::vector<std::size_t> votes(usual.size());
    for (std::size_t bin = 0; bin < values.count; ++bin) {
        // Where none is empty, bins that a kernel never reached still show what it starts from.
        const std::size_t weight =
            isEmpty(bin) ? values.count : static_cast<std::size_t>(reduce != Reduce::Sum);
        if (weight == 0) {
            continue;
        }
        const double held = numberOf(values[bin], values.type);
        if (const auto found =
                std::ranges::find_if(usual, [&](double each) { return diagnosis::within(0, each, held); });
            found != usual.end()) {
            votes[static_cast<std::size_t>(found - usual.begin())] += weight;
        }
    }
    return usual[static_cast<std::size_t>(std::ranges::max_element(votes) - votes.begin())];
}

} // namespace segscope
