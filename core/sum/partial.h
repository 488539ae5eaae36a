#pragma once

#include "core/sum/answer.h"
#include "core/sum/cell.h"

namespace segscope {

/// The cells that an engine is to fill, and how they become an answer. There is one for each bin, and then
/// one for each `Skip`.
struct CellPlan {
    Dimensions shape{};
    Reduce reduce = Reduce::Count;
    CellLayout layout{};
    ElementType type = ElementType::Float64; ///< of the answer's values
    std::uint64_t empty = 0;                 ///< the bits of an empty bin's value
    /// An operator's ledger counts rows of this many values. Its answer has no counts and no ledger of
    /// weights, and its skipped rows reach no cell.
    std::optional<std::uint64_t> operatorWidth{};
    std::vector<Limb> input{}; ///< all the weights, as one cell; empty where they have no ledger
    bool allFinite = true;
    /// Keeping every cell takes up to 288 bytes a bin, so by default cells are rounded as they are finished.
    bool keepsPartial = false;
    bool rounds = true; ///< otherwise the answer has no values, and no sum is too large for its type

    [[nodiscard]] std::uint32_t bins() const { return static_cast<std::uint32_t>(elementCount(shape)); }
    [[nodiscard]] std::uint32_t cells() const { return bins() + std::uint32_t{skipCount}; }
};

/// The exact state of a reduction over some rows, with nothing rounded yet.
struct Partial {
    CellPlan plan;
    std::vector<Limb> cells;
    Ledger ledger;
    IndexTally dropped;
};

/// The state for the rows of both, whatever values sized their cells. Their plans must agree on all but that.
[[nodiscard]] Partial merge(const Partial& a, const Partial& b);

} // namespace segscope
