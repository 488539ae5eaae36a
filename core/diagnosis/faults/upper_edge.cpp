// open-upper-edge: the last bin is half-open like the others.
#include "core/diagnosis/inquiry.h"

#include <format>

namespace segscope::diagnosis {

void suspectUpperEdge(const Inquiry& inquiry) {
    const std::vector<Axis>& along = inquiry.rows().axes;
    if (inquiry.statistics.onUpperEdge == 0) {
        return;
    }
    const double topX = along.front().interval().hi;
    const double topY = along.back().interval().hi;
    const Shape extent = inquiry.rows().extent;
    // A bit for each axis whose last bin is open.
    const auto choices = along.size() > 1 ? std::vector{3U, 1U, 2U} : std::vector{1U};
    for (const unsigned axes : choices) {
        const bool onX = (axes & 1U) != 0;
        const bool onY = (axes & 2U) != 0;
        const auto change = [=](Row& row) {
            const bool binned = row.binIn(extent) != nowhere;
            row.ix = binned && onX && row.x == topX ? std::int64_t{extent.nx()} : row.ix;
            row.iy = binned && onY && row.y == topY ? std::int64_t{extent.ny()} : row.iy;
        };
        const std::string where = (onX ? std::format("x = {}", topX) : "") + (onX && onY ? " or " : "") +
                                  (onY ? std::format("y = {}", topY) : "");
        if (inquiry.offer(
                {.finding = {.cause = Cause::OpenUpperEdge,
                             .explanation = std::format(
                                 "Points exactly on the upper limit, {}, were left out of the last bin.",
                                 where),
                             .fix = "Close the last bin, as NumPy does: keep a value that equals the limit, "
                                    "and give it the index n - 1."},
                 .effect = relocation(Relocation::Step::UpperEdge, change)})) {
            return;
        }
    }
}

} // namespace segscope::diagnosis
