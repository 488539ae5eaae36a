#pragma once

#include "core/data/array.h"
#include "core/data/gaussian.h"
#include "core/sum/value_statistics.h"
#include "core/support/progress.h"

#include <concepts>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

namespace segscope {

inline constexpr std::uint64_t maxSamples = 1'000'000'000'000;

/// A view of one coordinate, whose values lie `stride` elements apart.
template <class T>
struct Column {
    const T* data = nullptr;
    std::size_t stride = 1;

    /// The y of points that have only x.
    [[nodiscard]] static Column zeros() {
        static constexpr T zero{};
        return {&zero, 0};
    }

    [[nodiscard]] T operator[](std::size_t row) const { return data[row * stride]; }
    [[nodiscard]] Column from(std::size_t row) const { return {data + row * stride, stride}; }
    [[nodiscard]] Values first(std::size_t rows) const {
        return {.data = reinterpret_cast<const std::byte*>(data),
                .count = rows,
                .type = elementTypeOf<T>(),
                .stride = stride};
    }
};

/// Points that are in memory.
template <std::floating_point T>
struct StoredChunk {
    using Value = T;

    Column<T> x;
    Column<T> y;
    std::size_t rows = 0;
    std::optional<Column<T>> weight{};

    [[nodiscard]] StoredChunk slice(std::size_t first, std::size_t count) const {
        return {x.from(first), y.from(first), count,
                weight ? std::optional(weight->from(first)) : std::nullopt};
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

/// The points to bin (generated, float32 or float64), and what is made of their weights, if they have any.
/// Cheap to copy, and immutable.
class Source {
public:
    using Chunk = std::variant<GeneratedChunk, StoredChunk<float>, StoredChunk<double>>;

    /// Throws InputError past `maxSamples`.
    Source(const Gaussian& gaussian, std::uint64_t samples);

    /// `owner` keeps the points' memory alive.
    template <class T>
    Source(StoredChunk<T> points, std::shared_ptr<const void> owner)
        : all_(points), owner_(std::move(owner)), reduce_(points.weight ? Reduce::Sum : Reduce::Count) {}

    /// The columns must be equally long.
    template <class T>
    Source(std::vector<T> x, std::vector<T> y,
           std::optional<std::vector<std::type_identity_t<T>>> weight = {})
        : all_(StoredChunk<T>{}) {
        const auto columns = std::make_shared<const std::array<std::vector<T>, 3>>(
            std::array{std::move(x), std::move(y), weight ? std::move(*weight) : std::vector<T>()});
        const auto column = [&](std::size_t i) { return Column<T>{(*columns)[i].data()}; };
        *this = Source(StoredChunk<T>{column(0), column(1), columns->front().size(),
                                      weight ? std::optional(column(2)) : std::nullopt},
                       columns);
    }

    [[nodiscard]] std::uint64_t rows() const;
    [[nodiscard]] std::optional<Values> weights() const;
    /// Reads the weights, if there are any.
    [[nodiscard]] std::optional<ValueStatistics> weightStatistics(const Progress& progress = ignoreProgress,
                                                                  const cpu::Options& options = {}) const;
    /// Whether both have the very same points in memory.
    [[nodiscard]] bool hasPointsOf(const Source& other) const {
        return owner_ && owner_ == other.owner_ && rows() == other.rows();
    }
    /// Whether there is no y, so that its histogram has one axis.
    [[nodiscard]] bool xAlone() const;

    /// By default, the sum where there are weights and otherwise the count.
    [[nodiscard]] Reduce reduce() const { return reduce_; }

    /// Throws InputError where that needs weights, and there are none.
    [[nodiscard]] Source reducedBy(Reduce reduce) const;

    /// For generated samples the mean ± 4σ. Otherwise each axis's minimum to maximum over the rows that
    /// can be binned, widened by 0.5 each way where they are equal, or 0 to 1 where there is no such row.
    [[nodiscard]] Range defaultRange(const Progress& progress = ignoreProgress) const;

    /// Calls `use` with all the rows as one chunk of their own type.
    decltype(auto) visit(auto&& use) const { return std::visit(use, all_); }

private:
    Chunk all_;
    std::shared_ptr<const void> owner_;
    Reduce reduce_ = Reduce::Count;
};

} // namespace segscope
