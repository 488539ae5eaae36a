#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace segscope {

/// The input of a segment sum.
struct SmallCase {
    std::vector<std::int32_t> ids;
    std::vector<std::int32_t> values; ///< as many
    std::uint32_t segments = 1;
    std::string failure{}; ///< what went wrong with it

    [[nodiscard]] auto size() const { return std::pair(ids.size(), segments); }
};

/// Says what goes wrong with an input, or nothing.
using Trial = std::function<std::string(const SmallCase&)>;

/// A simpler input that still fails: fewer rows, then values of 1, small ids and few segments. It stops after
/// a few hundred trials, so one that is smaller yet may exist.
[[nodiscard]] SmallCase shrink(SmallCase failing, const Trial& trial);

/// "ids [3, 3], values [1, 1], 4 segments".
[[nodiscard]] std::string describe(const SmallCase& input);

} // namespace segscope
