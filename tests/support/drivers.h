#pragma once

#include "gpu/drivers/environment.h"

namespace segscope::test {

/// For every test that opens a GPU itself: a missing barrier or a wrong call then fails it.
inline void useValidatedDrivers() {
    gpu::addSoftwareDrivers();
    gpu::turnOnValidation();
}

} // namespace segscope::test
