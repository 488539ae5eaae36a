#pragma once

#include "core/diagnosis/model.h"

namespace segscope::diagnosis {

/// Calls `use` with every block of the rows, from several threads at once.
void forEachBlock(const Rows& rows, const Progress& progress, const std::function<void(std::span<Row>)>& use);

/// Takes consecutive rows: the bin of each, or `nowhere`, and its value.
using Landings = std::function<void(std::span<const std::uint32_t> bins, std::span<const double> values)>;

/// Gives `use`, in order, all that the model would add. The result has the rows that each fault relocated.
std::vector<std::uint64_t> scan(const Rows& rows, const Model& model, const Progress& progress,
                                const Landings& use);

} // namespace segscope::diagnosis
