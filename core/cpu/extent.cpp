#include "core/cpu/extent.h"

#include "core/cpu/blocks.h"
#include "core/cpu/gather.h"

#include <limits>
#include <vector>

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/extent.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace segscope::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
void widenByBlock(const T* x, const T* y, const T* weights, Range& extent) {
    const hn::ScalableTag<T> d;
    auto lowX = hn::Inf(d);
    auto lowY = lowX;
    auto highX = hn::Neg(lowX);
    auto highY = highX;
    for (std::size_t i = 0; i < blockRows; i += hn::Lanes(d)) {
        const auto alongX = hn::LoadU(d, x + i);
        const auto alongY = hn::LoadU(d, y + i);
        const auto finite = hn::And(hn::And(hn::IsFinite(alongX), hn::IsFinite(alongY)),
                                    hn::IsFinite(hn::LoadU(d, weights + i)));
        lowX = hn::MaskedMinOr(lowX, finite, lowX, alongX);
        lowY = hn::MaskedMinOr(lowY, finite, lowY, alongY);
        highX = hn::MaskedMaxOr(highX, finite, highX, alongX);
        highY = hn::MaskedMaxOr(highY, finite, highY, alongY);
    }
    extent = {.x = {.lo = std::min<double>(extent.x.lo, hn::ReduceMin(d, lowX)),
                    .hi = std::max<double>(extent.x.hi, hn::ReduceMax(d, highX))},
              .y = {.lo = std::min<double>(extent.y.lo, hn::ReduceMin(d, lowY)),
                    .hi = std::max<double>(extent.y.hi, hn::ReduceMax(d, highY))}};
}

} // namespace
} // namespace segscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace segscope::cpu {

template <class T>
std::vector<Interval> extentOf(const StoredChunk<T>& points, const Progress& progress) {

    struct alignas(64) ThreadExtent {
        Range extent{.x = emptyExtent, .y = emptyExtent};
    };
    std::vector<ThreadExtent> parts(maxThreads);
    forEachBlock(points.rows, 0, {}, progress, [&](std::size_t first, std::size_t /*rows*/) {
        std::array<Block<T>, 3> scratch;
        const T* x = wholeBlock(points.coordinates[0], first, scratch[0]);
        const T* y = points.coordinates.size() > 1 ? wholeBlock(points.coordinates[1], first, scratch[1]) : x;
        const T* weights = points.weights ? wholeBlock(*points.weights, first, scratch[2]) : x;
        HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(widenByBlock<T>)(x, y, weights, parts[placeOfThread()].extent);
    });
    Range whole{.x = emptyExtent, .y = emptyExtent};
    for (const auto& [part] : parts) {
        // Adding zero makes one of -0, which would otherwise depend on the order.
        whole = {
            .x = {.lo = std::min(whole.x.lo, part.x.lo) + 0.0, .hi = std::max(whole.x.hi, part.x.hi) + 0.0},
            .y = {.lo = std::min(whole.y.lo, part.y.lo) + 0.0, .hi = std::max(whole.y.hi, part.y.hi) + 0.0}};
    }
    std::vector all{whole.x, whole.y};
    all.resize(points.coordinates.size());
    return all;
}

double leastPositive(const Source& points, std::size_t axis, const Progress& progress) {
    std::vector<Values> columns = points.coordinates();
    columns.push_back(points.weights().value_or(columns[0]));
    std::vector<double> least(maxThreads, emptyExtent.lo);
    forEachBlock(points.rows(), 0, {}, progress, [&](std::size_t first, std::size_t rows) {
        Block<double> scratch;
        const double* values = wholeBlock(columns[axis], first, scratch);
        double& own = least[placeOfThread()];
        for (std::size_t i = 0; i < rows; ++i) {
            if (values[i] < own && values[i] > 0 && std::ranges::all_of(columns, [&](const Values& column) {
                    return std::isfinite(column.exactAt(first + i).rounded);
                })) {
                own = values[i];
            }
        }
    });
    return std::ranges::min(least);
}

template std::vector<Interval> extentOf(const StoredChunk<float>&, const Progress&);
template std::vector<Interval> extentOf(const StoredChunk<double>&, const Progress&);

} // namespace segscope::cpu
#endif
