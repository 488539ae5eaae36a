#pragma once

#include "gpu/user/interface.h"
#include "gpu/user/spirv_module.h"

namespace segscope::gpu {

struct SpirvSource {
    SpirvWords words;    ///< valid, with every specialisation constant fixed
    Assignments defines; ///< those that were neither macros nor such constants
};

/// Compiles GLSL, or reads SPIR-V. Throws InputError, with the file and line of a compile error.
[[nodiscard]] SpirvSource spirvOf(const UserKernel& kernel);

/// Throws InputError, with the shader's name before the cause.
[[noreturn]] void refuseShader(const UserKernel& kernel, std::string_view cause);

/// The number that a scalar type holds, where a Boolean is a uint32.
[[nodiscard]] std::optional<NumberType> numberTypeOf(const Instruction& type);

/// The bytes of a defined value. Throws InputError where it is no number of the type.
[[nodiscard]] std::string bytesOfDefine(const UserKernel& kernel, const Assignments::value_type& define,
                                        const NumberType& type);

} // namespace segscope::gpu
