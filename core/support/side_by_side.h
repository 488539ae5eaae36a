#pragma once

#include "core/support/progress.h"

namespace segscope {

using ProgressingWork = std::function<void(const Progress&)>;

/// Does `here` on this thread while `there` has another. `progress` hears of the one that is behind, in the
/// units of `here`, and only on this thread. If it throws, both stop. A failure of `there` stops `here`, and
/// is thrown in preference; a failure of `here` is thrown once `there` has finished.
void runSideBySide(const Progress& progress, const ProgressingWork& here, const ProgressingWork& there);

} // namespace segscope
