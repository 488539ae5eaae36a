#pragma once

#include "core/scatter/operation.h"
#include "core/sum/cell.h"

/// The last step of an operation, which both engines share.
namespace segscope::ops {

/// TensorFlow's result for a segment that has no values.
[[nodiscard]] std::uint64_t emptySegment(Reduce reduce, ElementType type);

/// Every slice that was not dropped counts as binned.
[[nodiscard]] Outcome outcomeOf(Array result, std::uint64_t slices, const IndexTally& dropped = {});

/// Turns a scatter's cells, one for each element of the result, into its outcome.
class ScatterBuilder {
public:
    ScatterBuilder(const Operation& operation, const Scatter& scatter);

    [[nodiscard]] const CellLayout& layout() const { return layout_; }
    [[nodiscard]] std::uint32_t cells() const {
        return static_cast<std::uint32_t>(elementCount(operation_.resultShape));
    }

    /// A `CellSink`. Throws InputError where an integer sum does not fit its type.
    void take(std::size_t firstCell, std::span<const Limb> cells);

    /// The ledger's binned slices are those that the cells really counted.
    [[nodiscard]] Outcome finish(const IndexTally& dropped) &&;

private:
    const Operation& operation_;
    const Scatter& scatter_;
    CellLayout layout_;
    ArrayBuilder result_;
    std::uint64_t items_ = 0;
};

} // namespace segscope::ops
