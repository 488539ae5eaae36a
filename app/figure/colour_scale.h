#pragma once

#include "app/figure/colour_map.h"
#include "app/figure/raster.h"

namespace segscope {

/// Counts to colours, by their square root. The scale ends short of a few bins that dwarf the rest, which
/// would otherwise leave the picture blank.
class ColourScale {
public:
    enum class Kind : std::uint8_t { Counts, Signed };

    /// One scale for all the rasters.
    ColourScale(Kind kind, std::span<const Raster* const> rasters);

    [[nodiscard]] Kind kind() const { return kind_; }

    /// The magnitude at the end of the scale, at least 2. Values may lie past it.
    [[nodiscard]] std::int64_t limit() const { return limit_; }

    /// From 0 to 1 along the colour bar. Counts start at 1, since an empty bin has a colour of its own.
    [[nodiscard]] double position(std::int64_t value) const;

    [[nodiscard]] const ColourMap& map() const { return map_; }

    /// Round values for the colour bar, the most telling first.
    [[nodiscard]] std::vector<std::int64_t> marks() const;

private:
    Kind kind_;
    ColourMap map_;
    std::int64_t limit_ = 2;
};

} // namespace segscope
