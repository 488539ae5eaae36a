#pragma once

#include "app/figure/colour_map.h"
#include "app/figure/theme.h"
#include "app/figure/ticks.h"
#include "app/figure/value_grid.h"
#include "app/figure/view.h"

#include <span>

namespace segscope {

/// Values to colours. Automatic limits end short of a few bins that dwarf the rest, which would otherwise
/// leave the picture blank.
class ColourScale {
public:
    /// What the values are, which decides whatever the colouring leaves automatic.
    enum class Kind : std::uint8_t {
        Counts, ///< square root, from 1, since an empty bin has a colour of its own
        Sums,   ///< square root, from 0; as `Signed` where any is negative
        Signed, ///< square root, either way from 0
        Levels, ///< linear, from the least to the greatest
        Ratios, ///< linear, either way from 1
    };

    /// One scale for all the grids.
    ColourScale(Kind kind, std::span<const ValueGrid* const> grids, const Colouring& colouring);

    /// From 0 to 1 along the colour bar.
    [[nodiscard]] double position(double value) const;
    [[nodiscard]] bool covers(double value) const { return ends_.lo <= value && value <= ends_.hi; }
    /// Whether the middle of the bar is the least remarkable, and not its low end.
    [[nodiscard]] bool diverges() const { return diverges_; }
    [[nodiscard]] const ColourMap& map() const { return map_; }
    [[nodiscard]] QRgb colourAt(double position, const Theme& theme) const {
        return map_.at(diverges_ ? position : std::lerp(theme.darkest, 1.0, position));
    }
    [[nodiscard]] QString label(double value) const;

    /// Round values for the colour bar, the most telling first. An end that `extent` passes says so.
    [[nodiscard]] std::vector<Tick> marks(Interval extent) const;
    /// For print: a regular series, without the ends.
    [[nodiscard]] std::vector<Tick> roundMarks() const;
    /// The unlabelled ones of a logarithmic scale.
    [[nodiscard]] std::vector<double> minorMarks() const;
    /// About this many round values, spread evenly along the bar.
    [[nodiscard]] std::vector<double> levels(std::size_t count) const;

private:
    struct Sample;

    ColourScale(Kind kind, Sample sample, const Colouring& colouring);
    void chooseEnds(Kind kind, const Sample& sample);
    /// Increasing, and odd where the scale diverges.
    [[nodiscard]] double warp(double value) const;

    bool diverges_;
    bool centred_; ///< on 0
    Scale scale_;
    ColourMap map_;
    bool whole_; ///< every value is a whole number
    Interval ends_;
    Interval warped_;
    double unit_ = 1;           ///< below which a logarithmic scale turns linear
    std::vector<double> knots_; ///< of an equalised scale: values that are evenly spaced in rank
};

} // namespace segscope
