#pragma once

#include "app/analysis/analyzer.h"

namespace segscope {

struct Check {
    std::string name;
    std::string failure; ///< empty where it passed
    double seconds = 0;
};

/// Checks one device with `kernel`, and reports each check as it ends. A GPU error fails its check.
void runSelfTest(Analyzer& analyzer, const gpu::DeviceChoice& device, const gpu::Kernel& kernel,
                 const std::function<void(const Check&)>& report);

} // namespace segscope
