#pragma once

#include "core/scatter/operation.h"

namespace segscope::ops {

/// What to do with an index that is out of range. The default is TensorFlow's: an error on the CPU, and
/// ignored on the GPU.
enum class BadIndices : std::uint8_t { Default, Error, Ignore };

struct BadIndicesName {
    std::string_view name;
    BadIndices policy;
};

inline constexpr std::array badIndicesNames{
    BadIndicesName{.name = "default", .policy = BadIndices::Default},
    BadIndicesName{.name = "error", .policy = BadIndices::Error},
    BadIndicesName{.name = "ignore", .policy = BadIndices::Ignore},
};

/// How many are bad, and the first with its position and the shape. There must be one.
[[nodiscard]] std::string describeBadIndices(const Operation& operation, const IndexTally& tally);

} // namespace segscope::ops
