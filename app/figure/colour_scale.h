#pragma once

#include "app/figure/colour_map.h"
#include "app/figure/raster.h"
#include "app/figure/ticks.h"

#include <span>

namespace segscope {

/// Values to colours. A square-root scale ends short of a few bins that dwarf the rest, which would otherwise
/// leave the picture blank.
class ColourScale {
public:
    enum class Kind : std::uint8_t {
        Counts, ///< square root, from 1, since an empty bin has a colour of its own
        Sums,   ///< square root, from 0; as `Signed` where any is negative
        Signed, ///< square root, either way from 0
        Levels, ///< linear, from the least to the greatest
    };

    /// One scale for all the rasters.
    ColourScale(Kind kind, std::span<const Raster* const> rasters);

    /// From 0 to 1 along the colour bar.
    [[nodiscard]] double position(double value) const;

    [[nodiscard]] bool covers(double value) const { return ends_.lo <= value && value <= ends_.hi; }
    [[nodiscard]] const ColourMap& map() const { return map_; }
    [[nodiscard]] QString label(double value) const;

    /// Round values for the colour bar, the most telling first. An end that `extreme` lies past says so.
    [[nodiscard]] std::vector<Tick> marks(double extreme) const;

private:
    ColourScale(Kind kind, std::vector<double> values);

    Kind kind_;
    ColourMap map_;
    bool whole_; ///< every value is a whole number
    Interval ends_;
};

} // namespace segscope
