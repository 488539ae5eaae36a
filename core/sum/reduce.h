#pragma once

#include "core/segscope.h"

#include <array>
#include <cstdint>
#include <string_view>

namespace segscope {

struct ReduceName {
    std::string_view name;
    Reduce reduce;
};

/// In the order of `Reduce`.
inline constexpr std::array reduceNames{
    ReduceName{.name = "count", .reduce = Reduce::Count}, ReduceName{.name = "sum", .reduce = Reduce::Sum},
    ReduceName{.name = "mean", .reduce = Reduce::Mean},   ReduceName{.name = "min", .reduce = Reduce::Min},
    ReduceName{.name = "max", .reduce = Reduce::Max},
};

[[nodiscard]] constexpr std::string_view nameOf(Reduce reduce) {
    return reduceNames[static_cast<std::size_t>(reduce)].name;
}

} // namespace segscope
