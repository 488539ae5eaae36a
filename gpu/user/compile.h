#pragma once

#include "gpu/device.h"
#include "gpu/user/interface.h"

#include <rhi/qshader.h>

namespace segscope::gpu {

struct CompiledKernel {
    QShader shader;
    Interface interface;
};

/// Throws InputError with the file and line of a compile error, or with what the interface lacks.
[[nodiscard]] CompiledKernel compileKernel(const QString& path, const DeviceInfo& device);

} // namespace segscope::gpu
