#pragma once

#include "core/data/shape.h"
#include "core/histogram/axis.h"

#include <QSize>
#include <QString>

#include <array>
#include <optional>

namespace segscope {

enum class Panes : std::uint8_t { All, Cpu, Gpu, Difference, Plots };
enum class DifferenceKind : std::uint8_t { Signed, Ratio, Mask };
enum class Colours : std::uint8_t { Auto, Viridis, Magma, Cividis, Grey, RedBlue };
enum class Scale : std::uint8_t { Auto, Linear, Sqrt, Log, Equalised };
enum class Shade : std::uint8_t { Light, Dark };

/// An option's value, on the command line and for people. Each table is in the order of its enum.
struct OptionName {
    std::string_view name;
    const char* title;
};

inline constexpr std::array<OptionName, 5> panesNames{{{"all", "All panes"},
                                                       {"cpu", "CPU"},
                                                       {"gpu", "GPU or observed"},
                                                       {"difference", "Difference"},
                                                       {"plots", "Plots"}}};
inline constexpr std::array<OptionName, 3> differenceNames{
    {{"signed", "Signed"}, {"ratio", "Ratio"}, {"mask", "Mask"}}};
inline constexpr std::array<OptionName, 6> coloursNames{{{"auto", "Automatic"},
                                                         {"viridis", "Viridis"},
                                                         {"magma", "Magma"},
                                                         {"cividis", "Cividis"},
                                                         {"grey", "Grey"},
                                                         {"red-blue", "Red and blue"}}};
inline constexpr std::array<OptionName, 5> scaleNames{{{"auto", "Automatic"},
                                                       {"linear", "Linear"},
                                                       {"sqrt", "Square root"},
                                                       {"log", "Logarithmic"},
                                                       {"equalised", "Equalised"}}};
inline constexpr std::array<OptionName, 2> shadeNames{{{"light", "Light"}, {"dark", "Dark"}}};

/// What decides the colour of each bin.
struct Colouring {
    DifferenceKind difference = DifferenceKind::Signed;
    Colours colours = Colours::Auto;
    Scale scale = Scale::Auto;
    std::optional<Interval> limits{}; ///< of the CPU's and the GPU's colour bar

    bool operator==(const Colouring&) const = default;
};

/// Everything that decides how a result is drawn.
struct View {
    Colouring colouring{};
    Panes panes = Panes::All;
    std::optional<Range> window{}; ///< by default, the whole grid

    // Of an exported figure.
    Shade shade = Shade::Light;
    QString title{};
    std::optional<QSize> size{};
    bool bare = false; ///< a PNG of one pane, with a pixel for each bin
};

} // namespace segscope
