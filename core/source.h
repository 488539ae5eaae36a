#pragma once

#include "core/gaussian.h"
#include "core/progress.h"

#include <concepts>
#include <memory>
#include <variant>
#include <vector>

namespace segscope {

inline constexpr std::uint64_t maxSamples = 1'000'000'000'000;

/// A view of one coordinate, whose values lie `stride` elements apart.
template <class T>
struct Column {
    const T* data = nullptr;
    std::size_t stride = 1;

    [[nodiscard]] T operator[](std::size_t row) const { return data[row * stride]; }
    [[nodiscard]] Column from(std::size_t row) const { return {data + row * stride, stride}; }
};

/// Points that are in memory.
template <std::floating_point T>
struct StoredChunk {
    using Value = T;

    Column<T> x;
    Column<T> y;
    std::size_t rows = 0;

    [[nodiscard]] StoredChunk slice(std::size_t first, std::size_t count) const {
        return {x.from(first), y.from(first), count};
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

/// The points to bin: generated, float32 or float64. Cheap to copy, and immutable.
class Source {
public:
    using Chunk = std::variant<GeneratedChunk, StoredChunk<float>, StoredChunk<double>>;

    /// Throws InputError past `maxSamples`.
    Source(const Gaussian& gaussian, std::uint64_t samples);

    /// `owner` keeps the points' memory alive.
    template <class T>
    Source(StoredChunk<T> points, std::shared_ptr<const void> owner)
        : all_(points), owner_(std::move(owner)) {}

    /// The columns must be equally long.
    template <class T>
    Source(std::vector<T> x, std::vector<T> y) : all_(StoredChunk<T>{}) {
        const auto columns =
            std::make_shared<std::pair<std::vector<T>, std::vector<T>>>(std::move(x), std::move(y));
        all_ = StoredChunk<T>{{columns->first.data()}, {columns->second.data()}, columns->first.size()};
        owner_ = columns;
    }

    [[nodiscard]] std::uint64_t rows() const;

    /// For generated samples the mean ± 4σ. Otherwise each axis's minimum to maximum over the rows that
    /// can be binned, widened by 0.5 each way where they are equal, or 0 to 1 where there is no such row.
    [[nodiscard]] Range defaultRange() const;

    /// Calls `use` with all the rows as one chunk of their own type.
    decltype(auto) visit(auto&& use) const { return std::visit(use, all_); }

private:
    Chunk all_;
    std::shared_ptr<const void> owner_;
};

/// Calls `use` with consecutive slices of at most `maxRows`, and reports progress between them.
void forEachSlice(const auto& chunk, std::size_t maxRows, const Progress& progress, const auto& use) {
    for (std::size_t first = 0; first < chunk.rows; first += maxRows) {
        progress(first, chunk.rows);
        use(chunk.slice(first, std::min(maxRows, chunk.rows - first)));
    }
    progress(chunk.rows, chunk.rows);
}

} // namespace segscope
