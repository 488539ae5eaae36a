#include "core/audit/observed.h"

#include "core/scatter/segment_sum.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <format>

namespace segscope {
namespace {

std::size_t checkedCount(const Array& observed) {
    const std::size_t count = observed.values.count;
    if (count == 0 || count > maxBins) {
        throw InputError(std::format("it has {}, and an observed output has from 1 to {} (2^26)",
                                     counted(count, "element"), grouped(maxBins)),
                         "observed");
    }
    return count;
}

[[noreturn]] void refuseShape(const Array& observed, std::string_view cause) {
    throw InputError(std::format("its shape is {}, {}", formatShape(observed.shape), cause), "observed");
}

/// The array's shape, less any axes of length 1 that keep it from being a grid.
std::optional<Shape> gridOf(const Array& observed) {
    Dimensions shape = observed.shape;
    if (shape.size() > 2) {
        std::erase(shape, 1);
    }
    return shape.size() == 2 ? std::optional(Shape::of(shape)) : std::nullopt;
}

/// Whether out[ids[i][j]][j] takes value [i][j], as in torch.scatter_add_. Ids that number a whole grid would
/// reach past its first axis.
bool scattersAlongRows(const Array& ids, const Array& observed, std::optional<std::uint64_t> segments) {
    if (ids.shape.size() != 2 || observed.shape.size() != 2 || ids.shape[1] != observed.shape[1] ||
        ids.shape[1] < 2) {
        return false;
    }
    const auto rows = static_cast<double>(observed.shape[0]);
    return segments ? segments == observed.shape[0]
                    : allOf(ids.values, [&](double id) { return !(id >= rows); });
}

} // namespace

Binning binningFor(const Array& observed, AxesSpec spec, const Source& points, const Progress& progress) {
    const std::size_t count = checkedCount(observed);
    if (spec.bins.empty() && points.axes() == 1) {
        spec.bins = {count};
    } else if (spec.bins.empty()) {
        const std::optional<Shape> own = gridOf(observed);
        const Shape shape = own.value_or(folded(count));
        if (!own && shape.nx() != shape.ny()) {
            refuseShape(observed,
                        "which does not tell the bins on each axis; give them with " PARAMETER("bins NXxNY"));
        }
        spec.bins = shape.dimensions();
    }
    Binning binning = binningOf(spec, points, progress);
    if (const Shape extent = binning.extent(); extent.bins() != count) {
        refuseShape(observed, std::format("and " PARAMETER("bins {}") " needs {}",
                                          points.axes() == 1 ? std::to_string(extent.nx())
                                                             : std::format("{}x{}", extent.nx(), extent.ny()),
                                          counted(extent.bins(), "element")));
    }
    return binning;
}

ops::Operation segmentSumFor(const Array& observed, const Array& ids, const std::optional<Array>& data,
                             std::optional<std::uint64_t> segments, std::optional<Shape> layout) {
    const std::size_t count = checkedCount(observed);
    ops::SegmentArrays arrays = ops::pairArrays(ids, data);
    if (scattersAlongRows(ids, observed, segments)) {
        arrays.width = static_cast<std::uint32_t>(ids.shape[1]);
        arrays.idForEachValue = true;
    }
    const std::uint64_t found = count / arrays.width;
    if (segments.value_or(found) != found || found * arrays.width != count) {
        refuseShape(observed, std::format("and must have {} for each {}", counted(arrays.width, "element"),
                                          segments ? "of " + counted(*segments, "segment")
                                                   : "segment, as the data has for each id"));
    }
    if (const std::optional<Shape> own = gridOf(observed);
        !layout && own && own->nx() > 1 && own->ny() > 1 && arrays.width == 1) {
        layout = own;
    }
    return ops::planSegmentSum(arrays, found, layout);
}

} // namespace segscope
