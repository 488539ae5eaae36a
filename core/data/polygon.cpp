#include "core/data/polygon.h"

#include <algorithm>
#include <limits>

namespace segscope {
namespace {

void forEachCrossing(const Polygon& polygon, double y, const auto& use) {
    for (std::size_t i = 0, before = polygon.corners.size() - 1; i < polygon.corners.size(); before = i++) {
        const auto [x0, y0] = polygon.corners[before];
        const auto [x1, y1] = polygon.corners[i];
        if ((y0 > y) != (y1 > y)) {
            use(x0 + (y - y0) / (y1 - y0) * (x1 - x0));
        }
    }
}

} // namespace

void Polygon::mark(std::span<const double> x, std::span<const double> y,
                   std::span<std::uint8_t> flags) const {
    const auto [left, right] = std::ranges::minmax(corners, {}, [](const auto& corner) { return corner[0]; });
    const auto [low, high] = std::ranges::minmax(corners, {}, [](const auto& corner) { return corner[1]; });
    for (std::size_t i = 0; i < flags.size(); ++i) {
        bool inside = false;
        if (x[i] >= left[0] && x[i] < right[0] && y[i] >= low[1] && y[i] < high[1]) {
            forEachCrossing(*this, y[i], [&](double crossing) { inside = inside != (x[i] < crossing); });
        }
        flags[i] = inside ? 1 : 0;
    }
}

std::vector<double> Polygon::crossingsAt(double y) const {
    std::vector<double> crossings;
    forEachCrossing(*this, y, [&](double crossing) { crossings.push_back(crossing); });
    std::ranges::sort(crossings);
    return crossings;
}

} // namespace segscope
