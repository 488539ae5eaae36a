#include "core/scatter/lowering.h"

#include "core/scatter/indexing.h"
#include "core/scatter/segment_sum.h"
#include "core/support/text.h"

#include <cmath>
#include <format>
#include <utility>

namespace segscope::ops {
namespace {

using Lengths = std::span<const std::uint64_t>;

bool hasRowsOfData(const Arguments& arguments) {
    return arguments.data && arguments.data->shape.size() > (arguments.complex ? 1U : 0U);
}

/// `rank` counts the axis of complex parts, if there is one.
std::size_t axisOf(const Arguments& arguments, std::size_t rank) {
    const auto axes = static_cast<std::int64_t>(rank) - (arguments.complex ? 1 : 0);
    const std::int64_t dim = arguments.rules.dim.value_or(0);
    if (arguments.rules.dim && (dim < -axes || dim >= axes)) {
        throw InputError(std::format(PARAMETER("dim {}") " is no axis of data that has {}", dim,
                                     axes == 1 ? "1 axis" : std::format("{} axes", axes)),
                         "dim");
    }
    return static_cast<std::size_t>(dim < 0 ? dim + axes : dim);
}

Dimensions contiguousStrides(const Dimensions& shape) {
    Dimensions strides(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        strides[axis] = elementCount(Lengths(shape).subspan(axis + 1));
    }
    return strides;
}

/// Repeats an array along further axes, which come before its own and after them.
Array repeated(const Array& array, Lengths before, Lengths after) {
    const Dimensions shape = joined(joined(before, array.shape), after);
    if (array.values.count != 1 && shape != array.shape) {
        checkCopyFits(shape);
    }
    Dimensions strides = joined(Dimensions(before.size()), contiguousStrides(array.shape));
    strides.resize(shape.size());
    return restrided(array, shape, strides);
}

/// Products of float32 values are exact in float64. `factorOf(i)` is the position of the factor for value i.
Array multiplied(const Array& data, const Array& factors, const auto& factorOf) {
    checkCopyFits(data.shape);
    if (formatOf(data.values.type).isFloat() || !holdsIntegers(factors.values)) {
        std::vector<double> products = numbersOf<double>(data.values);
        const std::vector<double> by = numbersOf<double>(factors.values);
        for (std::size_t i = 0; i < products.size(); ++i) {
            products[i] *= by[factorOf(i)];
        }
        return arrayOf(std::move(products), data.shape);
    }
    std::vector<std::int64_t> products = numbersOf<std::int64_t>(data.values);
    const std::vector<std::int64_t> by = numbersOf<std::int64_t>(factors.values);
    for (std::size_t i = 0; i < products.size(); ++i) {
        const Int128 product = Int128{products[i]} * by[factorOf(i)];
        products[i] = static_cast<std::int64_t>(product);
        if (products[i] != product) {
            throw InputError(std::format("data{} times its factor does not fit int64",
                                         formatPlace(placeOf(i, data.shape))),
                             "factor");
        }
    }
    return arrayOf(std::move(products), data.shape);
}

class Lowerer {
public:
    Lowerer(const Arguments& arguments, const Dimensions& output)
        : arguments_(arguments),
          output_(output),
          data_(arguments.reduce == Reduce::Count ? std::nullopt : arguments.data),
          axis_(axisOf(arguments, arguments.data && hasRowsOfData(arguments) ? arguments.data->shape.size()
                                                                             : output.size())) {}

    SegmentArrays run() && {
        checkArguments();
        gather();
        if (arguments_.offsets) {
            readOffsets(*arguments_.offsets);
        } else if (arguments_.ids) {
            readIds(*arguments_.ids);
        } else if (arguments_.indices) {
            readIndices(*arguments_.indices);
        }
        SegmentArrays arrays = elementwise_ ? pairElements() : pairRows();
        arrays.reduce = arguments_.reduce.value_or(Reduce::Sum) == Reduce::Count
                            ? Reduce::Sum
                            : arguments_.reduce.value_or(Reduce::Sum);
        arrays.order.shape = output_;
        arrays.fromOffsets = arguments_.offsets.has_value();
        arrays.order.complex = arguments_.complex;
        arrays.multiplied = arguments_.factor.has_value();
        if (arguments_.factor && arguments_.factor->values.count > 1 && data_ &&
            data_->values.count == arrays.items()) {
            arrays.unmultiplied = data_;
        }
        if (std::ranges::count(ids_.ignored, true) != 0) {
            arrays.ignored = std::make_shared<const std::vector<bool>>(std::move(ids_.ignored));
        }
        if (arguments_.initial) {
            arrays.initial = arrays.order.toOwn(initialOutput(*arguments_.initial));
            arrays.excludesInitial = arguments_.rules.excludeInitial;
        }
        return arrays;
    }

private:
    [[nodiscard]] bool hasRows() const { return data_ && hasRowsOfData(arguments_); }
    [[nodiscard]] bool gathers() const {
        return arguments_.indices && (arguments_.ids || arguments_.offsets);
    }

