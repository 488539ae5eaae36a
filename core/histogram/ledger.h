#pragma once

#include <array>
#include <cstdint>

namespace segscope {

/// Why a row is in no bin. The first reason that applies is the row's only one.
/// resources/shaders/locate.glsl repeats this order.
enum class Skip : std::uint8_t { NotFinite, BelowX, AboveX, BelowY, AboveY, BadId };
inline constexpr std::size_t skipCount = 6;

[[nodiscard]] constexpr bool isOutside(Skip reason) {
    return reason != Skip::NotFinite && reason != Skip::BadId;
}

/// Where every input row went: input = binned + skipped + noValue + badCell + badRow + unaccounted.
struct Ledger {
    std::int64_t input = 0;
    std::int64_t binned = 0;
    std::array<std::int64_t, skipCount> skipped{};
    std::int64_t noValue = 0; ///< ids past the end of their data, in an audit
    std::int64_t badCell = 0; ///< rows of text that reached no engine, since a chosen cell is not a number
    std::int64_t badRow = 0;  ///< likewise, since they have the wrong number of cells

    [[nodiscard]] std::int64_t& operator[](Skip reason) { return skipped[static_cast<std::size_t>(reason)]; }
    [[nodiscard]] std::int64_t operator[](Skip reason) const {
        return skipped[static_cast<std::size_t>(reason)];
    }

    [[nodiscard]] std::int64_t outside() const;

    /// What a faulty kernel lost; negative where it invented.
    [[nodiscard]] std::int64_t unaccounted() const;

    bool operator==(const Ledger&) const = default;
};

} // namespace segscope
