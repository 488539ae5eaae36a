#include "core/cpu/wide_rows.h"

#include "core/cpu/blocks.h"
#include "core/cpu/column_sums.h"

#include <atomic>
#include <numeric>

namespace segscope::cpu {
namespace {

/// Row numbers, in the order of their segments.
struct SortedRows {
    SortedRows(std::span<const std::uint32_t> segmentOfRow, std::size_t segments) : starts(segments + 2) {
        for (const std::uint32_t segment : segmentOfRow) {
            if (segment < segments) {
                ++starts[segment + 2];
            }
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        rows.resize(starts.back());
        for (std::uint32_t row = 0; const std::uint32_t segment : segmentOfRow) {
            if (segment < segments) {
                rows[starts[segment + 1]++] = row;
            }
            ++row;
        }
        starts.pop_back();
    }

    std::vector<std::uint32_t> starts; ///< for each segment, and then the end
    std::vector<std::uint32_t> rows;
};

/// Finishes segments on one thread.
class SegmentSummer {
public:
    SegmentSummer(const Values& data, std::size_t width, const SortedRows& sorted)
        : data_(data), width_(width), sorted_(sorted), sums_(width) {
        layout_.sumLimbs = layout_.limbsForSumOf(sorted.rows.size());
    }

    void sum(std::size_t segment, std::span<float> out) {
        const std::size_t first = sorted_.starts[segment];
        const std::size_t count = sorted_.starts[segment + 1] - first;
        if (count <= mostRows) {
            const std::span<const std::uint32_t> rows = addUp(first, count);
            // A float64 that is exact needs only its one rounding.
            if (!sums_.roundInto(out)) {
                finishInexact(rows, out);
            }
            return;
        }
        cells_.assign(width_ * layout_.limbs(), 0);
        forEachChunk(count, mostRows, ignoreProgress, [&](std::size_t done, std::size_t some) {
            const std::span<const std::uint32_t> rows = addUp(first + done, some);
            for (std::size_t column = 0; column < width_; ++column) {
                addColumn(rows, column, &cells_[column * layout_.limbs()]);
            }
        });
        for (std::size_t column = 0; column < width_; ++column) {
            out[column] = rounded(&cells_[column * layout_.limbs()]);
        }
    }

private:
    /// With more, ever fewer float64 sums would be exact.
    static constexpr std::size_t mostRows = 256;

    std::span<const std::uint32_t> addUp(std::size_t first, std::size_t count) {
        const std::span onward = std::span(sorted_.rows).subspan(first);
        sums_.sum(reinterpret_cast<const float*>(data_.data), onward, count);
        return onward.first(count);
    }

    void addColumn(std::span<const std::uint32_t> rows, std::size_t column, Limb* cell) const {
        if (const std::optional<double> sum = sums_.exact(column)) {
            addTerm({cell + 1, layout_.sumLimbs}, layout_.lowExponent,
                    decode(std::bit_cast<std::uint64_t>(*sum), formatOf(ElementType::Float64)));
            return;
        }
        for (const std::uint32_t row : rows) {
            addToCell<ElementType::Float32>(cell, layout_,
                                            data_.at<ElementType::Float32>(row * width_ + column));
        }
    }

    void finishInexact(std::span<const std::uint32_t> rows, std::span<float> out) {
        for (std::size_t column = 0; column < width_; ++column) {
            if (!sums_.exact(column)) {
                cells_.assign(layout_.limbs(), 0);
                addColumn(rows, column, cells_.data());
                out[column] = rounded(cells_.data());
            }
        }
    }

    [[nodiscard]] float rounded(const Limb* cell) const {
        return std::bit_cast<float>(
            static_cast<std::uint32_t>(valueOfCell(cell, layout_, Reduce::Sum, layout_.type).value_or(0)));
    }

    const Values& data_;
    std::size_t width_;
    const SortedRows& sorted_;
    ColumnSums sums_;
    /// For any float32 values at all.
    CellLayout layout_{.type = ElementType::Float32,
                       .lowExponent = formatOf(ElementType::Float32).minExponent(),
                       .extra = Extra::NotFinite,
                       .highExponent = std::numeric_limits<float>::max_exponent};
    std::vector<Limb> cells_;
};

} // namespace

bool hasWideRows(const ops::Operation& operation, const Options& options) {
    const auto* scatter = std::get_if<ops::Scatter>(&operation.step);
    if (scatter == nullptr || operation.name.empty() || scatter->reduce != Reduce::Sum || scatter->source ||
        scatter->skipsNotFinite || scatter->itemsWithoutValue != 0) {
        return false;
    }
    const ops::IndexMap& map = scatter->map;
    const Values& data = operation.data.values;
    const bool plainFloats = data.type == ElementType::Float32 && operation.resultType == data.type &&
                             data.stride == 1 &&
                             reinterpret_cast<std::uintptr_t>(data.data) % sizeof(float) == 0;
    return plainFloats && !map.indexForEachItem && map.width >= 16 && map.width <= 1U << 16U &&
           elementCount(operation.resultShape) > options.cachedCells &&
           map.indexCount() <= std::min<std::size_t>(options.cellBytes / 8, ~0U);
}

std::pair<Array, std::uint64_t> sumWideRows(const ops::Operation& operation,
                                            std::span<const std::uint32_t> segments, const Progress& progress,
                                            const Options& options) {
    const std::size_t width = std::get<ops::Scatter>(operation.step).map.width;
    ArrayBuilder result(ElementType::Float32, operation.resultShape);
    const std::span<float> out = result.elements<float>();
    const SortedRows sorted(segments, out.size() / width);
    if (const auto empty = static_cast<float>(operation.empty.value_or(0));
        std::bit_cast<std::uint32_t>(empty) != 0) {
        std::ranges::fill(out, empty);
    }

    // The work is shared out by values. A block takes the segments whose first value it has.
    std::vector<std::optional<SegmentSummer>> summers(maxThreads);
    std::atomic<std::uint64_t> summed = 0;
    const std::span starts = std::span(sorted.starts).first(sorted.starts.size() - 1);
    constexpr std::size_t valuesPerStep = 16;
    Options steps = options;
    steps.chunkRows = std::max<std::size_t>(options.chunkRows / 4, 1);
    const auto rowAt = [&](std::size_t step) { return (step * valuesPerStep + width - 1) / width; };
    forEachBlock((sorted.rows.size() * width + valuesPerStep - 1) / valuesPerStep, 0, steps, progress,
                 [&](std::size_t first, std::size_t count) {
                     std::optional<SegmentSummer>& own = summers[placeOfThread()];
                     SegmentSummer& summer = own ? *own : own.emplace(operation.data.values, width, sorted);
                     std::uint64_t rows = 0;
                     for (auto start = std::ranges::lower_bound(starts, rowAt(first));
                          start != starts.end() && *start < rowAt(first + count); ++start) {
                         const auto segment = static_cast<std::size_t>(start - starts.begin());
                         if (const std::uint32_t end = sorted.starts[segment + 1]; end != *start) {
                             summer.sum(segment, out.subspan(segment * width, width));
                             rows += end - *start;
                         }
                     }
                     summed += rows;
                 });
    return {std::move(result).finish(), summed};
}

} // namespace segscope::cpu