    void checkArguments() const {
        if (arguments_.ids && arguments_.offsets) {
            throw InputError(
                PARAMETER("offsets") " takes the place of " PARAMETER("ids") "; give one of them");
        }
        if (!arguments_.ids && !arguments_.offsets && !arguments_.indices) {
            throw InputError(
                "a scatter needs " PARAMETER("ids") ", " PARAMETER("offsets") " or " PARAMETER("indices"));
        }
        if (arguments_.rules.excludeInitial && !arguments_.initial) {
            throw InputError(PARAMETER("exclude-initial") " needs " PARAMETER("initial"), "initial");
        }
        if (arguments_.reduce == Reduce::Std) {
            throw InputError("only a histogram of points has a standard deviation", "reduce");
        }
        if (arguments_.complex && arguments_.reduce.value_or(Reduce::Sum) != Reduce::Sum &&
            arguments_.reduce != Reduce::Mean) {
            throw InputError("complex data has only a sum and a mean", "reduce");
        }
    }

    [[noreturn]] void refuseOutput(std::string_view cause) const {
        throw InputError(std::format("its shape is {}, {}", formatShape(output_), cause), "observed");
    }

    void gather() {
        if (!gathers()) {
            return;
        }
        if (!data_ || !hasRows() || !arguments_.indices) {
            throw InputError(PARAMETER("indices") " picks rows of " PARAMETER("data") ", and there are none",
                             "data");
        }
        // An EmbeddingBag has no ids, and its padding is a row of the table.
        if (arguments_.offsets) {
            markIgnored(padding_, *arguments_.indices, arguments_.rules, data_->shape[axis_]);
        }
        data_ = gathered(*data_, axis_, *arguments_.indices, arguments_.rules.wrapNegativeIds, padding_);
    }

    /// How many segments the output has, where each takes data of this shape along the reduced axis.
    [[nodiscard]] std::uint64_t segmentsFor(const Dimensions& data, std::size_t axes = 1) const {
        const std::uint64_t width = elementCount(Lengths(data).first(axis_)) *
                                    elementCount(Lengths(data).subspan(std::min(axis_ + axes, data.size())));
        const std::uint64_t count = elementCount(output_);
        const std::uint64_t found = width == 0 ? 0 : count / width;
        const std::optional<std::uint64_t>& stated = arguments_.segments;
        // A flat dump has lost its shape, and with no `dim` any shape of the right size will do.
        if (Dimensions expected = data; arguments_.rules.dim && output_.size() > 1 && axes == 1) {
            expected[axis_] = stated.value_or(output_[std::min(axis_, output_.size() - 1)]);
            if (expected != output_) {
                refuseOutput(std::format("and reducing axis {} of data of shape {} gives {}{}", axis_,
                                         formatShape(data), formatShape(expected), adviceOnAxis(data)));
            }
        }
        if (stated.value_or(found) != found || found * width != count) {
            refuseOutput(std::format("and must have {} for each {}", counted(width, "element"),
                                     stated ? "of " + counted(*stated, "segment")
                                            : "segment, as the data has for each id"));
        }
        return found;
    }

    [[nodiscard]] std::string adviceOnAxis(Dimensions data) const {
        for (std::size_t axis = 0; axis < data.size() && data.size() == output_.size(); ++axis) {
            const std::uint64_t length = std::exchange(data[axis], output_[axis]);
            if (axis != axis_ && data == output_) {
                return std::format("; " PARAMETER("dim {}") " would fit", axis);
            }
            data[axis] = length;
        }
        return {};
    }

    /// The data's shape. Where there is only a scalar, that is the output's with `rows` along the reduced
    /// axis.
    [[nodiscard]] Dimensions shapeFor(std::uint64_t rows) const {
        if (data_ && hasRows()) {
            return data_->shape;
        }
        Dimensions shape =
            arguments_.rules.dim ? output_ : joined(Dimensions{0}, Dimensions(arguments_.complex ? 1 : 0, 2));
        shape[axis_] = rows;
        return shape;
    }

