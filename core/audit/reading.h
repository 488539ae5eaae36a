#pragma once

#include "core/scatter/arguments.h"

namespace segscope {

/// What the arrays' shapes say of a scatter whose axis is not named.
struct Reading {
    std::optional<std::int64_t> dim{};
    std::optional<std::uint64_t> rivalDim{}; ///< another axis that they would allow
};

/// Throws InputError, naming the parameter that would fit, where they can only be of another form of scatter.
[[nodiscard]] Reading readingOf(const Array& observed, const Array& ids, const ops::Arguments& arguments);

} // namespace segscope
