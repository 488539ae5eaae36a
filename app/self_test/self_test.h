#pragma once

#include "app/run/analyzer.h"
#include "core/probe/small_case.h"

namespace segscope {

struct Check {
    std::string name;
    std::string failure{}; ///< empty where it passed
    std::string note{};
    std::vector<Finding> findings{};
    std::optional<SmallCase> smallest{}; ///< that fails likewise
    double seconds = 0;
};

using CheckSink = std::function<void(const Check&)>;

/// Times an attempt, which fills its check in, and reports it. A GPU error fails the check.
void runCheck(std::string_view name, const std::function<void(Check&)>& attempt, const CheckSink& report);

/// Checks one device with `kernel`, and reports each check as it ends.
void runSelfTest(Analyzer& analyzer, const gpu::DeviceChoice& device, const gpu::Kernel& kernel,
                 const CheckSink& report);

/// Probes the user's shader. Throws InputError where it does not compile, and UnsupportedShader where the
/// device cannot run it.
void runSelfTest(const gpu::DeviceChoice& device, const gpu::UserKernel& kernel, const CheckSink& report);

} // namespace segscope
