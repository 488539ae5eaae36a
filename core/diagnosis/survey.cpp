#include "core/diagnosis/survey.h"

#include "core/diagnosis/scan.h"

#include <atomic>
#include <mutex>

namespace segscope::diagnosis {

namespace {

Survey surveyOf(std::span<const Row> block, const Rows& rows, bool keepOutliers) {
    constexpr double never = std::numeric_limits<double>::quiet_NaN();
    const double topX = rows.plane ? rows.plane->x.interval().hi : never;
    const double topY = rows.plane ? rows.plane->y.interval().hi : never;
    const auto count = [](std::uint64_t& total, bool present) { total += present ? 1 : 0; };
    Survey survey;
    std::uint32_t previous = nowhere;
    for (const Row& row : block) {
        const std::uint32_t bin = row.binIn(rows.extent);
        if (bin == nowhere) {
            if (keepOutliers) {
                survey.outliers.push_back(row);
            }
            count(survey.nan, row.ix == noIndex || row.iy == noIndex);
            count(survey.below, (row.ix < 0 && row.ix != noIndex) || (row.iy < 0 && row.iy != noIndex));
            count(survey.above,
                  row.ix >= std::int64_t{rows.extent.nx()} || row.iy >= std::int64_t{rows.extent.ny()});
            count(survey.infinite, std::isinf(row.x) || std::isinf(row.y));
            count(survey.skipped, row.skipped);
        } else {
            count(survey.onUpperEdge, row.x == topX || row.y == topY);
            count(survey.repeats, bin == previous);
        }
        previous = bin;
        if (std::isfinite(row.value)) {
            survey.whole =
                survey.whole &&
                (row.value == 1 || (row.value == std::trunc(row.value) && std::abs(row.value) <= 0x1p53));
            survey.leastValue = std::min(survey.leastValue, row.value);
            survey.greatestValue = std::max(survey.greatestValue, row.value);
        }
    }
    return survey;
}

} // namespace

Survey::Survey(const Rows& rows, const Progress& progress) {
    std::mutex mutex;
    std::atomic<bool> few = true;
    forEachBlock(rows, progress, [&](std::span<Row> block) {
        const Survey part = surveyOf(block, rows, few);
        const std::scoped_lock lock(mutex);
        for (const auto total : {&Survey::below, &Survey::above, &Survey::nan, &Survey::infinite,
                                 &Survey::skipped, &Survey::onUpperEdge, &Survey::repeats}) {
            this->*total += part.*total;
        }
        outliers.insert(outliers.end(), part.outliers.begin(), part.outliers.end());
        few = outliers.size() <= maxOutliers;
        whole = whole && part.whole;
        leastValue = std::min(leastValue, part.leastValue);
        greatestValue = std::max(greatestValue, part.greatestValue);
    });
    if (!few) {
        outliers = {};
    }
}

} // namespace segscope::diagnosis
