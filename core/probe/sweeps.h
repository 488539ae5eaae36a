#pragma once

#include "core/probe/recipe.h"

namespace segscope::probe {

/// Inputs that share a trait on which kernels go wrong.
struct Sweep {
    std::string_view name;
    std::vector<Recipe> recipes;
};

/// Those that apply, within the limits of the spec. The ones whose failures are easiest to read come first.
[[nodiscard]] std::vector<Sweep> sweepsFor(const Spec& spec, const ValueType& type);

} // namespace segscope::probe
