#pragma once

#include "app/run/request.h"

namespace segscope {

/// A source and grid on which the kernel of the same name dependably shows its fault.
struct Scenario {
    std::string_view name;
    std::string_view summary;
    Request (*setting)();

    [[nodiscard]] Request request() const;
};

[[nodiscard]] std::span<const Scenario> scenarios();

/// In any letter case. Throws InputError, listing the scenarios there are.
[[nodiscard]] const Scenario& findScenario(std::string_view name);

} // namespace segscope
