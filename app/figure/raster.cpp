#include "app/figure/raster.h"

#include <cstdlib>

namespace segscope {
namespace {

QSize sizeOf(const Grid& grid) {
    return {static_cast<int>(grid.shape().nx()), static_cast<int>(grid.shape().ny())};
}

void keepFurthest(std::int64_t& kept, std::int64_t value) {
    kept = std::abs(value) > std::abs(kept) ? value : kept;
}

Raster pool(QSize size, QSize limit, const auto& valueOf) {
    Raster raster{.size = size.boundedTo(limit), .values = {}};
    const auto nx = static_cast<std::size_t>(size.width());
    const auto ny = static_cast<std::size_t>(size.height());
    const auto width = static_cast<std::size_t>(raster.size.width());
    const auto height = static_cast<std::size_t>(raster.size.height());
    raster.values.resize(width * height);
    for (std::size_t x = 0; x < nx; ++x) {
        const std::size_t column = x * width / nx * height;
        for (std::size_t row = 0, y = 0; row < height; ++row) {
            std::int64_t& kept = raster.values[column + row];
            for (; y * height < (row + 1) * ny; ++y) {
                const std::int64_t value = valueOf(x * ny + y);
                keepFurthest(kept, value);
            }
            keepFurthest(raster.extreme, kept);
        }
    }
    return raster;
}

} // namespace

Raster shrink(const Grid& grid, QSize limit) {
    return pool(sizeOf(grid), limit, [&](std::size_t id) { return grid.counts()[id]; });
}

Raster shrink(const Raster& raster, QSize limit) {
    return pool(raster.size, limit, [&](std::size_t id) { return raster.values[id]; });
}

Raster shrinkDifference(const Grid& reference, const Grid& observed, QSize limit) {
    return pool(sizeOf(reference), limit,
                [&](std::size_t id) { return observed.counts()[id] - reference.counts()[id]; });
}

} // namespace segscope
