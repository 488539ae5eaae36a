#include "core/data/source.h"

#include "core/cpu/extent.h"
#include "core/sum/reduce.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <cmath>
#include <format>
#include <limits>

namespace segscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

std::vector<Interval> extentOfChunk(const GeneratedChunk& samples, const Progress& /*progress*/) {
    return {samples.gaussian.defaultRange().x, samples.gaussian.defaultRange().y};
}

template <class T>
std::vector<Interval> extentOfChunk(const StoredChunk<T>& points, const Progress& progress) {
    return cpu::extentOf(points, progress);
}

/// Float32 where that holds every column.
Source::Chunk chunkOf(std::vector<Values> coordinates, const std::optional<Values>& weights) {
    if (coordinates.empty() || coordinates.size() > maxAxes) {
        throw InputError(std::format("a histogram has one axis or two, not {}", coordinates.size()), "axes");
    }
    const std::size_t rows = coordinates.front().count;
    bool narrow = true;
    for (const auto& [name, column] : {std::pair{"x", coordinates.front()},
                                       {"y", coordinates.back()},
                                       {"weight", weights.value_or(coordinates.front())}}) {
        if (column.count != rows) {
            throw InputError(
                std::format("x has {}, and {} has {}", counted(rows, "value"), name, grouped(column.count)),
                name == std::string_view("y") ? "axes" : name);
        }
        narrow = narrow && column.type <= ElementType::Float32;
    }
    if (narrow) {
        return StoredChunk<float>{.coordinates = std::move(coordinates), .weights = weights, .rows = rows};
    }
    return StoredChunk<double>{.coordinates = std::move(coordinates), .weights = weights, .rows = rows};
}

std::vector<Values> columnsOf(const std::vector<Array>& arrays) {
    std::vector<Values> columns(arrays.size());
    std::ranges::transform(arrays, columns.begin(), &Array::values);
    return columns;
}

} // namespace

Source::Source(const Gaussian& gaussian, std::uint64_t samples)
    : all_(GeneratedChunk{.gaussian = gaussian, .first = 0, .rows = samples}) {
    if (samples > maxSamples) {
        throw InputError(std::format("{} samples are past the limit of {} (10^12)", grouped(samples),
                                     grouped(maxSamples)));
    }
}

Source::Source(const std::vector<Values>& coordinates, const std::optional<Values>& weights,
               std::shared_ptr<const void> owner)
    : all_(chunkOf(coordinates, weights)),
      axes_(coordinates.size()),
      weights_(weights),
      owner_(std::move(owner)),
      reduce_(weights ? Reduce::Sum : Reduce::Count) {}

Source::Source(const std::vector<Array>& coordinates, const std::optional<Array>& weights)
    : Source(columnsOf(coordinates), weights ? std::optional(weights->values) : std::nullopt,
             std::make_shared<const std::pair<std::vector<Array>, std::optional<Array>>>(coordinates,
                                                                                         weights)) {}

std::uint64_t Source::rows() const {
    return visit([](const auto& all) { return all.rows; });
}

Source Source::reducedBy(Reduce reduce) const {
    if (reduce != Reduce::Count && !weights_) {
        throw InputError(std::format("a {} needs weights; give them with " PARAMETER("weight"),
                                     reduce == Reduce::Std ? "standard deviation" : nameOf(reduce)),
                         "weight");
    }
    Source source = *this;
    source.reduce_ = reduce;
    return source;
}

Source Source::head(std::size_t most) const {
    Source source = *this;
    source.all_ = visit([most](const auto& all) { return Chunk(all.slice(0, std::min(all.rows, most))); });
    source.weights_ = weights_ ? std::optional(weights_->slice(0, source.rows())) : std::nullopt;
    return source;
}

Ledger Source::ledger() const {
    Ledger ledger = leftOut_;
    ledger.input = static_cast<std::int64_t>(rows()) + ledger.badCell + ledger.badRow + ledger.filtered;
    return ledger;
}

Source Source::withLeftOut(const Ledger& leftOut) const {
    Source source = *this;
    source.leftOut_ = leftOut;
    return source;
}

std::vector<Values> Source::coordinates() const {
    return visit([]<class Rows>(const Rows& all) {
        if constexpr (std::is_same_v<Rows, GeneratedChunk>) {
            return std::vector<Values>();
        } else {
            return all.coordinates;
        }
    });
}

std::vector<Interval> Source::extent(const Progress& progress) const {
    return visit([&](const auto& all) { return extentOfChunk(all, progress); });
}

std::vector<Interval> Source::defaultRange(const Progress& progress) const {
    std::vector<Interval> range = extent(progress);
    std::ranges::transform(range, range.begin(), widened);
    return range;
}

Interval widened(Interval extent) {
    if (extent.lo > extent.hi) {
        return {.lo = 0, .hi = 1};
    }
    if (extent.lo < extent.hi) {
        return extent;
    }
    const Interval wider{.lo = extent.lo - 0.5, .hi = extent.hi + 0.5};
    // Past 2^53 half a unit is lost in rounding.
    return wider.lo < wider.hi ? wider
                               : Interval{.lo = std::nextafter(extent.lo, -infinity),
                                          .hi = std::nextafter(extent.hi, infinity)};
}

} // namespace segscope
