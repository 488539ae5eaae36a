#pragma once

#include "core/data/source.h"
#include "core/histogram/binning.h"

namespace segscope::test {

struct Case {
    Source source;
    Binning binning;
};

/// An awkward input that depends only on the seed: any sample type and stride, ranges from denormal to huge
/// and down to a few ulps wide, and values on and beside edges, outside, and not finite. Some have weights.
[[nodiscard]] Case randomCase(std::uint64_t seed);

} // namespace segscope::test
