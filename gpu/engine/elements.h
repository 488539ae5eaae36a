#pragma once

#include "core/data/array.h"
#include "gpu/device/frame.h"

/// Array elements on the device, where each has one word, or two if it has 64 bits.
namespace segscope::gpu {

[[nodiscard]] constexpr std::size_t deviceBytes(ElementType type) {
    return std::max(formatOf(type).bytes(), sizeof(std::uint32_t));
}

[[nodiscard]] Format shaderFormat(ElementType type);

/// Shaders load four float64 values at once.
[[nodiscard]] constexpr std::size_t wholeQuads(std::size_t bytes) {
    return std::max<std::size_t>((bytes + 31) / 32 * 32, 32);
}

/// `type` is their own, or a float32 or float64 that holds them exactly.
void fillWithValues(Upload& upload, const Values& values, ElementType type);
void uploadValues(Frame& frame, const Buffer& buffer, const Values& values,
                  std::optional<ElementType> type = {});

/// One buffer's part of an array that is read at random.
struct TableTile {
    Buffer elements;
    std::uint32_t first;
    std::uint32_t count;
};

[[nodiscard]] std::vector<TableTile> uploadTable(Device& device, const Limits& limits, const Values& values);

} // namespace segscope::gpu
