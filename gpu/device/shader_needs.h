#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

namespace segscope::gpu {

/// What a shader needs beyond the features of every compute-capable device.
struct ShaderNeeds {
    /// Maps each feature's Vulkan name to a description in plain words.
    std::map<std::string, std::string> features;
    std::uint64_t sharedBytes = 0;
    int vulkanMinor = 1; ///< of the first version of Vulkan that takes its version of SPIR-V

    /// "float atomics (shaderBufferFloat32AtomicAdd), ...".
    [[nodiscard]] std::string listFeatures() const;
};

/// Reads the needs from a valid SPIR-V module. An unknown capability becomes a feature that no device has.
[[nodiscard]] ShaderNeeds needsOf(std::span<const std::uint32_t> spirv);

} // namespace segscope::gpu
