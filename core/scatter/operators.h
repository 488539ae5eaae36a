#pragma once

#include "core/scatter/arguments.h"

namespace segscope::ops {

/// One of TensorFlow's segment and scatter operators, or the general `scatter`.
struct Operator {
    std::string_view name;
    std::string_view takes; ///< its parameters; one in brackets may be left out
    Operation (*planner)(const Arguments& arguments, Reduce reduce);
    Reduce reduce = Reduce::Sum;

    /// Checks whatever is wrong on every engine, and allocates nothing large. Throws InputError.
    [[nodiscard]] Operation plan(const Arguments& arguments) const;

    [[nodiscard]] bool accepts(std::string_view parameter) const {
        return takes.find(parameter) != std::string_view::npos;
    }
};

[[nodiscard]] std::span<const Operator> operators();

/// In any letter case. Throws InputError, listing the operators there are.
[[nodiscard]] const Operator& findOperator(std::string_view name);

} // namespace segscope::ops
