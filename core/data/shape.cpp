#include "core/data/shape.h"

#include "core/support/text.h"

#include <cmath>
#include <format>

namespace segscope {

Shape::Shape(std::uint64_t nx, std::uint64_t ny)
    : nx_(static_cast<std::uint32_t>(nx)), ny_(static_cast<std::uint32_t>(ny)) {
    if (nx == 0 || ny == 0) {
        throw InputError("each axis needs at least one bin", "bins");
    }
    if (nx > maxBins / ny) {
        throw InputError(std::format("a grid of {} × {} bins is past the limit of {} (2^26) in all",
                                     grouped(nx), grouped(ny), grouped(maxBins)),
                         "bins");
    }
}

Shape folded(std::uint64_t bins) {
    auto ny = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(bins)));
    while (ny > 1 && bins % ny != 0) {
        --ny;
    }
    return {bins / std::max<std::uint64_t>(ny, 1), ny};
}

} // namespace segscope
