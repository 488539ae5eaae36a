#include "app/figure/colour_scale.h"

#include "core/support/text.h"

#include <algorithm>
#include <format>
#include <numeric>

namespace segscope {

using namespace Qt::StringLiterals;

/// The extent of the finite values, and enough of them to estimate their quantiles.
struct ColourScale::Sample {
    explicit Sample(std::span<const ValueGrid* const> grids) {
        constexpr std::size_t most = std::size_t{1} << 18U;
        std::size_t stride = 1;
        std::size_t wait = 1;
        for (const ValueGrid* grid : grids) {
            for (const double value : grid->values) {
                if (!std::isfinite(value)) {
                    continue;
                }
                extent = {.lo = std::min(extent.lo, value), .hi = std::max(extent.hi, value)};
                if (--wait == 0) {
                    values.push_back(value);
                    if (values.size() == most) {
                        std::erase_if(values,
                                      [drop = false](double /*value*/) mutable { return drop = !drop; });
                        stride *= 2;
                    }
                    wait = stride;
                }
            }
        }
        if (values.empty()) {
            extent = {};
        }
    }

    Interval extent{.lo = std::numeric_limits<double>::infinity(),
                    .hi = -std::numeric_limits<double>::infinity()};
    std::vector<double> values;
};

namespace {

using Kind = ColourScale::Kind;

/// The value that `perMille` thousandths of them lie below.
double quantile(std::vector<double>& values, std::size_t perMille) {
    const std::size_t beyond = values.size() * std::min(perMille, 1000 - perMille) / 1000;
    const auto found =
        values.begin() + static_cast<std::ptrdiff_t>(perMille < 500 ? beyond : values.size() - 1 - beyond);
    std::ranges::nth_element(values, found);
    return *found;
}

std::vector<double> magnitudesOf(std::vector<double> values) {
    std::erase(values, 0.0);
    std::ranges::transform(values, values.begin(), [](double value) { return std::abs(value); });
    return values;
}

QString mapFor(Colours colours, bool diverges) {
    const Colours fitting = diverges ? Colours::RedBlue : Colours::Viridis;
    return QString::fromUtf8(
        coloursNames[static_cast<std::size_t>(colours == Colours::Auto ? fitting : colours)].name);
}

} // namespace

ColourScale::ColourScale(Kind kind, std::span<const ValueGrid* const> grids, const Colouring& colouring)
    : ColourScale(kind, Sample(grids), colouring) {}

ColourScale::ColourScale(Kind kind, Sample sample, const Colouring& colouring)
    : diverges_(kind == Kind::Signed || kind == Kind::Ratios ||
                (kind != Kind::Levels && sample.extent.lo < 0)),
      centred_(diverges_ && kind != Kind::Ratios),
      scale_(colouring.scale),
      map_(mapFor(colouring.colours, diverges_)),
      whole_(kind != Kind::Ratios &&
             std::ranges::all_of(sample.values, [](double value) { return value == std::trunc(value); })) {
    if (scale_ == Scale::Auto || kind == Kind::Ratios) {
        scale_ = kind == Kind::Levels || kind == Kind::Ratios ? Scale::Linear : Scale::Sqrt;
    }
    chooseEnds(kind, sample);
    ends_ = colouring.limits.value_or(ends_);

    std::erase_if(sample.values, [&](double value) { return !covers(value); });
    std::vector<double> sizes = magnitudesOf(sample.values);
    if (scale_ == Scale::Log) {
        const double least = sizes.empty() ? 1 : quantile(sizes, 10);
        unit_ = ends_.lo > 0 ? ends_.lo : std::max(least, std::max(-ends_.lo, ends_.hi) * 1e-12);
    } else if (scale_ == Scale::Equalised) {
        std::vector<double>& ranked = diverges_ ? sizes : sample.values;
        std::ranges::sort(ranked);
        knots_ = {diverges_ ? 0 : ends_.lo, std::max(-ends_.lo, ends_.hi)};
        knots_.back() = diverges_ ? knots_.back() : ends_.hi;
        for (std::size_t i = 0; i < 128 && !ranked.empty(); ++i) {
            knots_.push_back(ranked[i * ranked.size() / 128]);
        }
        // Ties share a knot, or a crowd of ones would take most of the bar.
        std::ranges::sort(knots_);
        knots_.erase(std::ranges::unique(knots_).begin(), knots_.end());
    }
    warped_ = {.lo = warp(ends_.lo), .hi = warp(ends_.hi)};
}

void ColourScale::chooseEnds(Kind kind, const Sample& sample) {
    // These two scales have room for outliers.
    const bool robust = scale_ != Scale::Log && scale_ != Scale::Equalised && !sample.values.empty();
    if (kind == Kind::Ratios) {
        ends_ = {.lo = 0, .hi = 2};
    } else if (kind == Kind::Levels) {
        std::vector<double> values = sample.values;
        const Interval bulk =
            robust ? Interval{.lo = quantile(values, 1), .hi = quantile(values, 999)} : sample.extent;
        ends_ = bulk.lo < bulk.hi && (sample.extent.hi / 4 - sample.extent.lo / 4) > bulk.hi - bulk.lo
                    ? bulk
                    : sample.extent;
    } else {
        std::vector<double> sizes = magnitudesOf(sample.values);
        double limit = sizes.empty() ? 1 : std::max(-sample.extent.lo, sample.extent.hi);
        if (robust && !sizes.empty() && limit / 4 > quantile(sizes, 999)) {
            limit = quantile(sizes, 999);
        }
        ends_ = {.lo = diverges_ ? -limit : 0, .hi = limit};
        if (kind == Kind::Counts && !diverges_) {
            ends_ = {.lo = 1, .hi = std::max(limit, 2.0)};
        }
    }
}

double ColourScale::warp(double value) const {
    const double size = std::abs(value);
    switch (scale_) {
    case Scale::Sqrt:
        return std::copysign(std::sqrt(size), value);
    case Scale::Log:
        return std::copysign(size < unit_ ? size / unit_ : 1 + std::log(size) - std::log(unit_), value);
    case Scale::Equalised: {
        if (knots_.size() < 2) {
            return 0;
        }
        const double key = diverges_ ? size : value;
        const auto above = std::upper_bound(knots_.begin() + 1, knots_.end() - 1, key);
        const double rank = static_cast<double>(above - knots_.begin() - 1) +
                            fractionOf(key / 2, {.lo = above[-1] / 2, .hi = *above / 2});
        return diverges_ ? std::copysign(rank, value) : rank;
    }
    default:
        return value / 2; // so that no difference overflows
    }
}

double ColourScale::position(double value) const {
    if (centred_) {
        // Whatever the limits, the middle colour means 0.
        const double warped = warp(std::clamp(value, ends_.lo, ends_.hi));
        return warped == 0 ? 0.5 : 0.5 + warped / std::abs(warped < 0 ? warped_.lo : warped_.hi) / 2;
    }
    return warped_.hi > warped_.lo ? fractionOf(warp(std::clamp(value, ends_.lo, ends_.hi)), warped_) : 0.5;
}

QString ColourScale::label(double value) const {
    if (std::abs(value) < 1e13 && (value == std::trunc(value) || std::abs(value) >= 1000) &&
        (value == std::trunc(value) || ends_.hi - ends_.lo >= 1000)) {
        return typeset(grouped(std::llround(value)));
    }
    // Enough digits to tell the ends apart.
    const double narrowness = std::max(std::abs(ends_.lo), std::abs(ends_.hi)) / (ends_.hi - ends_.lo);
    const int digits =
        3 + (narrowness > 1 ? static_cast<int>(std::min(std::log10(narrowness) + 1, 12.0)) : 0);
    return typeset(std::format("{:.{}g}", value, digits));
}

std::vector<Tick> ColourScale::marks(Interval extent) const {
    std::vector<Tick> marks{{.value = ends_.hi,
                             .position = position(ends_.hi),
                             .label = (extent.hi > ends_.hi ? u"≥"_s : QString()) + label(ends_.hi)},
                            {.value = ends_.lo,
                             .position = position(ends_.lo),
                             .label = (extent.lo < ends_.lo ? u"≤"_s : QString()) + label(ends_.lo)}};
    const auto add = [&](double value) {
        if (covers(value) && (!whole_ || value == std::trunc(value))) {
            marks.push_back({.value = value, .position = position(value), .label = label(value)});
        }
    };
    add(0);
    if (const double reach = std::max(-ends_.lo, ends_.hi); scale_ != Scale::Linear && reach > 0) {
        const int top = static_cast<int>(std::floor(std::log10(reach)));
        for (const double digit : {1, 5, 2}) {
            for (int power = top; power > top - (scale_ == Scale::Sqrt ? 3 : 13); --power) {
                add(digit * std::pow(10.0, power));
                add(-digit * std::pow(10.0, power));
            }
        }
    }
    if (scale_ != Scale::Log && std::isnormal((ends_.hi - ends_.lo) / 16)) {
        for (const Tick& tick : ticksFor(ends_, 5)) {
            add(tick.value);
        }
    }
    return marks;
}

std::vector<Tick> ColourScale::roundMarks() const {
    std::vector<Tick> ticks;
    if (scale_ == Scale::Log && ends_.lo > 0) {
        ticks = logTicksFor(ends_, 6);
    } else if (scale_ == Scale::Linear && std::isnormal((ends_.hi - ends_.lo) / 16)) {
        ticks = ticksFor(ends_, 7);
    } else {
        std::vector<double> values = levels(diverges_ ? 6 : 5);
        if (const double low = diverges_ ? 0 : ends_.lo; low == 0 || low == 1) {
            values.insert(values.begin(), low);
        }
        std::ranges::transform(values, std::back_inserter(ticks),
                               [this](double value) { return Tick{.value = value, .label = label(value)}; });
    }
    std::erase_if(ticks, [this](const Tick& tick) { return whole_ && tick.value != std::trunc(tick.value); });
    if (ticks.size() < 2) { // one tick gives no scale
        ticks = {{.value = ends_.lo, .label = label(ends_.lo)},
                 {.value = ends_.hi, .label = label(ends_.hi)}};
    }
    for (Tick& tick : ticks) {
        tick.position = position(tick.value);
        tick.label = whole_ && tick.exponent.isEmpty() ? label(tick.value) : tick.label;
    }
    return ticks;
}

std::vector<double> ColourScale::minorMarks() const {
    return scale_ == Scale::Log && ends_.lo > 0 ? minorLogTicksFor(ends_) : std::vector<double>();
}

std::vector<double> ColourScale::levels(std::size_t count) const {
    const double gap = 1 / (static_cast<double>(count) + 1);
    std::vector<double> values;
    for (std::size_t i = 1; i <= count; ++i) {
        const double wanted = static_cast<double>(i) * gap;
        Interval around = ends_;
        for (int step = 0; step < 200; ++step) {
            const double middle = std::midpoint(around.lo, around.hi);
            (position(middle) < wanted ? around.lo : around.hi) = middle;
        }
        // The roundest that is near enough: 1, 2 or 5 times a power of ten, or else with as few digits as
        // will do.
        const double power = std::pow(10.0, std::floor(std::log10(std::abs(around.hi))));
        std::vector<double> candidates{0};
        for (const double digit : {1, 10, 5, 2}) {
            candidates.push_back(std::copysign(digit * power, around.hi));
        }
        for (int digits = 1; digits < 16; ++digits) {
            candidates.push_back(QString::number(around.hi, 'g', digits).toDouble());
        }
        const auto found = std::ranges::find_if(candidates, [&](double value) {
            return covers(value) && std::abs(position(value) - wanted) < 0.4 * gap;
        });
        if (found != candidates.end() && (*found != 0 || !centred_) &&
            (values.empty() || values.back() < *found)) {
            values.push_back(*found);
        }
    }
    return values;
}

} // namespace segscope
