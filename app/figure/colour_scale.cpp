#include "app/figure/colour_scale.h"

#include "core/text.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace segscope {
namespace {

using namespace Qt::StringLiterals;
using Kind = ColourScale::Kind;

std::vector<double> numbersIn(std::span<const Raster* const> rasters) {
    std::vector<double> values;
    for (const Raster* raster : rasters) {
        std::ranges::copy_if(raster->values, std::back_inserter(values),
                             [](double value) { return !std::isnan(value); });
    }
    return values;
}

Kind kindFor(Kind wanted, const std::vector<double>& values) {
    return wanted == Kind::Sums && std::ranges::any_of(values, [](double value) { return value < 0; })
               ? Kind::Signed
               : wanted;
}

/// The largest magnitude, unless it dwarfs the 99.9th percentile.
double bulkLimit(std::vector<double> values) {
    std::erase(values, 0.0);
    if (values.empty()) {
        return 1;
    }
    std::ranges::transform(values, values.begin(), [](double value) { return std::abs(value); });
    const auto bulkEnd = values.end() - 1 - std::ssize(values) / 1000;
    std::ranges::nth_element(values, bulkEnd);
    const double largest = *std::max_element(bulkEnd, values.end());
    return largest / 4 > *bulkEnd ? *bulkEnd : largest;
}

double signedRoot(double value) {
    return std::copysign(std::sqrt(std::abs(value)), value);
}

} // namespace

ColourScale::ColourScale(Kind kind, std::span<const Raster* const> rasters)
    : ColourScale(kind, numbersIn(rasters)) {}

ColourScale::ColourScale(Kind kind, std::vector<double> values)
    : kind_(kindFor(kind, values)),
      map_(kind_ == Kind::Signed ? u"red_blue"_s : u"viridis"_s),
      whole_(std::ranges::all_of(values, [](double value) { return value == std::trunc(value); })) {
    std::erase_if(values, [](double value) { return std::isinf(value); });
    if (kind_ == Kind::Levels) {
        const auto [lo, hi] =
            values.empty() ? std::ranges::minmax_result<double>{0, 1} : std::ranges::minmax(values);
        ends_ = {.lo = lo, .hi = hi};
    } else if (const double limit = bulkLimit(std::move(values)); kind_ == Kind::Counts) {
        ends_ = {.lo = 1, .hi = std::max(limit, 2.0)};
    } else {
        ends_ = {.lo = kind_ == Kind::Signed ? -limit : 0, .hi = limit};
    }
}

double ColourScale::position(double value) const {
    // Halved, so that no difference overflows.
    const auto warp = [&](double each) { return kind_ == Kind::Levels ? each / 2 : signedRoot(each); };
    const double length = warp(ends_.hi) - warp(ends_.lo);
    return length > 0 ? (warp(std::clamp(value, ends_.lo, ends_.hi)) - warp(ends_.lo)) / length : 0.5;
}

QString ColourScale::label(double value) const {
    if (std::abs(value) < 1e13 && (value == std::trunc(value) || ends_.hi - ends_.lo >= 1000)) {
        return typeset(grouped(std::llround(value)));
    }
    // Enough digits to tell the ends apart.
    const double narrowness = std::max(std::abs(ends_.lo), std::abs(ends_.hi)) / (ends_.hi - ends_.lo);
    const int digits =
        3 + (narrowness > 1 ? static_cast<int>(std::min(std::log10(narrowness) + 1, 12.0)) : 0);
    return typeset(std::format("{:.{}g}", value, digits));
}

std::vector<Tick> ColourScale::marks(double extreme) const {
    std::vector<Tick> marks;
    const auto add = [&](double value, const QString& prefix = {}) {
        if (covers(value) && (!whole_ || value == std::trunc(value))) {
            marks.push_back({.value = value, .position = position(value), .label = prefix + label(value)});
        }
    };
    add(ends_.hi, extreme > ends_.hi ? u"≥"_s : QString());
    add(ends_.lo, extreme < ends_.lo && extreme < 0 ? u"≤"_s : QString());
    if (kind_ == Kind::Levels) {
        if (std::isnormal((ends_.hi - ends_.lo) / 16)) {
            for (const Tick& tick : ticksFor(ends_, 6)) {
                add(tick.value);
            }
        }
        return marks;
    }
    add(0);
    const double top = std::pow(10.0, std::floor(std::log10(ends_.hi)));
    for (const double digit : {1, 5, 2}) {
        for (const double divisor : {1, 10, 100}) {
            add(digit * top / divisor);
            add(-digit * top / divisor);
        }
    }
    return marks;
}

} // namespace segscope
