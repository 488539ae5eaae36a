#pragma once

#include "core/data/source.h"
#include "core/histogram/binning.h"

#include <string>

namespace segscope::test {

struct KnownAnswer {
    std::string name;
    Source source;
    Binning binning;
    std::vector<std::int64_t> counts;
};

/// Small inputs that histogram and scatter libraries have got wrong, with the right counts.
[[nodiscard]] std::vector<KnownAnswer> knownAnswers();

} // namespace segscope::test
