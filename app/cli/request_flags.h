#pragma once

#include "app/analysis/request.h"

namespace segscope::cli {

/// The flags that make a request, as typed.
struct RequestFlags {
    using Flag = std::optional<std::string>;

    Flag file, x, y, weight, reduce, decimal, header;
    Flag samples, seed, mean, sigma, rho;
    Flag bins, range;
    Flag engine, backend, device, kernel, timeLimit, scenario;
    Flag observed, ids, data, segments;
    Flag rtol, atol;
    bool exact = false;
};

/// The scenario or the defaults, changed by the other flags. Throws InputError, also for flags
/// that cannot go together.
[[nodiscard]] Request requestFrom(const RequestFlags& flags);

} // namespace segscope::cli
