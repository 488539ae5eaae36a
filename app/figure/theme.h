#pragma once

#include "core/analysis/result.h"

#include <QColor>
#include <QFont>

namespace segscope {

struct Theme {
    QColor background;
    QColor text;
    QColor faint; ///< secondary text and ticks
    QColor rule;
    QColor empty;   ///< a bin that holds nothing
    QColor neutral; ///< the reference, in charts
    QColor accent;  ///< the observed side, in charts
    QColor good;
    QColor bad;
    QColor caution;
    double darkest = 0; ///< where a colour map starts, so that its low end stands out from an empty bin

    [[nodiscard]] static Theme light();
    [[nodiscard]] static Theme dark();
    /// Black ink, and white where there is nothing.
    [[nodiscard]] static Theme paper();

    [[nodiscard]] QColor of(Verdict verdict) const;
};

/// The application's typeface, sized in pixels so that a figure is laid out alike on every paint device.
[[nodiscard]] QFont figureFont(int pixels, QFont::Weight weight = QFont::Normal);

} // namespace segscope
