#include "app/figure/value_grid.h"

#include <ranges>

namespace segscope {

double ValueGrid::placeOf(std::size_t axis, double value) const {
    const std::optional<Axis>& edges = uneven[axis];
    if (!edges) {
        return axis == 0 ? fractionOf(value, range.x) * shape.nx() : fractionOf(value, range.y) * shape.ny();
    }
    const auto inner = std::views::iota(1U, edges->bins());
    const auto bin = static_cast<std::uint32_t>(
        std::ranges::partition_point(inner, [&](std::uint32_t i) { return edges->edge(i) <= value; }) -
        inner.begin());
    return bin + fractionOf(value, {.lo = edges->edge(bin), .hi = edges->edge(bin + 1)});
}

double ValueGrid::valueAtPlace(std::size_t axis, double place) const {
    const std::optional<Axis>& edges = uneven[axis];
    if (!edges) {
        return axis == 0 ? valueAt(place / shape.nx(), range.x) : valueAt(place / shape.ny(), range.y);
    }
    const auto bin = static_cast<std::uint32_t>(std::clamp<double>(place, 0, edges->bins() - 1));
    return valueAt(place - bin, {.lo = edges->edge(bin), .hi = edges->edge(bin + 1)});
}

Range ValueGrid::boxOf(std::size_t id) const {
    const auto along = [this](std::size_t axis, std::size_t index) {
        return Interval{.lo = valueAtPlace(axis, static_cast<double>(index)),
                        .hi = valueAtPlace(axis, static_cast<double>(index + 1))};
    };
    return {.x = along(0, id / shape.ny()), .y = along(1, id % shape.ny())};
}

std::optional<std::size_t> ValueGrid::binAt(QPointF point) const {
    const double x = placeOf(0, point.x());
    const double y = placeOf(1, point.y());
    if (x >= 0 && x < shape.nx() && y >= 0 && y < shape.ny()) {
        return static_cast<std::size_t>(x) * shape.ny() + static_cast<std::size_t>(y);
    }
    return std::nullopt;
}

} // namespace segscope
