#pragma once

#include "app/analysis/compared.h"
#include "app/analysis/request.h"
#include "core/moments.h"

namespace segscope {

/// What one engine found.
struct Side {
    Histogram histogram;
    std::optional<Moments> fit;
    double seconds = 0;
};

/// The answer to a request.
struct Result : Compared<Side> {
    Result(Request asked, Binning rule) : request(std::move(asked)), binning(std::move(rule)) {}

    Request request;
    Binning binning;
    std::optional<io::FileLayout> file;
};

} // namespace segscope
