#pragma once

#include "core/support/progress.h"
#include "core/support/stopwatch.h"

#include <string_view>

namespace segscope {

/// What a run is doing. `stage` is a fixed phrase for the user.
using StageProgress = std::function<void(std::string_view stage, std::uint64_t done, std::uint64_t total)>;

struct Result;

/// Gets what there is of a result so far: part or all of the CPU's side.
using Preview = std::function<void(Result)>;

[[nodiscard]] inline Progress during(const StageProgress& progress, std::string_view stage) {
    return progress ? Progress(std::bind_front(progress, stage)) : ignoreProgress;
}

} // namespace segscope
