#include "app/figure/ticks.h"

#include "app/figure/value_grid.h"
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

/// At digit × 10^power, written out if it is `plain`.
Tick logTick(int digit, int power, bool plain) {
    const double value = digit * std::pow(10.0, power);
    if (!plain) {
        return {.value = value,
                .label = typeset(digit == 1 ? "10" : std::format("{}×10", digit)),
                .exponent = typeset(std::to_string(power))};
    }
    const std::string digits = std::format("{:.{}f}", value, std::max(-power, 0));
    return {.value = value, .label = typeset(power > 3 ? groupDigits(digits) : digits)};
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

std::vector<Tick> logTicksFor(Interval interval, int gaps) {
    const double decades = std::log10(interval.hi) - std::log10(interval.lo);
    if (!std::isfinite(decades) || decades < 0.9) {
        return ticksFor(interval, gaps);
    }
    const int step = static_cast<int>(std::ceil(decades / std::max(gaps, 1)));
    const bool plain = interval.lo >= 0.9e-3 && interval.hi < 1e5;
    const bool multiples = 3 * decades <= gaps + 1 || decades < 1.5;
    std::vector<Tick> ticks;
    for (int power = exponentOf(interval.lo); power <= exponentOf(interval.hi); ++power) {
        for (const int digit : {1, 2, 5}) {
            const double value = digit * std::pow(10.0, power);
            if (value < interval.lo * (1 - 1e-9) || value > interval.hi * (1 + 1e-9) || power % step != 0 ||
                (digit != 1 && !multiples)) {
                continue;
            }
            ticks.push_back(logTick(digit, power, plain));
        }
    }
    return ticks;
}

std::vector<double> minorLogTicksFor(Interval interval) {
    constexpr int mostDecades = 10;
    std::vector<double> values;
    const int decades = exponentOf(interval.hi) - exponentOf(interval.lo);
    for (int power = exponentOf(interval.lo); power <= exponentOf(interval.hi) && decades < 5 * mostDecades;
         ++power) {
        for (int digit = 1; digit < (decades < mostDecades ? 10 : 2); ++digit) {
            if (const double value = digit * std::pow(10.0, power);
                interval.lo <= value && value <= interval.hi) {
                values.push_back(value);
            }
        }
    }
    return values;
}

double Ruler::fractionOf(double value, Interval interval) const {
    const auto drawn = [this](double each) {
        return marks == Marks::Logarithms ? std::log(std::max(each, 0.0)) : each;
    };
    const double fraction =
        segscope::fractionOf(drawn(value), {.lo = drawn(interval.lo), .hi = drawn(interval.hi)});
    return flipped ? 1 - fraction : fraction;
}

double Ruler::valueAt(double fraction, Interval interval) const {
    fraction = flipped ? 1 - fraction : fraction;
    return marks == Marks::Logarithms ? std::exp(segscope::valueAt(fraction, {.lo = std::log(interval.lo),
                                                                              .hi = std::log(interval.hi)}))
                                      : segscope::valueAt(fraction, interval);
}

QString typeset(const std::string& number) {
    return QString::fromStdString(number).replace(u'-', u'−');
}

} // namespace segscope
