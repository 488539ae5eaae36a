#include "core/probe/trial.h"

#include "core/analysis/analysis.h"
#include "core/support/text.h"

#include <format>

namespace segscope::probe {
namespace {

/// A case reduces exactly in float64, so a plain loop is its reference.
class Reference {
public:
    Reference(const Case& input, const ObservedArray& output, std::optional<double> empty)
        : input_(input),
          output_(output),
          reduction_{.reduce = input.reduce,
                     .initial = input.initial ? std::optional(arrayOf(*input.initial)) : std::nullopt,
                     .excludesInitial = input.excludesInitial,
                     .empty = empty.value_or(input.reduce == Reduce::Prod ? 1 : 0)},
          emptyIsOpen_(!empty && input.reduce != Reduce::Sum),
          cells_(input.bins()) {
        for (std::size_t position = 0; position < input.values.size(); ++position) {
            if (const std::uint32_t bin = input.binOf(position); bin != diagnosis::nowhere) {
                reduction_.fold(cells_[bin], input.values[position]);
            }
            largest_ = std::max(largest_, std::abs(input.values[position]));
        }
    }

    /// At the first wrong bin.
    std::optional<Miss> firstMiss() {
        const std::vector<double> found = numbersOf<double>(output_.array.values);
        for (std::size_t bin = 0; bin < found.size(); ++bin) {
            // The first empty bin chooses what all of them hold.
            if (cells_[bin].rows == 0 && !input_.initial && std::exchange(emptyIsOpen_, false) &&
                isUsualEmpty(found[bin])) {
                reduction_.empty = found[bin];
            }
            const double right = reduction_.finish(cells_[bin], bin);
            if (gapBetween({right}, {found[bin]}) > allowance(cells_[bin].rows, right)) {
                return Miss{.input = input_,
                            .outcome = std::format("{}{} holds {} in place of {}", input_.nameOf(bin),
                                                   cells_[bin].rows == 0 ? ", which has no rows," : "",
                                                   std::isnan(found[bin]) ? "NaN" : formatAmount(found[bin]),
                                                   formatAmount(right)),
                            .bins = output_,
                            .inEmptySegment = cells_[bin].rows == 0};
            }
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] bool isUsualEmpty(double value) const {
        const auto isExtremeOf = [&](const NumberType& type) {
            const Interval extremes = extremesOf(type);
            return input_.reduce == Reduce::Min ? value >= extremes.hi : value <= extremes.lo;
        };
        return value == 0 || std::isnan(value) ||
               (reduction_.picks() &&
                (isExtremeOf(input_.type.stored) ||
                 isExtremeOf(numberTypeNamed(output_.type).value_or(input_.type.stored))));
    }

    /// Only a mean rounds: where it divides, or where it divides each value before it adds them.
    [[nodiscard]] double allowance(double rows, double right) const {
        if (input_.reduce != Reduce::Mean || rows == 0) {
            return 0;
        }
        if (!formatOf(output_.array.values.type).isFloat()) {
            return 1 - 0.5 / (rows + 1);
        }
        const Precision own =
            input_.type.stored.isFloat() ? input_.type.stored.precision() : precisions::float32;
        const Precision adding = own.digits < precisions::float32.digits ? precisions::float32 : own;
        return 4 * own.halfUlp(right) + std::min(rows + 2, 8 * std::sqrt(rows)) * adding.halfUlp(largest_);
    }

    const Case& input_;
    const ObservedArray& output_;
    diagnosis::Reduction reduction_;
    bool emptyIsOpen_;
    std::vector<diagnosis::Running> cells_;
    double largest_ = 0;
};

/// In the kernel's own type, since a diagnosis may suspect that its bits were misread.
template <class Number>
Array storedAs(const NumberType& type, const std::vector<Number>& numbers, const Dimensions& shape) {
    const NumberType holder = numberTypeOf(type.holder());
    const std::string bytes = bytesAs(holder, std::span(numbers));
    return Array::holding(std::vector(bytes.begin(), bytes.end()), shape, type.holder());
}

} // namespace

bool hasShapeFor(const Case& input, const ObservedArray& bins) {
    Dimensions given = bins.array.shape;
    Dimensions wanted = input.shapeOf(input.segments);
    std::erase(given, 1);
    std::erase(wanted, 1);
    return !bins.isComplex() && (given == wanted || bins.array.shape == Dimensions{input.bins()});
}

std::optional<Miss> tryCase(const Kernel& kernel, const Case& input, int calls, std::optional<double> empty) {
    using enum Miss::Kind;
    for (int call = 0; call < calls; ++call) {
        try {
            const auto [bins, complaint] = kernel(input);
            if (!hasShapeFor(input, bins)) {
                return Miss{.input = input,
                            .kind = Shape,
                            .outcome = std::format("its output is {} of shape {}, in place of {}", bins.type,
                                                   formatShape(bins.array.shape),
                                                   formatShape(input.shapeOf(input.segments)))};
            }
            if (std::optional<Miss> miss = Reference(input, bins, empty).firstMiss()) {
                return miss;
            }
            if (!complaint.empty()) {
                return Miss{.input = input, .kind = Complaint, .outcome = complaint};
            }
        } catch (const KernelError& error) {
            return Miss{.input = input, .kind = Error, .outcome = error.what()};
        }
    }
    return std::nullopt;
}

bool areSame(std::span<const double> a, std::span<const double> b) {
    return std::ranges::equal(a, b, [](double x, double y) { return gapBetween({x}, {y}) == 0; });
}

bool hasExactCause(std::span<const Finding> findings) {
    return std::ranges::count(findings, Confidence::Exact, &Finding::confidence) != 0;
}

std::vector<Finding> causesOf(const Case& input, const ObservedArray& bins, std::optional<double> empty,
                              const StageProgress& progress) {
    ObservedArray observed = bins;
    observed.array.shape = input.shapeOf(input.segments);
    const NumberType& type = input.type.stored;
    const ops::Arguments arguments{
        .data = input.type.onlyOnes && !input.features
                    ? std::nullopt
                    : std::optional(storedAs(type, input.values, input.shapeOf(input.ids.size()))),
        .ids = arrayOf(input.ids),
        .segments = input.segments,
        .initial = input.initial ? std::optional(storedAs(type, *input.initial, observed.array.shape))
                                 : std::nullopt,
        .reduce = input.reduce,
        .rules = {.dim = input.features ? std::optional<std::int64_t>(0) : std::nullopt,
                  .excludeInitial = input.initial && input.excludesInitial}};
    try {
        return analyze(scatterFor(observed, arguments), observed,
                       {.tolerance = {.empty = empty}, .progress = progress})
            .diagnosis.findings;
    } catch (const InputError&) {
        return {}; // the audit has limits of its own, and the failure stands without a cause
    }
}

} // namespace segscope::probe
