#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

namespace segscope::gpu {

/// What a shader asks of a device, beyond what every device that computes has.
struct ShaderNeeds {
    /// Plain words for each feature, by Vulkan's name for it.
    std::map<std::string, std::string> features;
    std::uint64_t sharedBytes = 0;
    bool readsLength = false; ///< of a buffer

    /// "float atomics (shaderBufferFloat32AtomicAdd), ...".
    [[nodiscard]] std::string listFeatures() const;
};

/// Reads them off a valid SPIR-V module. A capability that is unknown here becomes a feature that no device
/// has.
[[nodiscard]] ShaderNeeds needsOf(std::span<const std::uint32_t> spirv);

} // namespace segscope::gpu
