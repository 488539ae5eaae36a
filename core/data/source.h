#pragma once

#include "core/data/array.h"
#include "core/data/gaussian.h"
#include "core/support/progress.h"

#include <variant>

namespace segscope {

inline constexpr std::uint64_t maxSamples = 1'000'000'000'000;
inline constexpr std::size_t maxAxes = 2;

/// The extent of no values.
inline constexpr Interval emptyExtent{.lo = std::numeric_limits<double>::infinity(),
                                      .hi = -std::numeric_limits<double>::infinity()};
/// An extent as a range: widened by 0.5 each way where its ends are equal, and 0 to 1 where it is empty.
[[nodiscard]] Interval widened(Interval extent);

/// Points that are in memory. Each column has a type of its own, and coordinates are read as a T.
template <std::floating_point T>
struct StoredChunk {
    using Value = T;

    std::vector<Values> coordinates;
    std::optional<Values> weights;
    std::size_t rows = 0;

    [[nodiscard]] StoredChunk slice(std::size_t first, std::size_t count) const {
        StoredChunk part{.coordinates = {},
                         .weights = weights ? std::optional(weights->slice(first, count)) : std::nullopt,
                         .rows = count};
        for (const Values& column : coordinates) {
            part.coordinates.push_back(column.slice(first, count));
        }
        return part;
    }
};

/// Samples [first, first + rows), which each engine makes for itself.
struct GeneratedChunk {
    using Value = std::int32_t;

    Gaussian gaussian;
    std::uint64_t first = 0;
    std::size_t rows = 0;

    [[nodiscard]] GeneratedChunk slice(std::size_t offset, std::size_t count) const {
        return {.gaussian = gaussian, .first = first + offset, .rows = count};
    }
};

/// The points to bin, and what is made of their weights, if they have any. Cheap to copy, and immutable.
class Source {
public:
    using Chunk = std::variant<GeneratedChunk, StoredChunk<float>, StoredChunk<double>>;

    /// Throws InputError past `maxSamples`.
    Source(const Gaussian& gaussian, std::uint64_t samples);

    /// `owner` keeps the columns' memory alive. Throws InputError unless they are equally long, with one
    /// coordinate or two.
    Source(const std::vector<Values>& coordinates, const std::optional<Values>& weights,
           std::shared_ptr<const void> owner);
    explicit Source(const std::vector<Array>& coordinates, const std::optional<Array>& weights = {});

    template <class T>
    Source(std::vector<T> x, std::vector<T> y,
           std::optional<std::vector<std::type_identity_t<T>>> weights = {})
        : Source({arrayOf(std::move(x)), arrayOf(std::move(y))},
                 weights ? std::optional(arrayOf(std::move(*weights))) : std::nullopt) {}

    [[nodiscard]] std::uint64_t rows() const;
    /// The coordinates that each point has.
    [[nodiscard]] std::size_t axes() const { return axes_; }
    [[nodiscard]] const std::optional<Values>& weights() const { return weights_; }

    /// What keeps stored points alive.
    [[nodiscard]] const std::shared_ptr<const void>& owner() const { return owner_; }

    /// By default, the sum where there are weights and otherwise the count.
    [[nodiscard]] Reduce reduce() const { return reduce_; }
    /// Throws InputError where that needs weights, and there are none.
    [[nodiscard]] Source reducedBy(Reduce reduce) const;
    /// No more than `most` of the rows, from the first.
    [[nodiscard]] Source head(std::size_t most) const;

    /// The ledger before any row is binned.
    [[nodiscard]] Ledger ledger() const;
    /// For the ledger: the rows of the input that could not be read or were filtered out, and so are not
    /// among the points.
    [[nodiscard]] Source withLeftOut(const Ledger& leftOut) const;

    /// None where the points are generated.
    [[nodiscard]] std::vector<Values> coordinates() const;
    /// For generated samples the mean ± 4σ. Otherwise each axis's minimum to maximum over the rows that can
    /// be binned, or `emptyExtent`.
    [[nodiscard]] std::vector<Interval> extent(const Progress& progress = ignoreProgress) const;
    /// The same, `widened`.
    [[nodiscard]] std::vector<Interval> defaultRange(const Progress& progress = ignoreProgress) const;

    /// Calls `use` with all the rows as one chunk of their own type.
    decltype(auto) visit(auto&& use) const { return std::visit(use, all_); }
    /// Null unless the points are generated.
    [[nodiscard]] const GeneratedChunk* generated() const { return std::get_if<GeneratedChunk>(&all_); }

private:
    Chunk all_;
    std::size_t axes_ = maxAxes;
    std::optional<Values> weights_;
    std::shared_ptr<const void> owner_;
    Reduce reduce_ = Reduce::Count;
    Ledger leftOut_;
};

} // namespace segscope
