#pragma once

#include "core/axis.h"

#include <QString>

#include <vector>

namespace segscope {

struct Tick {
    double value = 0;
    double position = 0; ///< from 0 to 1 along the axis
    QString label;
};

/// Round values, no more than `gaps` steps across the interval, with the digits that tell them apart.
[[nodiscard]] std::vector<Tick> ticksFor(Interval interval, int gaps);

/// With a true minus sign, which is as wide as a digit.
[[nodiscard]] QString typeset(const std::string& number);

} // namespace segscope
