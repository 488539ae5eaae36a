#include "core/audit/reading.h"

#include "core/support/error.h"

#include <format>

namespace segscope {
namespace {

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
class ShapeReader {
public:
    ShapeReader(const Array& observed, const Array& ids, const ops::Arguments& arguments)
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
            const bool mustBeAxis = arguments_.segments || !couldBeFlat(length);
            if (axis == 0) {
                dim = output_.size() == 2 || mustBeAxis ? std::optional<std::int64_t>(0) : std::nullopt;
            } else if (!dim && mustBeAxis) {
                refuseReading(std::format("a scatter_add along axis {}", axis),
                              std::format("add " PARAMETER("dim {}"), axis));
            } else {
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

} // namespace

Reading readingOf(const Array& observed, const Array& ids, const ops::Arguments& arguments) {
    const ShapeReader reader(observed, ids, arguments);
    return {.dim = reader.dim, .rivalDim = reader.rivalDim};
}

} // namespace segscope
