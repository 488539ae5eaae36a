#include "app/figure/value_grid.h"

namespace segscope {

Range ValueGrid::boxOf(std::size_t id) const {
    const auto along = [](std::size_t index, std::uint32_t bins, Interval interval) {
        return Interval{.lo = valueAt(static_cast<double>(index) / bins, interval),
                        .hi = valueAt(static_cast<double>(index + 1) / bins, interval)};
    };
    return {.x = along(id / shape.ny(), shape.nx(), range.x),
            .y = along(id % shape.ny(), shape.ny(), range.y)};
}

std::optional<std::size_t> ValueGrid::binAt(QPointF point) const {
    const double x = fractionOf(point.x(), range.x);
    const double y = fractionOf(point.y(), range.y);
    if (x >= 0 && x < 1 && y >= 0 && y < 1) {
        return static_cast<std::size_t>(x * shape.nx()) * shape.ny() +
               static_cast<std::size_t>(y * shape.ny());
    }
    return std::nullopt;
}

} // namespace segscope
