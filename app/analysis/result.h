#pragma once

#include "app/analysis/request.h"
#include "core/comparison.h"
#include "core/moments.h"

namespace segscope {

/// What one engine found.
struct Side {
    Histogram histogram;
    std::optional<Moments> fit;
    double seconds = 0;
};

enum class Verdict : std::uint8_t { Match, Mismatch, Unchecked };

/// The answer to a request. A side that did not run is absent.
struct Result {
    Request request;
    Binning binning;
    std::optional<io::FileLayout> file{};
    std::optional<Side> reference{}; ///< the CPU's
    std::optional<Side> observed{};  ///< the GPU's
    std::optional<gpu::DeviceInfo> device{};
    std::optional<Difference> difference{};
    std::string gpuFailure{}; ///< why a GPU side that was asked for is absent

    [[nodiscard]] Verdict verdict() const {
        if (!difference) {
            return Verdict::Unchecked;
        }
        return difference->any() ? Verdict::Mismatch : Verdict::Match;
    }

    /// The reference, or the GPU's side where it ran alone.
    [[nodiscard]] const Side& primary() const {
        const std::optional<Side>& side = reference ? reference : observed;
        if (!side) {
            throw std::logic_error("a result has no side");
        }
        return *side;
    }
};

} // namespace segscope
