#pragma once

#include "gpu/device/dispatch_plan.h"
#include <array>
#include <cstdint>
#include <string>

class QShader;

/// The shaders in resources/shaders, and the host's side of their uniform blocks.
namespace segscope::gpu {

inline constexpr std::uint32_t groupSize = 256;
inline constexpr int spanBinding = 6;
inline constexpr int parametersBinding = 7;

struct Shader {
    std::string_view name;
    std::uint32_t turns = 1;           ///< items that each invocation takes; the shader has the same number
    std::string_view variant{};        ///< the type of coordinate, for a shader that is built for each
    const QShader* compiled = nullptr; ///< for a user's shader, which the build did not make

    [[nodiscard]] std::string key() const {
        return std::string(name) + (variant.empty() ? "" : "_") + std::string(variant);
    }
};

namespace shaders {
inline constexpr Shader accumulate{.name = "accumulate"};
inline constexpr Shader checksum{.name = "checksum", .turns = 32};
inline constexpr Shader clear{.name = "clear", .turns = 16};
inline constexpr Shader gather{.name = "gather", .turns = 8};
inline constexpr Shader generate{.name = "generate", .turns = 8};
inline constexpr Shader locateFloat32{.name = "locate", .turns = 8, .variant = "float32"};
inline constexpr Shader locateFloat64{.name = "locate", .turns = 8, .variant = "float64"};
inline constexpr Shader locateLattice{.name = "locate", .turns = 8, .variant = "lattice"};
inline constexpr Shader mark{.name = "mark"};
inline constexpr Shader refineExtreme{.name = "refine_extreme"};
inline constexpr Shader resolve{.name = "resolve", .turns = 8};
inline constexpr Shader search{.name = "search", .turns = 4};

/// `input` is a type of coordinate, or "ids". The shader takes its turns from its parameters.
[[nodiscard]] constexpr Shader fused(Variant variant, bool values, std::string_view input,
                                     std::uint32_t turns = 1) {
    using Names = std::array<std::string_view, variantNames.size()>;
    constexpr Names counting{"", "fused_direct", "fused_shared", "fused_packed", ""};
    constexpr Names adding{"", "fused_direct_values", "fused_shared_values", "", "fused_atomic64_values"};
    return {.name = (values ? adding : counting)[static_cast<std::size_t>(variant)],
            .turns = turns,
            .variant = input};
}
} // namespace shaders

/// What the build compiled: SPIR-V, GLSL, HLSL and MSL. Throws GpuError.
[[nodiscard]] QShader loadShader(Shader shader);

struct GenerateParameters {
    std::array<std::uint64_t, 2> counter{};
    std::array<std::uint32_t, 4> factors{};
    std::uint32_t lead = 0;
    std::uint32_t rows = 0;
};

struct alignas(16) Window {
    float origin = 0;
    float scale = 0;
    float offset = 0;
    std::uint32_t base = 0;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t total = 0;
    std::uint32_t equalBins = 0;
};

struct alignas(16) Format {
    std::uint32_t bits = 0;
    std::uint32_t exponentBits = 0;
};

struct LocateParameters {
    Window x;
    Window y;
    Format weights; ///< 0 bits if there are no weights
};

struct FusedParameters {
    Window x{};
    Window y{};
    Format format{};
    std::array<std::uint64_t, 2> counter{};
    std::array<std::uint32_t, 4> factors{};
    std::uint32_t lead = 0;
    std::uint32_t rows = 0;
    std::uint32_t turns = 0;
    std::uint32_t bins = 0;
    std::uint32_t cellWords = 0;
    std::uint32_t sumWords = 0;
    std::int32_t lowExponent = 0;
    std::uint32_t extra = 0;
    std::uint32_t countsWrap = 0;
    std::uint32_t refines = 0;
    std::uint32_t segments = 0;
    std::uint32_t width = 1;
    std::uint32_t indexWords = 0;
    std::uint32_t dropNegative = 0;
    std::uint32_t indexForEachItem = 0;
    std::uint32_t skipsNotFinite = 0;
    std::uint32_t firstIndex = 0;
};

struct AccumulateParameters {
    Format format;
    std::uint32_t firstCell = 0;
    std::uint32_t cells = 0;
    std::uint32_t cellWords = 0;
    std::uint32_t sumWords = 0;
    std::int32_t lowExponent = 0;
    std::uint32_t extra = 0;
    std::uint32_t hasData = 0;
};

struct ResolveParameters {
    Format skipped; ///< the values' format if non-finite ones are skipped; otherwise 0 bits
    std::uint32_t firstColumn = 0;
    std::uint32_t width = 0;
    std::uint32_t depth = 0;
    std::uint32_t indexWords = 0;
    std::uint32_t dropNegative = 0;
    std::uint32_t indexForEachItem = 0;
    std::uint32_t layoutRows = 0;
};

struct GatherParameters {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t elementWords = 0;
};

struct SearchParameters {
    Format valueFormat;
    Format edgeFormat;
    std::uint32_t firstValue = 0;
    std::uint32_t valuesPerRow = 0;
    std::uint32_t edgesPerRow = 0;
    std::uint32_t firstEdge = 0;
    std::uint32_t edgeCount = 0;
};

} // namespace segscope::gpu
