#include "app/figure/raster.h"

namespace segscope {
namespace {

void keepFurthest(double& kept, double value) {
    kept = Raster::isEmpty(kept) || Raster::isNan(value) || std::abs(value) > std::abs(kept) ? value : kept;
}

} // namespace

Raster shrink(QSize size, const BinValue& valueOf, QSize limit) {
    Raster raster{.size = size.boundedTo(limit), .values = {}};
    const auto nx = static_cast<std::size_t>(size.width());
    const auto ny = static_cast<std::size_t>(size.height());
    const auto width = static_cast<std::size_t>(raster.size.width());
    const auto height = static_cast<std::size_t>(raster.size.height());
    raster.values.resize(width * height, Raster::empty);
    for (std::size_t x = 0; x < nx; ++x) {
        const std::size_t column = x * width / nx * height;
        for (std::size_t row = 0, y = 0; row < height; ++row) {
            for (; y * height < (row + 1) * ny; ++y) {
                keepFurthest(raster.values[column + row], valueOf(x * ny + y));
            }
        }
    }
    for (const double value : raster.values) {
        raster.filled += Raster::isEmpty(value) ? 0U : 1U;
        raster.hasNan = raster.hasNan || Raster::isNan(value);
        keepFurthest(raster.extreme, std::isnan(value) ? 0 : value);
    }
    return raster;
}

Raster shrink(const Raster& raster, QSize limit) {
    return shrink(raster.size, [&](std::size_t id) { return raster.values[id]; }, limit);
}

} // namespace segscope
