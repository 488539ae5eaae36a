#pragma once

#include "core/data/array.h"

namespace segscope {

/// How a program's output lies. segscope itself keeps a row of columns for each segment, or for each bin of
/// x.
struct OutputOrder {
    Dimensions shape{};      ///< the program's; empty where it is segscope's own
    std::uint64_t outer = 1; ///< the elements along the axes before that of the segments
    std::uint64_t segments = 1;
    bool complex = false;     ///< the last axis holds real and imaginary parts
    std::uint64_t border = 0; ///< flow bins on each side, which `shape` leaves out

    /// The program's indices for one of segscope's bins.
    [[nodiscard]] Dimensions placeOf(std::uint64_t bin) const {
        const std::uint64_t inner = elementCount(shape) / outer / segments;
        const std::uint64_t column = bin % (outer * inner);
        Dimensions place = segscope::placeOf(
            (column / inner * segments + bin / (outer * inner)) * inner + column % inner, shape);
        for (std::uint64_t& index : place) {
            index += border;
        }
        return place;
    }

    [[nodiscard]] Array toOwn(const Array& output) const { return swapLeadingAxes(output, outer, segments); }

    [[nodiscard]] Array fromOwn(const Array& own) const {
        Array output = swapLeadingAxes(own, segments, outer);
        output.shape = shape.empty() ? own.shape : shape;
        return output;
    }
};

} // namespace segscope
