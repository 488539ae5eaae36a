#include "core/diagnosis/row_statistics.h"

#include "core/diagnosis/scan.h"

#include <atomic>
#include <mutex>

namespace segscope::diagnosis {

namespace {

RowStatistics statisticsOf(std::span<const Row> block, const Rows& rows, bool keepOutliers) {
    constexpr double never = std::numeric_limits<double>::quiet_NaN();
    const double topX = rows.arePoints() ? rows.axes[0].interval().hi : never;
    const double topY = rows.axes.size() > 1 ? rows.axes[1].interval().hi : never;
    const auto count = [](std::uint64_t& total, bool present) { total += present ? 1 : 0; };
    RowStatistics statistics;
    std::uint32_t previous = nowhere;
    for (const Row& row : block) {
        const std::uint32_t bin = row.binIn(rows.extent);
        if (row.ignored) {
            ++statistics.ignored;
        } else if (bin == nowhere) {
            if (keepOutliers) {
                statistics.outliers.push_back(row);
            }
            count(statistics.nan, row.ix == noIndex || row.iy == noIndex);
            count(statistics.below, (row.ix < 0 && row.ix != noIndex) || (row.iy < 0 && row.iy != noIndex));
            count(statistics.above,
                  row.ix >= std::int64_t{rows.extent.nx()} || row.iy >= std::int64_t{rows.extent.ny()});
            count(statistics.infinite, std::isinf(row.x) || std::isinf(row.y));
            count(statistics.skipped, row.skipped);
        } else {
            count(statistics.onUpperEdge, row.x == topX || row.y == topY);
            count(statistics.repeats, bin == previous);
        }
        previous = bin;
        if (std::isfinite(row.value)) {
            statistics.whole =
                statistics.whole &&
                (row.value == 1 || (row.value == std::trunc(row.value) && std::abs(row.value) <= 0x1p53));
            statistics.leastValue = std::min(statistics.leastValue, row.value);
            statistics.greatestValue = std::max(statistics.greatestValue, row.value);
        }
    }
    return statistics;
}

} // namespace

RowStatistics::RowStatistics(const Rows& rows, const Progress& progress) {
    std::mutex mutex;
    std::atomic<bool> few = true;
    forEachBlock(rows, progress, [&](std::span<Row> block) {
        const RowStatistics part = statisticsOf(block, rows, few);
        const std::scoped_lock lock(mutex);
        for (const auto total : {&RowStatistics::below, &RowStatistics::above, &RowStatistics::nan,
                                 &RowStatistics::infinite, &RowStatistics::skipped, &RowStatistics::ignored,
                                 &RowStatistics::onUpperEdge, &RowStatistics::repeats}) {
            this->*total += part.*total;
        }
        outliers.insert(outliers.end(), part.outliers.begin(), part.outliers.end());
        few = outliers.size() <= maxOutliers;
        whole = whole && part.whole;
        leastValue = std::min(leastValue, part.leastValue);
        greatestValue = std::max(greatestValue, part.greatestValue);
    });
    if (const std::optional<Array>& initial = rows.reduction.initial) {
        whole = whole && holdsIntegers(initial->values);
    }
    if (!few) {
        outliers = {};
    }
}

} // namespace segscope::diagnosis
