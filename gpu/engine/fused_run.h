#pragma once

#include "core/data/source.h"
#include "core/sum/answer_builder.h"
#include "gpu/engine/feed.h"

namespace segscope::gpu {

/// What resources/shaders/fused.comp is to add up.
struct FusedWork {
    std::string_view input;        ///< as `shaders::fused` takes it
    std::vector<Variant> variants; ///< as `variantsFor` gives them
    std::size_t rows = 0;          ///< each has `parameters.width` values
    FusedParameters parameters;    ///< those that describe the input
    const Buffer* thresholds = nullptr;
    const GeneratedChunk* samples = nullptr; ///< where there are none, the columns are read
    Columns columns{};
};

/// The 32-bit words of a cell on the device. A bare count that cannot wrap takes one, which halves what is
/// cleared, cached and read back.
[[nodiscard]] std::uint32_t cellWordsFor(const CellPlan& plan, std::uint64_t rows, const Limits& limits);

/// Gives the builder every cell, and returns the ids that were dropped. A frame takes as many dispatches as
/// the device gets through in a few hundredths of a second.
[[nodiscard]] IndexTally runFused(Device& device, const FusedWork& work, const Limits& limits,
                                  const Progress& progress, AnswerBuilder& builder);

} // namespace segscope::gpu
