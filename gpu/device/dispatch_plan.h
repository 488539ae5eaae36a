#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace segscope::gpu {

/// The ways to add rows up exactly. All give the same bits.
enum class Variant : std::uint8_t {
    Staged,   ///< one shader writes ids, and another adds them; the fallback for the others
    Direct,   ///< one shader loads or generates rows, finds their bins, and adds to the grid
    Shared,   ///< as Direct, but through cells in each workgroup's shared memory
    Packed,   ///< as Direct, but the busiest part of the grid is counted in bytes of shared memory
    Atomic64, ///< as Direct, but sums are added 64 bits at a time
};

inline constexpr std::array<std::string_view, 5> variantNames{"staged", "direct", "shared", "packed",
                                                              "atomic64"};

[[nodiscard]] constexpr std::string_view nameOf(Variant variant) {
    return variantNames[static_cast<std::size_t>(variant)];
}

/// How much a device is given at once, and how. No choice here changes a result.
struct Limits {
    std::uint32_t groups = 65'535;                   ///< workgroups in a dispatch
    std::size_t bufferBytes = std::size_t{1} << 27U; ///< in a storage buffer
    std::size_t batchRows = std::size_t{1} << 20U;   ///< rows that pass through the host at once
    std::size_t dispatchRows = std::size_t{1}
                               << 24U; ///< on hardware, in a dispatch over generated or kept points
    std::size_t cellBytes = std::size_t{1} << 29U; ///< of accumulators in one pass over the input
    std::size_t keptBytes = 0;                     ///< of rows that stay on the device for the next run
    std::uint32_t mostRowsInWord = ~0U; ///< past so many rows in a run, counts carry into a second word
    std::optional<Variant> variant{};   ///< by default, or where it cannot do the work, the fastest
};

/// Items [first, end), as resources/shaders/dispatch.glsl reads them.
struct Items {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
};

/// The items that each invocation of a fused shader takes. There are few enough that the workgroups fill a
/// large GPU, and no fewer, since each group clears and empties its shared memory.
[[nodiscard]] std::uint32_t turnsFor(std::uint32_t items, Variant variant, bool software);

struct Dispatch {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    std::uint32_t groups = 0;

    bool operator==(const Dispatch&) const = default;
};

using DispatchPlan = std::vector<Dispatch>;

/// Covers items [0, items) once. OpenGL skips a dispatch of too many groups, and QRhi reports success.
[[nodiscard]] DispatchPlan planDispatches(std::uint32_t items, std::uint32_t itemsPerGroup,
                                          std::uint32_t maxGroups);

} // namespace segscope::gpu
