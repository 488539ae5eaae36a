#pragma once

#include "app/figure/figure.h"

namespace segscope {

/// The CPU's, the GPU's and their difference, less those that did not run.
[[nodiscard]] std::vector<Pane> panesOfEngines(const RunResult& result, const Colouring& colouring);
/// The first data set's, the second's and their difference.
[[nodiscard]] std::vector<Pane> panesOfSets(const RunResult& result, const Colouring& colouring);

} // namespace segscope
