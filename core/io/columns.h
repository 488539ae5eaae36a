#pragma once

#include "core/data/element.h"

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace segscope::io {

inline constexpr std::size_t maxColumns = 65'536;
void checkColumnCount(std::size_t count, std::string_view noun = "column"); ///< throws above `maxColumns`

/// A matrix of up to `fewRows` rows and more than `usualColumns` columns has one coordinate in each row.
inline constexpr std::size_t fewRows = 4;
inline constexpr std::size_t usualColumns = 16;

/// What a column holds, judged from the file's first rows.
enum class ColumnKind : std::uint8_t {
    Numeric,
    Time,
    Empty,
    Mixed, ///< it has numbers, but also much text or more than one dimension
    Other
};

/// What an expression makes of a column.
enum class Content : std::uint8_t {
    Numbers,
    Codes,  ///< numbers, unless text is wanted: some have letters, leading zeros, or more digits than a
            ///< float64
    Truths, ///< which are read as 0 and 1
    Text,
};

struct ColumnInfo {
    std::string name; ///< empty where the file gives none
    ColumnKind kind = ColumnKind::Numeric;
    ElementType type = ElementType::Float64; ///< a type that can hold its values
    Content content = Content::Numbers;
    std::string zone{}; ///< of times, where the file names one other than UTC

    [[nodiscard]] bool isAxis() const { return kind == ColumnKind::Numeric || kind == ColumnKind::Time; }
    bool operator==(const ColumnInfo&) const = default;
};

/// A column's name or 0-based position, or an expression, for x, y and the weight. An axis that is not given
/// takes the first free numeric column. With no weight, rows are counted.
using ColumnChoice = std::array<std::optional<std::string>, 3>;
inline constexpr std::size_t weightColumn = 2;

/// In place of y, it asks for a histogram of x alone.
inline constexpr std::string_view noColumn = "none";

/// The positions of the chosen columns.
struct ChosenColumns {
    std::size_t x = 0;
    std::optional<std::size_t> y{};
    std::optional<std::size_t> weight{};

    /// In the order of a `ColumnChoice`.
    [[nodiscard]] std::optional<std::size_t> operator[](std::size_t role) const {
        return std::array{std::optional(x), y, weight}[role];
    }
    /// The positions that are set, in the same order.
    [[nodiscard]] std::vector<std::size_t> all() const;

    bool operator==(const ChosenColumns&) const = default;
};

/// Whether it is an integer, in plain digits, so large that a float64 may take it for its neighbour.
[[nodiscard]] bool isLongInteger(std::string_view text);

/// Whether two names are equal apart from letter case (in any script), Unicode form and kind of space.
[[nodiscard]] bool sameName(std::string_view a, std::string_view b);

/// Whether `findColumn` finds one, or several.
[[nodiscard]] bool namesColumn(std::span<const ColumnInfo> columns, std::string_view wanted);

/// Tries an exact name, then `sameName`, then a position. Throws InputError, listing the file's columns.
[[nodiscard]] std::size_t findColumn(std::span<const ColumnInfo> columns, std::string_view wanted);

/// Resolves each choice as `findColumn` does, and picks defaults for the axes that are not given.
[[nodiscard]] ChosenColumns chooseColumns(std::span<const ColumnInfo> columns, const ColumnChoice& choice);

/// The text that selects this column alone: its name if that is unique, and otherwise its position.
[[nodiscard]] std::string choiceFor(std::span<const ColumnInfo> columns, std::size_t position);

/// The column's name, or "column 3" where it has none.
[[nodiscard]] std::string columnLabel(std::span<const ColumnInfo> columns, std::size_t position);

/// For a message: "column 'price'", or "column 3".
[[nodiscard]] std::string columnInWords(std::span<const ColumnInfo> columns, std::size_t position);

/// "The columns are 0 'x', 1 'y'".
[[nodiscard]] std::string inventory(std::span<const ColumnInfo> columns);

} // namespace segscope::io
