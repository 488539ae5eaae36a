#pragma once

#include "app/cli/commands.h"

namespace segscope::cli {

/// The arguments of `op`, as typed.
struct OpFlags {
    using Flag = RunFlags::Flag;

    Flag name;
    Flag data, ids, indices, edges;
    Flag segments, shape, badIndices, quotes;
};

/// Opens the arrays and checks them. `common` gives the engines and the device. Throws InputError.
[[nodiscard]] OpCommand opCommandFrom(const OpFlags& flags, const Request& common,
                                      const Reporting& reporting);

} // namespace segscope::cli
