#pragma once

#include "core/analysis/comparison.h"
#include "core/diagnosis/finding.h"
#include "gpu/device/device.h"

#include <stdexcept>

namespace segscope {

enum class Verdict : std::uint8_t { Match, Mismatch, Unchecked };

/// What two engines made of one job. A side that did not run is absent.
template <class Side>
struct Compared {
    std::optional<Side> reference; ///< the CPU's
    std::optional<Side> observed;  ///< the GPU's, or in an audit another program's
    std::optional<gpu::DeviceInfo> device;
    std::optional<Difference> difference;
    Diagnosis diagnosis;    ///< of a mismatch
    std::string gpuFailure; ///< why a GPU side that was asked for is absent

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

    [[nodiscard]] const char* observedName() const { return device ? "GPU" : "Observed"; }

    /// Calls `use(name, side)` for those that ran.
    void forEachSide(const auto& use) const {
        if (reference) {
            use("CPU", *reference);
        }
        if (observed) {
            use(observedName(), *observed);
        }
    }
};

} // namespace segscope
