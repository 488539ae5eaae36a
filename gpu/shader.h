#pragma once

#include <cstdint>
#include <string_view>

class QShader;

/// The shaders in resources/shaders, and the host's side of their uniform blocks.
namespace segscope::gpu {

inline constexpr std::uint32_t groupSize = 256;
inline constexpr int spanBinding = 6;
inline constexpr int parametersBinding = 7;

struct Shader {
    std::string_view name;
    std::uint32_t turns = 1; ///< items that each invocation takes; the shader has the same number
};

namespace shaders {
inline constexpr Shader accumulate{.name = "accumulate"};
inline constexpr Shader checksum{.name = "checksum", .turns = 32};
inline constexpr Shader clear{.name = "clear", .turns = 16};
inline constexpr Shader generate{.name = "generate"};
inline constexpr Shader locateFloat32{.name = "locate_float32", .turns = 8};
inline constexpr Shader locateFloat64{.name = "locate_float64", .turns = 8};
inline constexpr Shader locateLattice{.name = "locate_lattice", .turns = 8};
} // namespace shaders

/// What the build compiled: SPIR-V, GLSL, HLSL and MSL. Throws GpuError.
[[nodiscard]] QShader loadShader(Shader shader);

struct GenerateParameters {
    std::uint64_t seed = 0;
    std::uint64_t firstCounter = 0;
    std::uint32_t lead = 0;
    std::uint32_t rows = 0;
    std::uint32_t sharedFactor = 0;
    std::uint32_t ownFactor = 0;
    std::uint32_t negative = 0;
};

struct alignas(16) Window {
    float origin = 0;
    float scale = 0;
    float offset = 0;
    std::uint32_t base = 0;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t total = 0;
};

struct LocateParameters {
    Window x;
    Window y;
};

struct AccumulateParameters {
    std::uint32_t firstBin = 0;
    std::uint32_t bins = 0;
    std::uint32_t hasData = 0;
};

} // namespace segscope::gpu
