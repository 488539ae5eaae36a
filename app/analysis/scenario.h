#pragma once

#include "app/analysis/request.h"

namespace segscope {

/// A source, grid and kernel that dependably show one fault.
struct Scenario {
    std::string_view name;
    std::string_view summary;
    Request (*request)();
};

[[nodiscard]] std::span<const Scenario> scenarios();

/// In any letter case. Throws InputError, listing the scenarios there are.
[[nodiscard]] const Scenario& findScenario(std::string_view name);

} // namespace segscope
