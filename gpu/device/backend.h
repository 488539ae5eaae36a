#pragma once

#include "gpu/drivers/driver.h"

#include <span>
#include <string_view>

namespace segscope::gpu {

/// A graphics API that QRhi can compute with. QRhi's Null backend, which runs nothing, is not one.
struct Backend {
    std::string_view name;  ///< on the command line and in the report
    std::string_view title; ///< for people
    /// Throws GpuError, saying what is missing.
    std::unique_ptr<Driver> (*load)();
    bool built; ///< false where `load` can never succeed on this platform
};

/// In order of preference.
[[nodiscard]] std::span<const Backend> backends();

/// Looks a name up in any letter case. Null for "auto"; throws InputError for an unknown name.
[[nodiscard]] const Backend* findBackend(std::string_view name);

} // namespace segscope::gpu
