#pragma once

#include "core/histogram/axis.h"

#include <QString>

#include <vector>

namespace segscope {

/// What an axis is marked with.
enum class Marks : std::uint8_t { Numbers, WholeNumbers, Times };

struct Tick {
    double value = 0;
    double position = 0; ///< from 0 to 1 along the axis
    QString label;
};

/// Round values, no more than `gaps` steps across the interval, with the digits that tell them apart.
[[nodiscard]] std::vector<Tick> ticksFor(Interval interval, int gaps);

/// Likewise, for seconds since 1970: whole years, months, days, hours and so on.
[[nodiscard]] std::vector<Tick> timeTicksFor(Interval interval, int gaps);

/// With the date, where the ticks may show only times of day.
[[nodiscard]] QString timeAxisTitle(const QString& name, Interval interval);

/// With a true minus sign, which is as wide as a digit.
[[nodiscard]] QString typeset(const std::string& number);

} // namespace segscope
