#pragma once

#include "app/run/analyzer.h"
#include "app/self_test/program_kernel.h"
#include "core/probe/probe.h"

namespace segscope {

struct Check {
    std::string name;
    std::string failure{}; ///< empty where it passed
    std::string note{};
    std::vector<Finding> findings{};
    std::size_t inputs = 0;                 ///< that a sweep tried
    std::optional<probe::Failure> probed{}; ///< where a sweep failed
    double seconds = 0;
};

using CheckSink = std::function<void(const Check&)>;

/// Times an attempt, which fills its check in, and reports it. A GPU error fails the check.
void runCheck(std::string_view name, const std::function<void(Check&)>& attempt, const CheckSink& report);

/// Checks one device with `kernel`, and reports each check as it ends.
void runSelfTest(Analyzer& analyzer, const gpu::DeviceChoice& device, const gpu::Kernel& kernel,
                 const CheckSink& report);

/// Probes the user's shader, with the types that it declares. Throws InputError where it does not compile or
/// fit, and UnsupportedShader where the device cannot run it.
void runSelfTest(const gpu::DeviceChoice& device, const gpu::UserKernel& kernel, probe::Spec spec,
                 const CheckSink& report);

/// Probes the user's program. Throws InputError where it cannot be started.
void runSelfTest(const ProgramKernel& program, probe::Spec spec, const CheckSink& report);

} // namespace segscope
