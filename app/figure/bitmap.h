#pragma once

#include "app/figure/colour_scale.h"
#include "app/figure/theme.h"

#include <QImage>

#include <memory>

namespace segscope {

/// Bins [first, end) along one axis.
struct BinSpan {
    std::size_t first = 0;
    std::size_t end = 0;

    bool operator==(const BinSpan&) const = default;
};

/// The bins that each pixel shows, from the lowest value up: those whose centres it holds, or else the one
/// that holds its own. A pixel also takes in `halo` pixels on each side.
[[nodiscard]] std::vector<BinSpan> spansOf(const ValueGrid& grid, std::size_t axis, Interval window,
                                           Ruler ruler, int pixels, double halo = 0);

/// What a pixel shows where several bins share it.
enum class Pooling : std::uint8_t {
    Remarkable, ///< the highest, or the farthest from the middle of a diverging scale
    Lowest,
    Mean, ///< by their rows, where the grid has those
};

/// How a grid is seen.
struct Sight {
    Range window;
    std::array<Ruler, 2> rulers{};
    bool enlargesLoneBins = true; ///< where few are filled, so that one differing bin is never lost
};

/// A grid with its colours decided, so that any part of it can be drawn at any size within a frame.
class Bitmap {
public:
    /// With no scale, it is a mask: every bin that is not empty has the theme's colour of alarm.
    Bitmap(std::shared_ptr<const ValueGrid> grid, std::optional<ColourScale> scale,
           Pooling pooling = Pooling::Remarkable);

    [[nodiscard]] const ValueGrid& grid() const { return *grid_; }
    [[nodiscard]] const std::optional<ColourScale>& scale() const { return scale_; }
    [[nodiscard]] std::size_t filled() const { return filled_; }
    [[nodiscard]] bool hasNan() const { return hasNan_; }
    /// From the least value to the greatest.
    [[nodiscard]] Interval extent() const { return extent_; }

    /// With x to the right and y up, unless a ruler is flipped.
    [[nodiscard]] QImage render(const Sight& sight, QSize pixels, const Theme& theme) const;
    /// A pixel for each bin.
    [[nodiscard]] QImage render(const Theme& theme) const;

    [[nodiscard]] QRgb colourOf(std::size_t id, const Theme& theme) const {
        return colourOfCode(codes_[id], theme);
    }

private:
    [[nodiscard]] QRgb colourOfCode(std::uint8_t code, const Theme& theme) const;
    /// The code of each pixel of one column.
    void poolRemarkable(BinSpan column, std::span<const BinSpan> rows, std::span<std::uint8_t> pixels) const;
    void poolValues(BinSpan column, std::span<const BinSpan> rows, std::span<std::uint8_t> pixels) const;

    std::shared_ptr<const ValueGrid> grid_;
    std::optional<ColourScale> scale_;
    Pooling pooling_;
    std::vector<std::uint8_t> codes_; ///< of colours; the more remarkable a bin, the higher
    std::size_t filled_ = 0;
    std::size_t notable_ = 0; ///< filled, and not the middle of a diverging scale
    bool hasNan_ = false;
    Interval extent_ = emptyExtent;
};

} // namespace segscope
