#pragma once

#include "app/figure/label.h"
#include "core/histogram/axis.h"

#include <QString>

#include <vector>

namespace segscope {

/// What an axis is marked with.
enum class Marks : std::uint8_t { Numbers, WholeNumbers, Times, Logarithms };

/// How an axis lies along the page.
struct Ruler {
    Marks marks = Marks::Numbers;
    bool flipped = false;
    Categories names{};    ///< of the whole numbers from 0 on
    QString hemispheres{}; ///< for degrees on a map: the letter below 0, and the one above

    /// From 0 to 1 across the interval, to the right or up.
    [[nodiscard]] double fractionOf(double value, Interval interval) const;
    [[nodiscard]] double valueAt(double fraction, Interval interval) const;
};

struct Tick {
    double value = 0;
    double position = 0; ///< from 0 to 1 along the axis
    QString label;       ///< none for a minor tick
    QString exponent{};  ///< raised after it

    [[nodiscard]] Label text() const {
        return exponent.isEmpty() ? label : Label::typeset(label + u"^{" + exponent + u'}');
    }
};

/// Round values, no more than `gaps` steps across the interval, with the digits that tell them apart.
[[nodiscard]] std::vector<Tick> ticksFor(Interval interval, int gaps);

/// Likewise, for seconds since 1970: whole years, months, days, hours and so on.
[[nodiscard]] std::vector<Tick> timeTicksFor(Interval interval, int gaps);

/// Likewise, for a logarithmic axis: powers of ten, and where those are few, their multiples.
[[nodiscard]] std::vector<Tick> logTicksFor(Interval interval, int gaps);
/// The unlabelled ones between those.
[[nodiscard]] std::vector<double> minorLogTicksFor(Interval interval);

/// With the date, where the ticks may show only times of day.
[[nodiscard]] QString timeAxisTitle(const QString& name, Interval interval);

/// With a true minus sign, which is as wide as a digit.
[[nodiscard]] QString typeset(const std::string& number);

} // namespace segscope
