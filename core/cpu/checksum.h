#pragma once

#include <cstdint>
#include <span>

namespace segscope::cpu {

/// Copies whole 32-bit words, and gives their share of the checksum of a buffer in which they start at byte
/// `offset`. resources/shaders/checksum.comp makes the same sum.
[[nodiscard]] std::uint32_t copyWithChecksum(const std::byte* from, std::span<std::byte> to,
                                             std::size_t offset);

} // namespace segscope::cpu
