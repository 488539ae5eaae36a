#pragma once

#include "core/scatter/operation.h"
#include "gpu/engine/tally.h"

namespace segscope::gpu {

/// Checks an index map's indices on the device, and turns a batch of its items into positions.
class Resolver {
public:
    /// The most items whose indices fit one buffer.
    [[nodiscard]] static std::size_t batchFor(const ops::IndexMap& map, const Limits& limits);

    Resolver(Device& device, const ops::IndexMap& map, std::size_t batch);

    /// For a scatter's own map, which a faulty kernel may resolve in its own way. `values` must outlive it.
    Resolver(Device& device, const ops::Operation& operation, std::size_t batch, const Buffer& values,
             std::string_view shader);

    /// The result holds a position for each item, or `firstSkippedId` plus its `Skip`.
    [[nodiscard]] const Buffer& resolve(Frame& frame, std::uint64_t first, std::size_t count);

    /// After the frame is submitted: what that batch dropped. Throws GpuError if it did not all run.
    [[nodiscard]] IndexTally dropped() const;

private:
    const ops::IndexMap& map_;
    Buffer indices_;
    Buffer positions_;
    Tally tally_;
    Shader shader_ = shaders::resolve;
    const Buffer* values_ = &indices_; ///< not read unless some are to be skipped
    ResolveParameters parameters_;
    std::uint64_t firstSlice_ = 0;
    std::size_t count_ = 0;
};

} // namespace segscope::gpu
