#pragma once

#include "app/figure/colour_scale.h"
#include "app/figure/theme.h"

#include <QImage>

#include <memory>

namespace segscope {

/// A grid with its colours decided, so that any part of it can be drawn at any size within a frame.
class Bitmap {
public:
    /// With no scale, it is a mask: every bin that is not empty has the theme's colour of alarm.
    Bitmap(std::shared_ptr<const ValueGrid> grid, std::optional<ColourScale> scale);

    [[nodiscard]] const ValueGrid& grid() const { return *grid_; }
    [[nodiscard]] const std::optional<ColourScale>& scale() const { return scale_; }
    [[nodiscard]] std::size_t filled() const { return filled_; }
    [[nodiscard]] bool hasNan() const { return hasNan_; }
    /// From the least value to the greatest.
    [[nodiscard]] Interval extent() const { return extent_; }

    /// With x to the right and y up. Where bins share a pixel it shows the most remarkable, and a few lone
    /// bins are drawn larger than a pixel, so that one differing bin is never lost.
    [[nodiscard]] QImage render(const Range& window, QSize pixels, const Theme& theme) const;
    /// A pixel for each bin.
    [[nodiscard]] QImage render(const Theme& theme) const;

    [[nodiscard]] QRgb colourOf(std::size_t id, const Theme& theme) const {
        return colourOfCode(codes_[id], theme);
    }

private:
    [[nodiscard]] QRgb colourOfCode(std::uint8_t code, const Theme& theme) const;

    std::shared_ptr<const ValueGrid> grid_;
    std::optional<ColourScale> scale_;
    std::vector<std::uint8_t> codes_; ///< of colours; the more remarkable a bin, the higher
    std::size_t filled_ = 0;
    std::size_t notable_ = 0; ///< filled, and not the middle of a diverging scale
    bool hasNan_ = false;
    Interval extent_{.lo = std::numeric_limits<double>::infinity(),
                     .hi = -std::numeric_limits<double>::infinity()};
};

} // namespace segscope
