#pragma once

#include "app/run/result.h"
#include "core/data/polygon.h"
#include "core/io/query/records.h"

namespace segscope {

/// A region of the plane, in the axes' own values. It selects the binned rows that lie in it. A box includes
/// its lower ends, and its upper ones only at the end of an axis; it may be endless. A polygon's sides are
/// straight as they are drawn, also on a logarithmic axis. On an integer axis, see `wholeBinsOf`.
using Selection = std::variant<Range, Polygon>;

/// What the bins alone tell of a selection, however many rows there are.
struct SelectedBins {
    std::int64_t rows = 0;
    bool exact = true; ///< otherwise it cuts through some bins, which then count by their middles
    std::array<std::vector<double>, 2> marginals{}; ///< the rows in each bin along x, and along y
};

/// On an integer axis, a box's side takes the bins of the whole numbers in it, both ends included.
[[nodiscard]] Interval wholeBinsOf(Interval side);

/// A box's sides, with upper ends that are all left out.
[[nodiscard]] std::array<Interval, 2> openEnded(const Range& box, std::span<const Axis> axes);

/// A logarithmic axis has no place for 0 or less, so such a corner goes a decade below its start.
[[nodiscard]] double drawable(const Axis& axis, double value);

// All that follow are for a result that `canSelect`.
[[nodiscard]] bool canSelect(const RunResult& result);

/// A box's ends go to the nearest edges of bins, with at least one bin between them. Endless ones stay.
[[nodiscard]] Selection snapped(const RunResult& result, Selection selection);

[[nodiscard]] SelectedBins selectedBins(const RunResult& result, const Selection& selection);

/// Picks the points that were binned, and lie in the selection if there is one. Safe to call from several
/// threads.
[[nodiscard]] io::PointPicker pickerFor(const RunResult& result, const std::optional<Selection>& selection);
/// This reads every point.
[[nodiscard]] std::int64_t countSelected(const RunResult& result, const Selection& selection,
                                         const Progress& progress);

/// The first `most` of those rows, in the order of the input or of a column. Those of a file have all their
/// columns.
[[nodiscard]] io::RecordListing listSelected(const RunResult& result,
                                             const std::optional<Selection>& selection,
                                             std::optional<io::RecordOrder> order, std::size_t most,
                                             const Progress& progress);

} // namespace segscope
