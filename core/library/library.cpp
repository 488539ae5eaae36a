// The public functions: a front end that takes arrays in memory, and words parameters as its own arguments.

#include "core/analysis/analysis.h"
#include "core/analysis/report.h"
#include "core/analysis/wording.h"
#include "core/histogram/axes_spec.h"
#include "core/parts/part_file.h"
#include "core/scatter/operators.h"
#include "core/segscope.h"

#include <format>

namespace segscope {
namespace {

std::string_view memberFor(std::string_view parameter) {
    constexpr auto renamed =
        std::to_array<std::pair<std::string_view, std::string_view>>({{"bad-indices", "ignoreBadIndices"},
                                                                      {"rtol", "relative"},
                                                                      {"weight", "weights"},
                                                                      {"ignore-id", "ignoreId"},
                                                                      {"negative-ids", "wrapNegativeIds"},
                                                                      {"exclude-initial", "excludeInitial"},
                                                                      {"layout", "yFirst"}});
    const auto* found = std::ranges::find(renamed, parameter, [](const auto& pair) { return pair.first; });
    return found != renamed.end() ? found->second : parameter;
}

std::string asMember(std::string_view name, std::string_view value) {
    const bool showsValue = name == "dim" || name == "accumulator" || name == "reduce" || name == "empty";
    return std::format("`{}`{}", memberFor(name),
                       showsValue && !value.empty() ? std::format(" = {}", value) : "");
}

auto inOwnWords(const auto& work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw InputError(spelled(error, asMember), memberFor(error.parameter()));
    }
}

std::optional<Array> arrayFrom(const std::optional<ArrayView>& view) {
    return view ? std::optional(segscope::arrayFrom(*view)) : std::nullopt;
}

Problem problemOf(const Points& points, const std::optional<Array>& observed = {}) {
    std::vector<Array> coordinates;
    std::ranges::transform(points.axes, std::back_inserter(coordinates),
                           [](const Coordinate& axis) { return segscope::arrayFrom(axis.values); });
    Source source(coordinates, arrayFrom(points.weights));
    source = source.reducedBy(points.reduce.value_or(source.reduce()));

    AxesSpec spec{.bins = {}};
    std::uint64_t givenBins = 1;
    for (const Coordinate& axis : points.axes) {
        givenBins *= std::clamp<std::uint64_t>(axis.bins.value_or(1), 1, maxBins);
    }
    const std::uint64_t defaultBins =
        observed ? std::max<std::uint64_t>(observed->values.count / givenBins, 1) : AxesSpec{}.bins[0];
    for (const Coordinate& axis : points.axes) {
        spec.bins.push_back(axis.bins.value_or(defaultBins));
        spec.range.push_back(axis.range);
    }
    if (observed &&
        std::ranges::none_of(points.axes, [](const Coordinate& axis) { return axis.bins.has_value(); })) {
        spec.bins.clear();
    }
    return HistogramProblem{.points = source,
                            .binning = observed ? binningFor(*observed, spec, source, points.layout)
                                                : binningOf(spec, source),
                            .layout = points.layout};
}

Problem problemOf(const Segments& input, const Array& observed) {
    return scatterFor({.array = observed}, {.data = arrayFrom(input.data),
                                            .ids = arrayFrom(input.ids),
                                            .indices = arrayFrom(input.indices),
                                            .segments = input.segments,
                                            .offsets = arrayFrom(input.offsets),
                                            .initial = arrayFrom(input.initial),
                                            .factor = arrayFrom(input.factor),
                                            .reduce = input.reduce,
                                            .rules = input.rules});
}

Problem problemOf(const OperatorCall& call) {
    return ops::findOperator(call.name).plan(
        {.data = arrayFrom(call.data),
         .ids = arrayFrom(call.ids),
         .indices = arrayFrom(call.indices),
         .edges = arrayFrom(call.edges),
         .segments = call.segments,
         .shape = call.shape,
         .badIndices = call.ignoreBadIndices ? ops::BadIndices::Ignore : ops::BadIndices::Error,
         .offsets = arrayFrom(call.offsets),
         .initial = arrayFrom(call.initial),
         .factor = arrayFrom(call.factor),
         .reduce = call.reduce,
         .rules = call.rules,
         .empty = call.empty});
}

/// The result's problem points into the caller's arrays, and a report never reads them.
Report finished(Result result) {
    spellParameters(result, asMember);
    // A report gives views, so it keeps its array in the caller's order.
    if (result.foreign && result.reference && !result.binning) {
        result.reference->answer.values = result.arrayOf(*result.reference);
        result.foreign->order = {};
    }
    return Report(std::make_shared<const Result>(std::move(result)));
}

Report solved(const auto& input) {
    return inOwnWords([&] { return finished(analyze(problemOf(input), {})); });
}

Report audited(const ArrayView& view, const auto& input, const Tolerance& tolerance) {
    return inOwnWords([&] {
        const Array observed = segscope::arrayFrom(view);
        return finished(
            analyze(problemOf(input, observed), ObservedArray{.array = observed}, {.tolerance = tolerance}));
    });
}

std::string partialOf(const auto& input) {
    return inOwnWords([&] { return formatPart(partOf(problemOf(input))); });
}

} // namespace

