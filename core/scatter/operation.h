#pragma once

#include "core/data/array.h"
#include "core/histogram/ledger.h"
#include "core/sum/reduce.h"

#include <optional>
#include <variant>

namespace segscope::ops {

inline constexpr std::uint64_t maxResultElements = std::uint64_t{1} << 28U;

/// Of an array that is read at random: gathered data, or edges.
inline constexpr std::uint64_t maxTableElements = (std::uint64_t{1} << 31U) - 1;

/// Indices that each pick a slice of `width` elements from an array whose leading axes are `bounds`. Element
/// j of slice r is *item* r * width + j, and the map gives each item a position in that array.
struct IndexMap {
    std::string name; ///< "ids" or "indices", for messages
    Array indices;    ///< `bounds.size()` integers for each slice
    Dimensions bounds;
    std::uint64_t width = 1;
    bool dropNegative = false; ///< a negative index is then dropped, and is not bad

    [[nodiscard]] std::uint64_t slices() const { return indices.values.count / bounds.size(); }

    /// Empty slices take an item each, which leads nowhere, so that their indices are still checked.
    [[nodiscard]] std::uint64_t itemsPerSlice() const { return std::max<std::uint64_t>(width, 1); }
    [[nodiscard]] std::uint64_t items() const { return slices() * itemsPerSlice(); }
};

/// result[map(i)] takes data[i], or data[source(i)].
struct Scatter {
    IndexMap map;
    std::optional<IndexMap> source;
    Reduce reduce = Reduce::Sum;
};

/// result[i] = data[map(i)], or 0.
struct Gather {
    IndexMap map;
};

/// result[i] is the number of edges below data[i]. With several rows of edges, each has its row of data.
struct Search {
    Array edges;
    std::uint64_t edgesPerRow = 0;
    std::uint64_t valuesPerRow = 0;
};

/// An operator with its checked arguments, in the terms that the engines run.
struct Operation {
    Array data;
    Dimensions resultShape;
    std::variant<Scatter, Gather, Search> step;

    [[nodiscard]] ElementType resultType() const {
        return std::holds_alternative<Search>(step) ? ElementType::Int32 : data.values.type;
    }
};

/// The slices that an engine dropped.
struct IndexTally {
    std::int64_t negative = 0;
    std::int64_t bad = 0;
    std::uint64_t firstBad = ~std::uint64_t{0};

    void add(const IndexTally& other) {
        negative += other.negative;
        bad += other.bad;
        firstBad = std::min(firstBad, other.firstBad);
    }

    bool operator==(const IndexTally&) const = default;
};

/// What an engine makes of an operation. The ledger counts slices, and has both kinds of dropped as bad ids.
struct Outcome {
    Array result;
    Ledger ledger;
    IndexTally dropped;

    bool operator==(const Outcome&) const = default;
};

} // namespace segscope::ops