    void readOffsets(const Array& offsets) {
        if (std::ranges::count_if(offsets.shape, [](std::uint64_t length) { return length != 1; }) > 1 ||
            offsets.values.count == 0) {
            throw InputError(std::format("its shape is {}, and offsets are a vector of one or more",
                                         formatShape(offsets.shape)),
                             "offsets");
        }
        const std::int64_t last = std::max<std::int64_t>(wholeNumbersOf(offsets, "offsets").back(), 0);
        shape_ = shapeFor(static_cast<std::uint64_t>(last));
        if (const std::string advice = adviceOnAxis(shape_); !arguments_.rules.dim && !advice.empty() &&
                                                             shape_.front() == output_.front() &&
                                                             std::cmp_greater(last, shape_.front())) {
            refuseOutput("and the offsets are not along axis 0" + advice);
        }
        segments_ = segmentsFor(shape_);
        ids_ = idsFromOffsets(offsets, shape_[axis_], segments_);
        if (!gathers()) {
            markIgnored(padding_, ids_.ids, arguments_.rules, segments_);
        }
        for (std::size_t row = 0; row < padding_.size(); ++row) {
            ids_.ignored[row] = ids_.ignored[row] || padding_[row];
        }
    }

    void readIndices(Array indices) {
        const std::size_t rank = output_.size() - (arguments_.complex ? 1 : 0);
        // A vector has one index for each row, unless the data is a single slice.
        if (indices.shape.size() == 1 &&
            (!data_ || !hasRows() || data_->shape.front() == indices.shape.front())) {
            indices.shape.push_back(1);
        }
        if (arguments_.rules.dim || indices.shape.empty() || indices.shape.back() == 0 ||
            indices.shape.back() > rank) {
            throw InputError(
                std::format(
                    "its shape is {}. Alone, indices are those of a ScatterND, with no " PARAMETER(
                        "dim") " and a last axis from 1 to {}, "
                               "the rank of the output; for one id a row or a value, use " PARAMETER("ids"),
                    formatShape(indices.shape), rank),
                "indices");
        }
        const Lengths bounds = Lengths(output_).first(indices.shape.back());
        const Lengths slice = Lengths(output_).subspan(bounds.size());
        if (const Dimensions expected = joined(Lengths(indices.shape).first(indices.shape.size() - 1), slice);
            data_ && hasRows() && data_->shape != expected) {
            throw InputError(
                std::format("its shape is {}, and indices of shape {} into {} need data of shape {}",
                            formatShape(data_->shape), formatShape(indices.shape), formatShape(output_),
                            formatShape(expected)),
                "data");
        }
        ids_ = idsFromIndices(indices, bounds, arguments_.rules);
        segments_ = elementCount(bounds);
        shape_ = joined(ids_.ids.shape, slice);
    }

    void readIds(const Array& ids) {
        ids_.ids = ids;
        wrapsNegative_ = arguments_.rules.wrapNegativeIds;
        elementwise_ = arguments_.rules.dim && ids.shape.size() > 1 && !gathers();
        if (elementwise_) {
            return;
        }
        if (arguments_.rules.dim) {
            shape_ = shapeFor(ids.values.count);
        } else {
            // Ids of any shape stand for the data's leading axes.
            shape_ = shapeFor(ids.values.count);
            if (data_ && hasRows()) {
                const std::uint64_t count = data_->values.count;
                const std::uint32_t width =
                    pairArrays(gathers() ? restrided(ids, {ids.values.count}, {1}) : ids, data_).width;
                shape_ = {count / width, width};
            }
        }
        // That the lengths differ is what an audit of a plain sum may be there to show.
        const bool plainSum = axis_ == 0 && !gathers() && !arguments_.initial && !arguments_.factor &&
                              !arguments_.rules.ignoreId &&
                              arguments_.reduce.value_or(Reduce::Sum) == Reduce::Sum;
        if (shape_[axis_] != ids.values.count && !plainSum) {
            throw InputError(std::format("it has {}, and {} {} along axis {}{}",
                                         counted(ids.values.count, "id"),
                                         gathers() ? "the indices pick" : "the data has",
                                         counted(shape_[axis_], "row"), axis_, adviceOnAxis(shape_)),
                             "ids");
        }
        segments_ = segmentsFor(shape_);
        markIgnored(ids_.ignored, ids, arguments_.rules, segments_);
    }