ArrayView Report::array() const& {
    const Array array = result_->arrayOf(result_->primary());
    return {array.values.data, array.values.type, array.shape};
}

std::span<const std::byte> Report::bytesAs(ElementType type) const {
    const Array& array = result_->primary().answer.shown();
    if (array.values.type != type) {
        throw InputError(
            std::format("the result is {}, and not {}", describeArray(array), formatOf(type).name));
    }
    return array.bytes();
}

std::vector<double> Report::edges(std::size_t axis) const {
    const std::vector<Axis> axes = result_->axes();
    if (axis >= axes.size()) {
        throw InputError(std::format("the result has no axis {} with edges", axis), "axis");
    }
    return axes[axis].edges();
}

const Ledger& Report::ledger() const& {
    return result_->primary().answer.ledger;
}

bool Report::ok() const {
    return result_->verdict() != Verdict::Mismatch;
}

std::optional<double> Report::sensitivity() const {
    return result_->foreign ? result_->foreign->sensitivity : std::nullopt;
}

std::vector<std::string> Report::causes() const {
    std::vector<std::string> names;
    for (const Finding& finding : result_->diagnosis.findings) {
        names.emplace_back(nameOf(finding.cause));
    }
    return names;
}

std::string Report::text() const {
    return result_->difference ? conclusionOf(*result_) : evidence(*result_) + '\n';
}

std::string Report::json() const {
    return reportOf(*result_).text();
}

Report histogram(const Points& points) {
    return solved(points);
}

Report compute(const OperatorCall& call) {
    return solved(call);
}

Report audit(const ArrayView& observed, const Segments& input, const Tolerance& tolerance) {
    return audited(observed, input, tolerance);
}

Report audit(const ArrayView& observed, const Points& input, const Tolerance& tolerance) {
    return audited(observed, input, tolerance);
}

std::string partial(const Points& points) {
    return partialOf(points);
}

std::string partial(const OperatorCall& call) {
    return partialOf(call);
}

Report merge(std::span<const std::string> parts) {
    return inOwnWords([&] {
        std::optional<Part> total;
        for (std::size_t i = 0; i < parts.size(); ++i) {
            try {
                total = total ? merge(*total, parsePart(parts[i])) : parsePart(parts[i]);
            } catch (const InputError& error) {
                throw InputError(std::format("parts[{}]: {}", i, error.what()), "parts");
            }
        }
        if (!total) {
            throw InputError("there are no parts to merge", "parts");
        }
        return finished(resultOf(*total));
    });
}

} // namespace segscope
