#pragma once

#include "core/probe/spec.h"
#include "core/probe/trace.h"
#include "core/probe/trial.h"

namespace segscope::probe {

/// Why a sweep failed.
struct Failure {
    Miss shown; ///< large enough for its cause to show
    Miss smallest;
    bool varies = false; ///< the same input gave different outputs
    bool fatal = false;  ///< the kernel cannot be called again
    std::vector<Finding> findings{};
    std::optional<RowTrace> trace{};  ///< of the input that is shown
    std::vector<std::string> hints{}; ///< on a limit that the kernel may have by design
};

struct SweepResult {
    std::string name;
    std::size_t inputs = 0;
    std::optional<Failure> failure{};
    double seconds = 0;
};

struct ProbeOptions {
    double explainSeconds = 5; ///< for each of shrinking and tracing a failure
    /// Gets each sweep as it ends, and tells whether to go on.
    std::function<bool(const SweepResult&)> report;
};

/// Runs every sweep for each type and reduction of the spec, until the kernel fails for good. Throws
/// InputError.
void probe(const Kernel& kernel, const Spec& spec, const ProbeOptions& options);

} // namespace segscope::probe
