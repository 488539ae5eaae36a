#pragma once

#include "app/run/compared.h"
#include "app/run/request.h"
#include "core/scatter/bad_indices.h"
#include "core/scatter/operators.h"

namespace segscope {

/// An operator to run, on arrays that are already open.
struct OpRequest {
    const ops::Operator* op = nullptr;
    ops::Operation operation;
    ops::BadIndices badIndices = ops::BadIndices::Default;
    Engines engines = Engines::Both;
    gpu::DeviceChoice device{};
    gpu::Limits limits{};
    io::Watchlist watched{}; ///< the files that the arrays lie in
};

struct OpSide {
    ops::Outcome outcome;
    double seconds = 0;
};

struct OpResult : Compared<OpSide> {
    explicit OpResult(OpRequest asked) : request(std::move(asked)) {}

    OpRequest request;
};

} // namespace segscope
