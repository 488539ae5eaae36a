#pragma once

#include "core/sum/answer_builder.h"
#include "gpu/engine/accumulator.h"

namespace segscope::gpu {

/// Rows whose ids and values some other shader or an upload brings to the device, a batch at a time.
struct StagedRows {
    std::size_t count = 0;
    std::size_t batch = 0;
    const Buffer& values;
    bool addsSkipped = false; ///< to cells of their own; otherwise the caller counts them from a tally
    /// Records in the frame what finds the batch's ids, and gives those.
    std::function<const Buffer&(Frame& frame, std::size_t first, std::size_t count)> findIds;
    /// Before and after each batch's frame. `firstPass` is false when the rows are read again.
    std::function<void(std::size_t first, std::size_t count)> load;
    std::function<void(std::size_t count, bool firstPass)> check;
};

/// Adds the rows with the kernel, and gives the builder every cell.
void reduceStaged(Device& device, const StagedRows& rows, const Kernel& kernel, const Limits& limits,
                  const Progress& progress, AnswerBuilder& builder);

} // namespace segscope::gpu
