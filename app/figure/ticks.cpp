#include "app/figure/ticks.h"

#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace segscope {
namespace {

int exponentOf(double value) {
    return static_cast<int>(std::floor(std::log10(value) + 1e-9));
}

double roundStep(double least) {
    const double power = std::pow(10.0, exponentOf(least));
    for (const double digit : {1.0, 2.0, 5.0}) {
        if (digit * power >= least) {
            return digit * power;
        }
    }
    return 10 * power;
}

} // namespace

std::vector<Tick> ticksFor(Interval interval, int gaps) {
    const double length = interval.hi - interval.lo;
    const double largest = std::max(std::abs(interval.lo), std::abs(interval.hi));
    // No finer than float64 can count in.
    const double step = roundStep(std::max(length / std::max(gaps, 1), largest * 0x1p-50));
    if (std::isinf(step)) {
        return {};
    }
    const int stepExponent = exponentOf(step);
    const int exponent = exponentOf(largest);
    const int digits = std::max(exponent - stepExponent, 0);
    const bool plain = (exponent >= -4 && exponent < 8) || (exponent >= 0 && digits > 3 && exponent < 16);

    std::vector<Tick> ticks;
    constexpr double slack = 1e-9;
    const auto last = static_cast<std::int64_t>(std::floor(interval.hi / step + slack));
    for (auto i = static_cast<std::int64_t>(std::ceil(interval.lo / step - slack)); i <= last; ++i) {
        const double value = static_cast<double>(i) * step;
        const std::string label = plain ? std::format("{:.{}f}", value, std::max(-stepExponent, 0))
                                        : std::format("{:.{}g}", value, digits + 1);
        const bool thousands = plain && stepExponent >= 2 && largest >= 1e4;
        ticks.push_back({.value = value,
                         .position = std::clamp((value - interval.lo) / length, 0.0, 1.0),
                         .label = typeset(thousands ? groupDigits(label) : label)});
    }
    return ticks;
}

QString typeset(const std::string& number) {
    return QString::fromStdString(number).replace(u'-', u'−');
}

} // namespace segscope
