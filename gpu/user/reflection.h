#pragma once

#include "gpu/user/spirv_source.h"

namespace segscope::gpu {

/// A block of uniforms or of push constants.
struct ParameterBlock {
    struct Slot {
        std::size_t offset;
        NumberType type;
        Size size;
        bool unnamed;
    };

    std::uint32_t variable = 0;
    std::string constants{}; ///< the whole block, with the members that were defined
    std::vector<Slot> slots{};

    [[nodiscard]] std::string bytesFor(const Sizes& sizes) const;
};

struct Reflection {
    std::string entryPoint;
    Interface interface{};
    std::array<std::uint32_t, 3> buffers{}; ///< the variable in each `Role`, or 0
    std::vector<ParameterBlock> blocks{};
};

/// Finds what each of a shader's declarations is for. `defines` must all name members of blocks. Throws
/// InputError where the interface does not fit, with the option that would make it.
[[nodiscard]] Reflection reflect(const SpirvModule& module, const UserKernel& kernel, Assignments defines);

/// The part of `reflect` that deals with the blocks, which are given by their variables.
[[nodiscard]] std::vector<ParameterBlock> parameterBlocks(const SpirvModule& module,
                                                          std::span<const std::uint32_t> variables,
                                                          const UserKernel& kernel, Assignments defines);

/// Whether a name has a match of the pattern, in any letter case.
[[nodiscard]] bool nameMatches(const std::string& name, std::string_view pattern);

} // namespace segscope::gpu
