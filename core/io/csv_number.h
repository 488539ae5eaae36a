#pragma once

#include "core/io/point_file.h"

namespace segscope::io {

/// The number in a cell: NaN where it is empty or says NA, and nothing where it is text. The other mark
/// is allowed only between groups of three digits.
[[nodiscard]] std::optional<double> parseCell(std::string_view cell, DecimalMark mark);

[[nodiscard]] constexpr DecimalMark otherThan(DecimalMark mark) {
    return mark == DecimalMark::Point ? DecimalMark::Comma : DecimalMark::Point;
}

} // namespace segscope::io
