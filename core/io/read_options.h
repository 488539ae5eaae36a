#pragma once

#include "core/histogram/axes_spec.h"
#include "core/io/columns.h"
#include "core/support/named.h"

namespace segscope::io {

enum class DecimalMark : char { Point = '.', Comma = ',' };

inline constexpr auto decimalMarkNames =
    std::to_array<Named<DecimalMark>>({{"point", DecimalMark::Point}, {"comma", DecimalMark::Comma}});

/// A space stands for any run of spaces and tabs.
inline constexpr auto separatorNames = std::to_array<Named<char>>(
    {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"bar", '|'}, {"space", ' '}});

/// Whether a cell may be in double quotes, or those are characters like any other.
enum class Quotes : bool { Double, None };

inline constexpr auto quotesNames =
    std::to_array<Named<Quotes>>({{"double", Quotes::Double}, {"none", Quotes::None}});

inline constexpr std::size_t noHeader = 0;

/// What a file is opened for.
enum class Purpose : std::uint8_t {
    Points,
    Array,
    TypedArray, ///< its name states the type, which also says that a first row of numbers is data
};

/// An option that is not given is detected from the file.
struct ReadOptions {
    ColumnChoice columns{};
    std::optional<DecimalMark> decimalMark{};
    std::optional<std::size_t> headerLine{}; ///< from 1, or `noHeader`
    std::optional<char> separator{};
    std::optional<Quotes> quotes{};
    std::optional<std::string> encoding{}; ///< never detected: without it, text is UTF-8
    bool strict = false;                   ///< a row that cannot be read is then an error

    std::optional<std::string> where{}; ///< the filter
    /// Text is read as categories unless an axis has another kind than that or `Auto`.
    std::array<std::optional<AxisKind>, maxAxes> axes{};
    bool suggests = false; ///< an axis that is not named takes the most telling column, and not the first

    bool operator==(const ReadOptions&) const = default;
};

} // namespace segscope::io
