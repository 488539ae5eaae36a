#pragma once

#include "core/scatter/operation.h"

namespace segscope::ops {

/// What an operator, or an audit of a scatter, is given.
struct Arguments {
    std::optional<Array> data{};
    std::optional<Array> ids{};
    std::optional<Array> indices{};
    std::optional<Array> edges{};
    std::optional<std::uint64_t> segments{};
    std::optional<Dimensions> shape{};
    BadIndices badIndices = BadIndices::Ignore;

    std::optional<Array> offsets{};
    std::optional<Array> initial{};
    std::optional<Array> factor{};
    std::optional<Reduce> reduce{};
    ScatterRules rules{};
    std::optional<double> empty{};
    bool complex = false; ///< the data and the output have their real and imaginary parts along a last axis

    /// Whether it asks for more than TensorFlow's operators do.
    [[nodiscard]] bool needsLowering() const {
        return offsets || initial || factor || reduce || rules != ScatterRules{} || empty || complex;
    }
};

} // namespace segscope::ops
