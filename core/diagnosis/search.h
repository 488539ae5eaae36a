#pragma once

#include "core/diagnosis/evidence.h"
#include "core/diagnosis/model.h"

namespace segscope::diagnosis {

struct Conclusion {
    std::vector<Finding> findings; ///< none where the correct kernel fits
    std::optional<Model> exact;    ///< the first account's model, if that is exact
};

/// Looks for the fewest faults whose replay gives the observed bins.
[[nodiscard]] Conclusion search(const Evidence& evidence, const Progress& progress);

} // namespace segscope::diagnosis