    /// The values, of shape `shape_`, times their factors. Nothing where rows are only counted.
    [[nodiscard]] std::optional<Array> values() const {
        const bool counts = !arguments_.factor && !arguments_.initial &&
                            arguments_.reduce.value_or(Reduce::Sum) <= Reduce::Sum;
        if (!data_ && counts) {
            return std::nullopt;
        }
        Array data = data_.value_or(arrayOf(std::vector<std::int64_t>{1}, Dimensions{}));
        data =
            hasRows() ? data : repeated(data, Lengths(shape_).first(shape_.size() - data.shape.size()), {});
        if (!arguments_.factor) {
            return data;
        }
        const Array& factors = *arguments_.factor;
        const std::uint64_t count = factors.values.count;
        if (count == shape_[axis_]) {
            const std::uint64_t inner = elementCount(Lengths(shape_).subspan(axis_ + 1));
            return multiplied(data, factors, [&](std::size_t i) { return i / inner % count; });
        }
        const bool leads = factors.shape.size() <= data.shape.size() &&
                           std::ranges::equal(factors.shape, Lengths(data.shape).first(factors.shape.size()));
        if (count != 1 && !leads) {
            throw InputError(std::format("its shape is {}, and it must be one number, one for each of the "
                                         "{}, or one for each value",
                                         formatShape(factors.shape), counted(shape_[axis_], "row")),
                             "factor");
        }
        return multiplied(data, factors, [&](std::size_t i) { return i / (data.values.count / count); });
    }

    [[nodiscard]] SegmentArrays paired(const Array& ids, const std::optional<Array>& data,
                                       const Dimensions& shape) const {
        const std::uint64_t outer = elementCount(Lengths(shape).first(axis_));
        const std::uint64_t width = outer * elementCount(Lengths(shape).subspan(axis_ + 1));
        SegmentArrays arrays = pairArrays(ids, {});
        arrays.data = data ? std::optional(data->values) : std::nullopt;
        arrays.owner = std::make_shared<const std::pair<Array, std::optional<Array>>>(ids, data);
        arrays.width = Shape(segments_, width).ny();
        arrays.wrapsNegative = wrapsNegative_;
        arrays.order = {.outer = outer, .segments = segments_};
        return arrays;
    }

    [[nodiscard]] SegmentArrays pairRows() const { return paired(ids_.ids, values(), shape_); }

    /// As in torch.scatter_add_, the ids may be smaller than the data, and than the output. Axes that they
    /// lack at the end repeat them, as in torch_scatter.
    [[nodiscard]] SegmentArrays pairElements() {
        const Dimensions given = ids_.ids.shape;
        shape_ = data_ && hasRows()
                     ? data_->shape
                     : joined(given, Lengths(output_).subspan(std::min(given.size(), output_.size())));
        if (given.size() > shape_.size() || given.size() <= axis_ ||
            !std::ranges::equal(given, Lengths(shape_).first(given.size()), std::less_equal())) {
            throw InputError(std::format("its shape is {}. With " PARAMETER(
                                             "dim") ", ids are a vector, or have the axes of the data, {}, "
                                                    "and are no longer on any",
                                         formatShape(given), formatShape(shape_)),
                             "ids");
        }
        Array ids = repeated(ids_.ids, {}, Lengths(shape_).subspan(given.size()));
        std::optional<Array> data = values();
        data = data ? std::optional(restrided(*data, ids.shape, contiguousStrides(shape_))) : std::nullopt;

        Dimensions covered = ids.shape;
        covered[axis_] = covered.size() == output_.size() ? output_[axis_] : 0;
        const bool partly = covered != output_ && std::ranges::equal(covered, output_, std::less_equal());
        segments_ = partly ? output_[axis_] : segmentsFor(ids.shape);
        markIgnored(ids_.ignored, ids, arguments_.rules, segments_);
        if (partly) {
            ids = positionsIn(output_, ids, std::exchange(axis_, 0), std::exchange(wrapsNegative_, false));
            segments_ = elementCount(output_);
        }
        SegmentArrays arrays = paired(ids, data, ids.shape);
        arrays.idForEachValue = arrays.width > 1;
        return arrays;
    }

