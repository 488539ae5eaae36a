#pragma once

#include "core/scatter/operators.h"
#include "core/support/error.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace segscope::test {

/// The same unsorted reduction or scatter, with its ids or indices and their slices of data in another order.
[[nodiscard]] inline ops::Arguments shuffled(ops::Arguments arguments, std::uint64_t seed) {
    std::vector<std::size_t> order(arguments.ids ? arguments.ids->values.count : 0);
    if (arguments.indices) {
        order.resize(arguments.indices->shape.front());
    }
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, std::mt19937_64(seed));
    for (std::optional<Array>* array : {&arguments.data, &arguments.ids, &arguments.indices}) {
        if (!array->has_value() || order.empty()) {
            continue;
        }
        const Values values = (*array)->values;
        const std::size_t width = values.count / order.size();
        ArrayBuilder builder(values.type, (*array)->shape);
        for (std::size_t i = 0; i < values.count; ++i) {
            builder.set(i, values[order[i / width] * width + i % width]);
        }
        *array = std::move(builder).finish();
    }
    return arguments;
}

/// The outcome, or nothing where the engine refuses an integer overflow.
[[nodiscard]] std::optional<Answer> unlessRefused(const auto& run) {
    try {
        return run();
    } catch (const InputError&) {
        return std::nullopt;
    }
}

} // namespace segscope::test
