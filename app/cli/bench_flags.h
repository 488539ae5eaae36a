#pragma once

#include "app/cli/commands.h"

namespace segscope::cli {

/// The arguments that only `bench` has, as typed.
struct BenchFlags {
    Flag runs;
    std::vector<std::string> works;
};

/// `request` is what `flags` ask for. Throws InputError.
[[nodiscard]] BenchRequest benchFrom(const Request& request, const Flags& flags, const BenchFlags& own);

} // namespace segscope::cli
