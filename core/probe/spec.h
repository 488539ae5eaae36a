#pragma once

#include "core/probe/case.h"

namespace segscope::probe {

/// From the least to the most, with both.
struct Counts {
    std::uint64_t least = 0;
    std::uint64_t most = 0;

    [[nodiscard]] std::uint64_t clamp(std::uint64_t count) const { return std::clamp(count, least, most); }
    bool operator==(const Counts&) const = default;
};

/// Of the values in an input, and of the bins in an output.
inline constexpr std::uint64_t maxValues = std::uint64_t{1} << 25U;

/// A vector, and rows on each side of the usual vector, warp and tile sizes.
[[nodiscard]] std::vector<Features> usualFeatures();

/// What a kernel claims to handle.
struct Spec {
    std::vector<ValueType> types{ValueType{}};
    std::vector<Reduce> reductions{Reduce::Sum};
    std::vector<Features> features = usualFeatures();
    NumberType idType = numberTypeOf(ElementType::Int64);
    Counts rows{.least = 0, .most = 1'200'000};
    Counts segments{.least = 1, .most = 100'000};
    bool sortedIds = false;
    bool dropsBadIds = false;
    bool strided = false;
    bool initial = false; ///< it is given an output to start from
    bool excludesInitial = false;
    std::optional<double> empty{}; ///< what an empty bin holds; by default 0 in a sum, or any usual value
    std::uint64_t seed = 0;

    /// Nobody asked for those widths, so one may be left out where the least rows or segments are many.
    [[nodiscard]] bool hasUsualFeatures() const { return features == usualFeatures(); }
};

/// Throws InputError where no input fits it.
void validate(const Spec& spec);

} // namespace segscope::probe
