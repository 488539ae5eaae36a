#include "app/run/id_points.h"

#include "core/audit/segment_sum.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <format>
#include <utility>

namespace segscope {

namespace {

Shape shapeFor(const IdsSpec& spec, std::span<const double> ids) {
    if (spec.picture && spec.segments.value_or(spec.picture->bins()) != spec.picture->bins()) {
        throw InputError(std::format("--bins {}x{} cannot lay out {}", spec.picture->nx(), spec.picture->ny(),
                                     counted(spec.segments.value_or(0), "segment")));
    }
    if (spec.picture || spec.segments) {
        return spec.picture ? *spec.picture : audit::folded(spec.segments.value_or(1));
    }
    double largest = 0;
    for (const double id : ids) {
        largest = id > largest ? std::min(id, 0x1p60) : largest;
    }
    const auto side = static_cast<std::uint64_t>(std::ceil(std::sqrt(largest + 1)));
    return {side, side};
}

} // namespace

IdPoints::IdPoints(io::FileOpener& files, const IdsSpec& spec) {
    const auto data = spec.data ? std::optional(io::readArray(files, *spec.data, spec.quotes)) : std::nullopt;
    const diagnosis::SegmentArrays arrays =
        audit::pairArrays(io::readNumbers(files, spec.ids, spec.quotes).array, data);
    if (arrays.data && arrays.data->count != arrays.ids.count) {
        throw InputError(
            std::format("{} has {}, and the data has {}; 'segscope audit' takes arrays that differ",
                        printable(spec.ids.text()), counted(arrays.ids.count, "id"),
                        counted(arrays.data->count, "value")));
    }
    for (std::size_t i = 0; data && data->values.type == ElementType::Int64 && i < data->values.count; ++i) {
        if (const std::int64_t value = data->values.integerAt(i);
            static_cast<long double>(value) != static_cast<double>(value)) {
            throw InputError(std::format("data{} = {} would be rounded as a heatmap's float64 weight; "
                                         "'segscope op unsorted-segment-sum' sums it exactly",
                                         formatPlace(placeOf(i, data->shape)), value));
        }
    }
    std::vector<double> x = numbersOf<double>(arrays.ids);
    std::vector<double> y(x.size());
    const Shape shape = shapeFor(spec, x);
    for (std::size_t row = 0; row < x.size(); ++row) {
        const double id = std::isnan(x[row]) ? -1 : std::clamp(x[row], -0x1p40, 0x1p40);
        x[row] = std::floor(id / shape.ny()) + 0.5;
        y[row] = id - (x[row] - 0.5) * shape.ny() + 0.5;
    }
    rows = diagnosis::segmentRows(arrays, shape.bins());
    binning = PlaneBinning({.x = {.lo = 0, .hi = static_cast<double>(shape.nx())},
                            .y = {.lo = 0, .hi = static_cast<double>(shape.ny())}},
                           shape);
    points = Source(std::move(x), std::move(y),
                    arrays.data ? std::optional(numbersOf<double>(*arrays.data)) : std::nullopt);
}

void IdPoints::restate(Result& result) const {
    const auto asBadIds = [](auto& skipped) {
        for (const Skip reason : {Skip::BelowX, Skip::AboveX}) {
            skipped[static_cast<std::size_t>(Skip::BadId)] +=
                std::exchange(skipped[static_cast<std::size_t>(reason)], 0);
        }
    };
    for (std::optional<Side>* side : {&result.reference, &result.observed}) {
        if (side->has_value()) {
            Histogram& histogram = (*side)->histogram;
            asBadIds(histogram.ledger.skipped);
            if (histogram.weights) {
                asBadIds(histogram.weights->skipped);
                histogram.weights->outside = 0;
            }
        }
    }
    result.rows = rows;
}

} // namespace segscope
