#pragma once

#include "app/analysis/compared.h"
#include "app/analysis/request.h"
#include "core/ops/bad_indices.h"
#include "core/ops/operators.h"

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
