// negative-wrap, id-modulo and id-clamp: an index that is out of range was used, in place of being dropped.
#include "core/diagnosis/inquiry.h"
#include "core/support/text.h"

#include <format>

namespace segscope::diagnosis {

namespace {

using Index = std::int64_t;

enum class Needs : std::uint8_t { Below, Above, Both, Either };
enum class Applies : std::uint8_t { Always, ToIds, ToPoints, ToFlatPoints };

/// What a kernel does with index `i` on an axis of `n` bins.
struct Policy {
    Cause cause;
    Needs needs; ///< without such rows it does nothing, or the same as an earlier policy
    Applies applies;
    Index (*change)(Index i, Index n);
    std::string_view description;
};

Index floorModulo(Index i, Index n) {
    return (i % n + n) % n;
}

constexpr std::array policies{
    Policy{Cause::NegativeWrap, Needs::Below, Applies::Always,
           [](Index i, Index n) { return i < 0 ? i + n : i; },
           "A negative index counted back from the end, as in NumPy"},
    Policy{Cause::NegativeWrap, Needs::Below, Applies::ToPoints,
           [](Index i, Index n) { return i < 0 ? n - 1 : i; },
           "A point below the range got the index -1, which counts as the last bin"},
    Policy{Cause::IdModulo, Needs::Above, Applies::Always, [](Index i, Index n) { return i < 0 ? i : i % n; },
           "An index past the last bin wrapped round to the first ones"},
    Policy{Cause::IdModulo, Needs::Below, Applies::Always, floorModulo,
           "An index out of range, on either side, was taken modulo the number of bins"},
    Policy{Cause::IdModulo, Needs::Below, Applies::ToIds,
           [](Index i, Index n) { return Index{static_cast<std::uint32_t>(i)} % n; },
           "An index out of range was read as unsigned, and taken modulo the number of bins"},
    Policy{Cause::IdModulo, Needs::Above, Applies::ToPoints, [](Index i, Index n) { return i >= n ? 0 : i; },
           "A point above the range got the index after the last, which wrapped round to the first bin"},
    Policy{Cause::IdModulo, Needs::Both, Applies::ToPoints,
           [](Index i, Index n) { return floorModulo(std::clamp<Index>(i, -1, n), n); },
           "A point outside the range got the index -1 or the one after the last, which wrapped round to the "
           "far side"},
    Policy{
        Cause::IdModulo, Needs::Either, Applies::ToFlatPoints, [](Index i, Index /*n*/) { return i; },
        "Only the flat id was checked, so a point outside the range of y wrapped round into the next column"},
    Policy{Cause::IdModulo, Needs::Above, Applies::ToFlatPoints,
           [](Index i, Index n) { return i < 0 ? i : i % n; },
           "The flat id of a point outside the range was taken modulo the number of bins"},
    Policy{Cause::IdModulo, Needs::Below, Applies::ToFlatPoints, floorModulo,
           "The flat id of a point outside the range, on either side, was taken modulo the number of bins"},
    Policy{Cause::IdClamp, Needs::Either, Applies::Always,
           [](Index i, Index n) { return std::clamp<Index>(i, 0, n - 1); },
           "An index out of range was clamped into the first or the last bin"},
    Policy{Cause::IdClamp, Needs::Both, Applies::Always, [](Index i, Index n) { return std::min(i, n - 1); },
           "An index past the last bin was clamped into it"},
    Policy{Cause::IdClamp, Needs::Both, Applies::Always,
           [](Index i, Index /*n*/) { return std::max<Index>(i, 0); },
           "A negative index was clamped into the first bin"},
    Policy{Cause::IdClamp, Needs::Below, Applies::Always, [](Index /*i*/, Index n) { return n - 1; },
           "An index out of range was read as unsigned, and clamped into the last bin"},
    Policy{Cause::IdClamp, Needs::Above, Applies::ToIds, [](Index /*i*/, Index /*n*/) { return Index{0}; },
           "An index out of range was replaced by 0"},
    Policy{Cause::IdClamp, Needs::Below, Applies::ToPoints,
           [](Index i, Index /*n*/) { return i == -1 ? 0 : i; },
           "The index was cut towards zero, not rounded down, which pulls points from just below the range "
           "into the first bin"},
    Policy{Cause::IdClamp, Needs::Either, Applies::ToFlatPoints,
           [](Index i, Index n) { return std::clamp<Index>(i, 0, n - 1); },
           "The flat id of a point outside the range was clamped into the grid"},
};

bool isWorthTrying(const Policy& policy, const Inquiry& inquiry) {
    // An earlier fault may have pushed indices out.
    const bool pushed = inquiry.model.find<Relocation>() != nullptr;
    const bool below = inquiry.statistics.below != 0 || pushed;
    const bool above = inquiry.statistics.above != 0 || pushed;
    const std::array met{below, above, below && above, below || above};
    const bool forPoints = policy.applies != Applies::ToIds;
    return met[static_cast<std::size_t>(policy.needs)] &&
           (policy.applies == Applies::Always || forPoints == inquiry.rows().arePoints());
}

Relocation effectOf(const Policy& policy, Shape extent) {
    const Index nx = extent.nx();
    const Index ny = extent.ny();
    const auto changed = [change = policy.change](Index i, Index n) {
        return i >= 0 && i < n ? i : change(i, n);
    };
    return relocation(
        policy.cause == Cause::NegativeWrap ? Relocation::Step::Negative : Relocation::Step::Bounds,
        [=, flat = policy.applies == Applies::ToFlatPoints](Row& row) {
            if (row.binIn(extent) != nowhere || row.ix == noIndex || row.iy == noIndex) {
                return;
            }
            if (!flat) {
                row.ix = changed(row.ix, nx);
                row.iy = changed(row.iy, ny);
            } else if (const Index id = changed(row.ix * ny + row.iy, nx * ny); id >= 0 && id < nx * ny) {
                row.ix = id / ny;
                row.iy = id % ny;
            }
        });
}

/// Whether enough of the rows that it would let in go to bins that have gained something. This is for
/// outliers too rare for a sample to find.
bool isPlausible(const Inquiry& inquiry, const Model& model) {
    constexpr std::size_t minShownFifths = 2;
    const std::vector<Row>& dropped = inquiry.statistics.outliers;
    if (dropped.empty() || inquiry.model.find<Prefix>() != nullptr ||
        inquiry.model.find<Relocation>() != nullptr) {
        return true;
    }
    std::size_t admitted = 0;
    std::size_t shown = 0;
    for (const Row& row : dropped) {
        if (const std::uint32_t bin = model.land(row, inquiry.rows().extent);
            bin != nowhere && row.value != 0) {
            ++admitted;
            shown += inquiry.isWrong(bin) && (inquiry.statistics.leastValue < 0 || !inquiry.sumsPlainly() ||
                                              !(inquiry.excess(bin) < 0))
                         ? 1U
                         : 0U;
        }
    }
    return admitted != 0 && 5 * shown >= minShownFifths * admitted;
}

} // namespace

void suspectBadIds(const Inquiry& inquiry) {
    constexpr std::uint64_t maxRowsForTies = 1U << 20U;
    const auto worth = [&](const Policy& policy) {
        return isWorthTrying(policy, inquiry) && !inquiry.model.has(policy.cause);
    };
    if (!inquiry.mayHaveGained() || std::ranges::none_of(policies, worth)) {
        return;
    }
    const Rows& rows = inquiry.rows();

    const std::string fix =
        rows.arePoints()
            ? "Drop a point that is outside the range on either axis, before its id is made."
            : std::format("Drop the ids outside 0 to {} before they are used, or have the library do so.",
                          grouped(rows.extent.nx() - 1));
    std::optional<Cause> proved;
    for (const Policy& policy : policies) {
        // Where no id is too large, every modulo is only another name for counting from the end.
        const bool redundant =
            proved == policy.cause || (proved == Cause::NegativeWrap && policy.cause == Cause::IdModulo);
        // Two policies give the same bins only on a short input, so on a long one the first proof is enough.
        if (redundant || !worth(policy) || (rows.count > maxRowsForTies && inquiry.proved())) {
            continue;
        }
        const Fault fault{.finding = {.cause = policy.cause,
                                      .explanation = std::string(policy.description) + '.',
                                      .fix = fix},
                          .effect = effectOf(policy, rows.extent)};
        if (isPlausible(inquiry, inquiry.model.with(fault)) && inquiry.offer(fault)) {
            proved = policy.cause;
        }
    }
}

} // namespace segscope::diagnosis
