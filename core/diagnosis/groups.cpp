#include "core/diagnosis/groups.h"

#include "core/diagnosis/scan.h"

namespace segscope::diagnosis {

Groups::Groups(const Rows& rows, const Model& model, const Progress& progress)
    : starts_(rows.extent.bins() + 1) {
    fill(starts_, 0, rows, model, progress,
         [](std::uint32_t& count, double /*value*/, std::uint32_t /*bin*/) { ++count; });
    std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), 0U);
    positions_ = largeVector<std::uint32_t>(starts_.back());
    values_ = largeVector<double>(starts_.back());
    std::vector<std::uint32_t> next = starts_;
    std::uint32_t position = 0;
    scan(rows, model, progress, [&](std::span<const std::uint32_t> bins, std::span<const double> values) {
        for (std::size_t i = 0; i < bins.size(); ++i, ++position) {
            // A mapped file may change between the two readings, which its owner finds out afterwards.
            if (const std::uint32_t bin = bins[i]; bin != nowhere && next[bin] < starts_[bin + 1]) {
                positions_[next[bin]] = position;
                values_[next[bin]++] = values[i];
            }
        }
    });
}

} // namespace segscope::diagnosis