    [[nodiscard]] Array initialOutput(const Array& initial) const {
        const std::size_t parts = arguments_.complex ? 1 : 0;
        if (initial.shape.empty() && arguments_.complex) {
            return repeated(arrayOf<double>({numberOf(initial.values[0], initial.values.type), 0}),
                            Lengths(output_).first(output_.size() - parts), {});
        }
        if (initial.shape.empty()) {
            return repeated(initial, output_, {});
        }
        if (initial.values.count != elementCount(output_) ||
            (initial.shape.size() == output_.size() && initial.shape != output_)) {
            throw InputError(std::format("its shape is {}, and that of the output is {}",
                                         formatShape(initial.shape), formatShape(output_)),
                             "initial");
        }
        return initial;
    }

    const Arguments& arguments_;
    const Dimensions& output_;
    std::optional<Array> data_;
    std::size_t axis_;
    Ids ids_{.ids = {}};
    std::vector<bool> padding_;
    Dimensions shape_; ///< of the data, with one axis of rows
    std::uint64_t segments_ = 0;
    bool elementwise_ = false;
    bool wrapsNegative_ = false; ///< and has not been applied to `ids_`
};

/// As many as the offsets or the ids call for.
std::uint64_t defaultSegments(const Arguments& arguments, std::optional<std::uint64_t> rows) {
    if (arguments.offsets) {
        const std::vector<std::int64_t> offsets = wholeNumbersOf(*arguments.offsets, "offsets");
        return offsets.size() -
               (offsets.size() > 1 && (!rows || std::cmp_equal(offsets.back(), *rows)) ? 1 : 0);
    }
    const std::vector<std::int64_t> ids = wholeNumbersOf(arguments.ids.value_or(Array{}), "ids");
    if (ids.empty() || arguments.rules.wrapNegativeIds) {
        throw InputError(PARAMETER("segments") " is missing", "segments");
    }
    return static_cast<std::uint64_t>(std::max<std::int64_t>(std::ranges::max(ids), 0)) + 1;
}

} // namespace

SegmentArrays lower(const Arguments& arguments, const Dimensions& output) {
    return Lowerer(arguments, output).run();
}

Dimensions outputShapeOf(const Arguments& arguments) {
    if (arguments.shape) {
        return joined(*arguments.shape, Dimensions(arguments.complex ? 1 : 0, 2));
    }
    if (arguments.initial && !arguments.initial->shape.empty()) {
        return arguments.initial->shape;
    }
    if (!hasRowsOfData(arguments) && !arguments.rules.dim && (arguments.ids || arguments.offsets)) {
        return joined(
            Dimensions{arguments.segments ? *arguments.segments : defaultSegments(arguments, std::nullopt)},
            Dimensions(arguments.complex ? 1 : 0, 2));
    }
    if (!arguments.data || !hasRowsOfData(arguments) || (!arguments.ids && !arguments.offsets)) {
        throw InputError(PARAMETER("shape") " is missing", "shape");
    }
    Dimensions shape = arguments.data->shape;
    const std::size_t axis = axisOf(arguments, shape.size());
    const std::uint64_t rows = arguments.indices ? arguments.indices->values.count : shape[axis];
    if (arguments.ids && !arguments.indices && arguments.rules.dim) {
        const Dimensions& ids = arguments.ids->shape;
        std::ranges::copy(Lengths(ids).first(ids.size() > 1 ? std::min(ids.size(), shape.size()) : 0),
                          shape.begin());
    } else if (arguments.ids && !arguments.indices && arguments.ids->shape.size() > 1) {
        shape.erase(shape.begin() + 1,
                    shape.begin() + std::min(std::ssize(arguments.ids->shape), std::ssize(shape)));
    }
    shape[axis] = arguments.segments ? *arguments.segments : defaultSegments(arguments, rows);
    return shape;
}

std::string firstBadIndexOf(const Arguments& arguments, const SegmentArrays& arrays) {
    const auto segments = static_cast<double>(arrays.order.segments);
    for (std::size_t i = 0; i < arrays.ids.count; ++i) {
        const double id = numberOf(arrays.ids[i], arrays.ids.type);
        if (arrays.isIgnored(i) || (id < segments && (id >= -segments || !arrays.wrapsNegative))) {
            continue;
        }
        if (!arguments.ids) {
            return std::format("row {} of the indices", i);
        }
        const Array& ids = *arguments.ids;
        const std::size_t given = i / (arrays.ids.count / ids.values.count);
        return std::format("ids{} = {}", formatPlace(placeOf(given, ids.shape)),
                           formatElement(ids.values[given], ids.values.type));
    }
    return {};
}

} // namespace segscope::ops
