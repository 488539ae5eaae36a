#pragma once

#include "app/run/request.h"

namespace segscope {

/// What a fault does to the rows, which groups the gallery.
enum class Harm : std::uint8_t { NeverRead, AddedWrongly, Misplaced };

/// A source and grid on which a faulty kernel dependably shows its fault.
struct Scenario {
    std::string_view name;
    Harm harm;
    std::string_view summary;
    Request (*setting)();
    std::string_view kernel = name;

    [[nodiscard]] Request request() const;
};

[[nodiscard]] std::span<const Scenario> scenarios();

/// In any letter case. Throws InputError, listing the scenarios there are.
[[nodiscard]] const Scenario& findScenario(std::string_view name);

} // namespace segscope
