#include "core/audit/observed.h"

#include "core/audit/reading.h"
#include "core/scatter/lowering.h"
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

/// The bins on each axis that the array has room for.
Dimensions binsIn(const Array& observed, std::size_t axes, HistogramLayout layout) {
    const std::optional<Shape> own = gridOf(observed);
    const Shape shape = own.value_or(folded(observed.values.count));
    if (axes > 1 && !own && shape.nx() != shape.ny()) {
        refuseShape(observed,
                    "which does not tell the bins on each axis; give them with " PARAMETER("bins NXxNY"));
    }
    Dimensions bins = axes == 1 ? Dimensions{observed.values.count} : shape.dimensions();
    if (layout.yFirst) {
        std::ranges::reverse(bins);
    }
    for (std::uint64_t& length : bins) {
        if (layout.flow && length <= 2) {
            refuseShape(observed, "which leaves no bins within the border of " PARAMETER("flow"));
        }
        length -= layout.flow ? 2 : 0;
    }
    return bins;
}

} // namespace

Binning binningFor(const Array& observed, AxesSpec spec, const Source& points, HistogramLayout layout,
                   const Progress& progress) {
    const std::size_t count = checkedCount(observed);
    if (spec.bins.empty()) {
        spec.bins = binsIn(observed, points.axes(), layout);
    }
    Binning binning = binningOf(spec, points, progress);
    const Shape extent = binning.extent();
    const std::uint64_t bordered =
        (std::uint64_t{extent.nx()} + 2) * (points.axes() == 1 ? 1 : extent.ny() + 2);
    if (const std::uint64_t needed = layout.flow ? bordered : extent.bins(); needed != count) {
        refuseShape(observed,
                    std::format("and " PARAMETER("bins {}") " needs {}{}",
                                points.axes() == 1 ? std::to_string(extent.nx())
                                                   : std::format("{}x{}", extent.nx(), extent.ny()),
                                counted(needed, "element"),
                                count == bordered
                                    ? "; for a border of underflow and overflow bins, add " PARAMETER("flow")
                                    : ""));
    }
    return binning;
}

ops::Operation scatterFor(const ObservedArray& output, ops::Arguments arguments,
                          std::optional<Shape> layout) {
    const Array& observed = output.array;
    checkedCount(observed);
    if (output.isComplex() != arguments.complex) {
        throw InputError(
            std::format("it is {}, and the data is {}complex", output.type, arguments.complex ? "" : "not "),
            "observed");
    }
    // Adding booleans is their "or", and multiplying them their "and".
    if (const Reduce reduce = arguments.reduce.value_or(Reduce::Sum);
        output.type == "bool" && (reduce == Reduce::Sum || reduce == Reduce::Prod)) {
        arguments.reduce = reduce == Reduce::Sum ? Reduce::Max : Reduce::Min;
    }
    std::optional<std::uint64_t> rivalDim;
    if (arguments.ids && !arguments.rules.dim && !arguments.indices) {
        const Reading reading = readingOf(observed, *arguments.ids, arguments);
        rivalDim = reading.rivalDim;
        arguments.rules.dim = reading.dim;
    }
    ops::SegmentArrays arrays =
        ops::lower(arguments, observed.shape.empty() ? Dimensions{1} : observed.shape);
    arrays.rivalDim = rivalDim;
    if (const std::optional<Shape> own = gridOf(observed);
        !layout && own && own->nx() > 1 && own->ny() > 1 && arrays.width == 1) {
        layout = own;
    }
    return ops::planSegmentSum(arrays, arrays.order.segments, layout);
}

} // namespace segscope
