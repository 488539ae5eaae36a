#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace segscope::io {

inline constexpr std::size_t maxColumns = 65'536;

/// As far as a file's first rows tell.
enum class ColumnKind : std::uint8_t { Numeric, Empty, Other };

struct ColumnInfo {
    std::string name; ///< empty where the file gives none
    ColumnKind kind = ColumnKind::Numeric;
};

/// A column's name or 0-based position, for x, y and the weight. An axis with none takes the first numeric
/// column that is free; with no weight, rows are counted.
using ColumnChoice = std::array<std::optional<std::string>, 3>;

/// The positions of x and y, and of the weight if there is one.
using ChosenColumns = std::vector<std::size_t>;
inline constexpr std::size_t weightColumn = 2;

/// An exact name wins over a name in another letter case, and both over a
/// position. Throws InputError, listing the columns there are.
[[nodiscard]] ChosenColumns chooseColumns(std::span<const ColumnInfo> columns, const ColumnChoice& choice);

/// The column's name, or "column 3" where it has none.
[[nodiscard]] std::string columnLabel(std::span<const ColumnInfo> columns, std::size_t position);

} // namespace segscope::io
