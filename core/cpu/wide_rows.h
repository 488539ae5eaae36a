#pragma once

#include "core/cpu/options.h"
#include "core/scatter/operation.h"

/// Segment sums of wide float32 rows, such as embeddings. An exact cell for each value of the result would be
/// six times its size, and every row would wait for memory. So the rows are sorted by segment, and each
/// segment is finished at once.
namespace segscope::cpu {

/// Whether that can be done, and is quicker.
[[nodiscard]] bool hasWideRows(const ops::Operation& operation, const Options& options);

/// `segments` has each row's segment, or a larger number where it is dropped. Gives the sums, and the number
/// of rows that went into them.
[[nodiscard]] std::pair<Array, std::uint64_t> sumWideRows(const ops::Operation& operation,
                                                          std::span<const std::uint32_t> segments,
                                                          const Progress& progress, const Options& options);

} // namespace segscope::cpu
