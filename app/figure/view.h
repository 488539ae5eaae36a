#pragma once

#include "app/run/selection.h"
#include "core/data/shape.h"
#include "core/histogram/axis.h"

#include <QSize>
#include <QString>

#include <array>
#include <optional>

namespace segscope {

enum class Panes : std::uint8_t {
    All,
    Cpu, ///< or the first of two data sets
    Gpu, ///< or the second
    Difference,
    Plots,
    Auto, ///< one large plot for a file on which the engines agree, and otherwise all
};
enum class DifferenceKind : std::uint8_t { Signed, Ratio, Mask, Share };
enum class Colours : std::uint8_t { Auto, Viridis, Magma, Cividis, Grey, RedBlue };
enum class Scale : std::uint8_t { Auto, Linear, Sqrt, Log, Equalised };
enum class Shade : std::uint8_t { Light, Dark };
enum class Flip : std::uint8_t { None, X, Y, Both };
enum class Aspect : std::uint8_t { Auto, Equal, Geo };
enum class Style : std::uint8_t { Report, Paper };

/// An option's value, on the command line and for people. Each table is in the order of its enum.
struct OptionName {
    std::string_view name;
    const char* title;
};

inline constexpr std::array<OptionName, 6> panesNames{{{"all", "All panes"},
                                                       {"cpu", "CPU or first"},
                                                       {"gpu", "GPU or second"},
                                                       {"difference", "Difference"},
                                                       {"plots", "Plots"},
                                                       {"auto", "Automatic"}}};
inline constexpr std::array<OptionName, 4> differenceNames{
    {{"signed", "Signed"}, {"ratio", "Ratio"}, {"mask", "Mask"}, {"share", "Shares"}}};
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

inline constexpr std::array<OptionName, 4> flipNames{
    {{"none", "Neither"}, {"x", "x"}, {"y", "y"}, {"xy", "Both"}}};
inline constexpr std::array<OptionName, 3> aspectNames{
    {{"auto", "Fill the room"}, {"equal", "Equal"}, {"geo", "Geographic"}}};
inline constexpr std::array<OptionName, 2> styleNames{{{"report", "Report"}, {"paper", "Paper"}}};

/// How many lines, at levels that suit the colour scale; or the levels themselves.
using Contours = std::variant<std::size_t, std::vector<double>>;

/// The size of a printed figure.
struct PrintSize {
    QSizeF size;
    std::string_view unit; ///< "in", "mm", "cm" or "pt"
    double unitsPerInch = 1;

    [[nodiscard]] QSizeF inches() const { return size / unitsPerInch; }
};

/// What decides the colour of each bin, and the lines that are drawn from the bins.
struct Colouring {
    DifferenceKind difference = DifferenceKind::Signed;
    Colours colours = Colours::Auto;
    Scale scale = Scale::Auto;
    std::optional<Interval> limits{}; ///< of the CPU's and the GPU's colour bar

    std::uint64_t minCount = 0; ///< a bin with fewer rows is drawn as empty
    std::optional<Contours> contours{};

    bool operator==(const Colouring&) const = default;
};

/// Everything that decides how a result is drawn.
struct View {
    Colouring colouring{};
    Panes panes = Panes::All;
    std::optional<Range> window{}; ///< by default, the whole grid

    Flip flip = Flip::None;
    Aspect aspect = Aspect::Auto;
    std::optional<Selection> selection{};
    // These take the place of the columns' names and of the quantity's, and may have sub- and superscripts.
    QString xLabel{};
    QString yLabel{};
    QString colourLabel{};

    // Of an exported figure.
    Shade shade = Shade::Light;
    QString title{};
    Style style = Style::Report;
    std::optional<QSize> size{};          ///< in pixels
    std::optional<PrintSize> printSize{}; ///< in place of that
    std::optional<double> dpi{};
    std::optional<double> fontSize{}; ///< in points

    bool bare = false; ///< a PNG of one pane, with a pixel for each bin
};

} // namespace segscope
