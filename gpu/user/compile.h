#pragma once

#include "gpu/device.h"
#include "gpu/user/interface.h"

#include <rhi/qshader.h>

namespace segscope::gpu {

struct CompiledKernel {
    QString path;
    QShader code; ///< as SPIR-V, and as GLSL where it translates
    Interface interface;
    ShaderNeeds needs;

    [[nodiscard]] Shader shader() const { return {.name = "that you gave", .compiled = &code}; }
};

/// Throws InputError with the file and line of a compile error, or with what the interface lacks.
[[nodiscard]] CompiledKernel compileKernel(const QString& path);

/// Has the device's own compiler build it. Throws UnsupportedShader where that refuses, and InputError for a
/// workgroup past the device's limit.
void buildKernel(const CompiledKernel& kernel, Device& device);

} // namespace segscope::gpu
