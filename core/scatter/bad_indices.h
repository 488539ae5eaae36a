#pragma once

#include "core/scatter/operation.h"

namespace segscope::ops {

struct BadIndicesName {
    std::string_view name;
    BadIndices policy;
};

/// In the order of `BadIndices`.
inline constexpr std::array badIndicesNames{
    BadIndicesName{.name = "default", .policy = BadIndices::Default},
    BadIndicesName{.name = "error", .policy = BadIndices::Error},
    BadIndicesName{.name = "ignore", .policy = BadIndices::Ignore},
};

/// How many are bad, and the first with its position and the shape. There must be one.
[[nodiscard]] std::string describeBadIndices(const Operation& operation, const IndexTally& tally);

} // namespace segscope::ops
