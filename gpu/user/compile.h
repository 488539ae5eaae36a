#pragma once

#include "gpu/device/discovery.h"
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

/// The best device of the choice that can run it. Throws UnsupportedShader where there is none, or InputError
/// where a workgroup that is too large is why.
[[nodiscard]] std::unique_ptr<Device> deviceFor(const CompiledKernel& kernel, const DeviceChoice& choice);

} // namespace segscope::gpu
