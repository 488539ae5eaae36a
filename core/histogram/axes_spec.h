#pragma once

#include "core/histogram/binning.h"
#include "core/support/named.h"

namespace segscope {

enum class AxisKind : std::uint8_t {
    Linear,
    Log,
    Integer,
    Category,
    Auto, ///< linear, but whole numbers and whole days get whole bins, which are then no more than were asked
          ///< for
};

inline constexpr auto axisKindNames = std::to_array<Named<AxisKind>>({{"linear", AxisKind::Linear},
                                                                      {"log", AxisKind::Log},
                                                                      {"integer", AxisKind::Integer},
                                                                      {"category", AxisKind::Category},
                                                                      {"auto", AxisKind::Auto}});

/// How one axis is to be divided.
struct AxisSpec {
    std::optional<AxisKind> kind{}; ///< by default, linear
    std::vector<double> edges{};    ///< in place of the count of bins and the range

    // What the reader of the points knows of them.
    Categories categories{}; ///< if they are positions among these
    double grain = 0; ///< of which every one is a multiple, for `AxisKind::Auto`; 0 where there is none

    bool operator==(const AxisSpec&) const = default;
};

/// The ends of each axis. An axis that has none takes them from the points.
using AxisRanges = std::vector<std::optional<Interval>>;

/// Axes, as a user asks for them before it is known how many the points have. Entries past that number are
/// not used.
struct AxesSpec {
    Dimensions bins{256, 256}; ///< one count serves every axis; with none, an audit takes the observed shape
    AxisRanges range{};        ///< it may be empty
    std::array<AxisSpec, maxAxes> along{};
    std::optional<Range> zoom{}; ///< binned in place of the range, which is kept to go back to

    bool operator==(const AxesSpec&) const = default;
};

[[nodiscard]] AxesSpec planeSpec(Shape shape, const std::optional<Range>& range = {});

/// One grid for all these sets of points, whose default range holds them all. Throws InputError.
[[nodiscard]] Binning binningOf(const AxesSpec& spec, std::span<const Source> sets,
                                const Progress& progress = ignoreProgress);
[[nodiscard]] inline Binning binningOf(const AxesSpec& spec, const Source& points,
                                       const Progress& progress = ignoreProgress) {
    return binningOf(spec, {&points, 1}, progress);
}

} // namespace segscope
