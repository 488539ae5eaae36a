#include "core/histogram/grid.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <format>
#include <numeric>

namespace segscope {

Shape::Shape(std::uint64_t nx, std::uint64_t ny)
    : nx_(static_cast<std::uint32_t>(nx)), ny_(static_cast<std::uint32_t>(ny)) {
    if (nx == 0 || ny == 0) {
        throw InputError("each axis needs at least one bin");
    }
    if (nx > maxBins / ny) {
        throw InputError(std::format("a grid of {} × {} bins is past the limit of {} (2^26) in all",
                                     grouped(nx), grouped(ny), grouped(maxBins)));
    }
}

std::int64_t Grid::total() const {
    return std::reduce(counts_.begin(), counts_.end());
}

} // namespace segscope
