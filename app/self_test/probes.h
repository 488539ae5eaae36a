#pragma once

#include "app/run/request.h"

namespace segscope {

/// Inputs on which histogram kernels are known to go wrong.
struct Probe {
    std::string_view name;
    std::vector<Request> (*requests)();
};

[[nodiscard]] std::span<const Probe> probes();

} // namespace segscope
