#pragma once

#include "core/io/csv_block.h"

namespace segscope::io {

/// The wanted columns of a block as programs write it: no quotes, no blank or ragged lines, and nothing in
/// those columns but bare numbers. That takes one pass, where splitting the cells first takes three. Nothing
/// for any other block.
[[nodiscard]] std::optional<std::vector<std::vector<double>>> readPlainNumbers(std::string_view text,
                                                                               const CsvJob& job);

} // namespace segscope::io
