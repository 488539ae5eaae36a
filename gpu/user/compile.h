#pragma once

#include "gpu/device/discovery.h"
#include "gpu/user/reflection.h"

#include <rhi/qshader.h>

namespace segscope::gpu {

struct CompiledKernel {
    UserKernel source;
    QShader code; ///< as SPIR-V, and as GLSL where it translates
    Reflection reflection;
    ShaderNeeds needs;

    [[nodiscard]] Shader shader() const { return {.name = "that you gave", .compiled = &code}; }
};

/// Throws InputError with the file and line of a compile error, or with what the interface lacks. `guard` is
/// as in `rewrite`.
[[nodiscard]] CompiledKernel compileKernel(const UserKernel& kernel, std::uint32_t guard);

/// The best device of the choice that can run it. Throws UnsupportedShader where there is none, or InputError
/// where a workgroup that is too large is why.
[[nodiscard]] std::unique_ptr<Device> deviceFor(const CompiledKernel& kernel, const DeviceChoice& choice);

} // namespace segscope::gpu
