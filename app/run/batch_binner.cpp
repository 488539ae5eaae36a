#include "app/run/batch_binner.h"

#include "core/support/stopwatch.h"

namespace segscope {

std::size_t BatchBinner::begin(std::size_t axes, bool weighted) {
    // Each batch fills and merges a whole grid.
    constexpr std::size_t mostBins = std::size_t{1} << 20U;
    constexpr std::size_t rowsForEachBin = 4;
    const Reduce reduce = reduce_.value_or(Reduce::Count);
    if (reduce == Reduce::Std || reduce == Reduce::Prod || (reduce != Reduce::Count && !weighted)) {
        return 0;
    }
    for (std::size_t axis = 0; axis < axes; ++axis) {
        const AxisSpec& along = axes_.along[axis];
        const bool hasEnds =
            axes_.zoom || !along.edges.empty() || (axis < axes_.range.size() && axes_.range[axis]);
        if (!hasEnds || along.kind == AxisKind::Auto) {
            return 0;
        }
    }
    try {
        const Binning& binning =
            binning_.emplace(binningOf(axes_, Source(std::vector(axes, arrayOf(std::vector<double>())))));
        const std::size_t bins = binning.extent().bins();
        return bins <= mostBins ? std::max(leastRows_, rowsForEachBin * bins) : 0;
    } catch (const InputError&) {
        return 0; // the loader finds it again, and tells it in its place
    }
}

void BatchBinner::take(const Source& points) {
    const Stopwatch watch;
    const Part part =
        partOf(HistogramProblem{.points = points.reducedBy(reduce_.value_or(points.reduce())),
                                .binning = binning_.value()}); // NOLINT(bugprone-unchecked-optional-access)
    total_ = total_ ? merge(*total_, part) : part;
    seconds_ += watch.seconds();
}

} // namespace segscope
