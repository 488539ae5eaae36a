#include "core/audit/observed.h"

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

[[noreturn]] void refuseReading(std::string_view fits, std::string_view parameter) {
    throw InputError(std::format("these arrays do not fit a segment sum along axis 0, and do fit {}: {}",
                                 fits, parameter));
}

/// The axes along which data of this shape could have been reduced to the observed array.
Dimensions reducibleAxes(const Dimensions& data, const Dimensions& observed) {
    Dimensions axes;
    for (std::size_t axis = 0; axis < data.size() && data.size() == observed.size(); ++axis) {
        Dimensions reduced = data;
        reduced[axis] = observed[axis];
        if (reduced == observed) {
            axes.push_back(axis);
        }
    }
    return axes;
}

/// What the arrays' shapes leave open, where no axis is named.
class Reading {
public:
    Reading(const Array& observed, const Array& ids, const ops::Arguments& arguments)
        : observed_(observed),
          ids_(ids),
          arguments_(arguments),
          output_(withoutParts(observed.shape)),
          data_(arguments.data && !withoutParts(arguments.data->shape).empty()
                    ? withoutParts(arguments.data->shape)
                    : ids.shape) {
        if (ids.shape.size() > 1 && ids.shape == data_) {
            readElementwise();
        } else if (ids.shape.size() == 1) {
            readVector();
        } else if (ids.shape.size() > 1) {
            refuseNdIndices();
        }
    }

    std::optional<std::int64_t> dim;
    std::optional<std::uint64_t> rivalDim;

private:
    [[nodiscard]] Dimensions withoutParts(Dimensions shape) const {
        shape.resize(shape.size() - (arguments_.complex && !shape.empty() ? 1 : 0));
        return shape;
    }

    [[nodiscard]] bool staysWithin(std::uint64_t length) const {
        const auto ignored = static_cast<double>(arguments_.rules.ignoreId.value_or(-1));
        return allOf(ids_.values,
                     [&](double id) { return !(id >= static_cast<double>(length)) || id == ignored; });
    }

    /// Flat ids that are all below `length` leave the rest of a sum empty.
    [[nodiscard]] bool couldBeFlat(std::uint64_t length) const {
        const Values& all = observed_.values;
        const auto isZero = [](double value) { return value == 0; };
        const std::size_t reach = length * (arguments_.complex ? 2 : 1);
        return reach == all.count || (arguments_.reduce.value_or(Reduce::Sum) == Reduce::Sum &&
                                      allOf(all.slice(reach, all.count - reach), isZero));
    }

    /// Ids of the data's shape number the whole output, unless they keep within one of its axes.
    void readElementwise() {
        for (const std::uint64_t axis : reducibleAxes(data_, output_)) {
            const std::uint64_t length = output_[axis];
            if (length == elementCount(output_) ||
                !(arguments_.segments ? arguments_.segments == length : staysWithin(length))) {
                continue;
            }
            if (dim) {
                rivalDim = axis;
            } else if (axis == 0 && (output_.size() == 2 || arguments_.segments || !couldBeFlat(length))) {
                dim = 0;
            } else if (axis != 0 && (arguments_.segments || !couldBeFlat(length))) {
                refuseReading(std::format("a scatter_add along axis {}", axis),
                              std::format("add " PARAMETER("dim {}"), axis));
            } else if (axis != 0) {
                rivalDim = axis;
            }
        }
    }

    void readVector() {
        const std::uint64_t count = ids_.values.count;
        const Dimensions axes = reducibleAxes(data_, output_);
        const bool fitsFirst = data_.front() == count || (!axes.empty() && axes.front() == 0);
        for (const std::uint64_t axis : axes) {
            if (axis != 0 && data_[axis] == count &&
                (!fitsFirst || data_.front() != count ||
                 observed_.values.count % (elementCount(data_) / count) != 0)) {
                refuseReading(std::format("an index_add along axis {}", axis),
                              std::format("add " PARAMETER("dim {}"), axis));
            }
            rivalDim = axis != 0 && data_[axis] == count ? std::optional(axis) : rivalDim;
        }
        if (data_.front() != count && !output_.empty() && count == output_.front() + 1 &&
            looksLikeOffsets()) {
            refuseReading("CSR offsets",
                          "give them as " PARAMETER("offsets") ", in place of " PARAMETER("ids"));
        }
    }

    [[nodiscard]] bool looksLikeOffsets() const {
        const std::vector<double> numbers = numbersOf<double>(ids_.values);
        return numbers.front() == 0 && numbers.back() == static_cast<double>(data_.front()) &&
               std::ranges::is_sorted(numbers);
    }

    void refuseNdIndices() const {
        const std::uint64_t depth = ids_.shape.back();
        if (depth > 1 && depth <= output_.size() && elementCount(data_) != ids_.values.count &&
            data_ == joined(std::span(ids_.shape).first(ids_.shape.size() - 1),
                            std::span(output_).subspan(depth))) {
            refuseReading("a ScatterND",
                          "give the ids as " PARAMETER("indices") ", in place of " PARAMETER("ids"));
        }
        // Ids of the data's rank that are not of its shape are those of a scatter_add.
        const Dimensions axes = reducibleAxes(ids_.shape, output_);
        if (!axes.empty() && ids_.shape.back() != 1 &&
            std::ranges::equal(ids_.shape, data_, std::less_equal()) && staysWithin(output_[axes.front()])) {
            refuseReading(std::format("a scatter_add along axis {}", axes.front()),
                          std::format("add " PARAMETER("dim {}"), axes.front()));
        }
    }

    const Array& observed_;
    const Array& ids_;
    const ops::Arguments& arguments_;
    Dimensions output_;
    Dimensions data_;
};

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
        const Reading reading(observed, *arguments.ids, arguments);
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
