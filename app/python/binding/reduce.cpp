// Exact histograms and segment reductions, whole or in parts.
#include "app/python/binding/binding.h"
#include "core/analysis/analysis.h"
#include "core/histogram/axes_spec.h"
#include "core/parts/part_file.h"
#include "core/scatter/operators.h"

#include <format>

namespace segscope::python {
namespace {

using Ends = std::pair<double, double>;

Source sourceIn(const Keywords& given) {
    std::vector<Array> coordinates;
    for (const char* name : {"x", "y"}) {
        if (const std::optional<Array> values = given.array(name)) {
            coordinates.push_back(*values);
        }
    }
    const Source source(coordinates, given.array("weights"));
    return source.reducedBy(given.reduce().value_or(source.reduce()));
}

std::vector<Ends> endsOf(std::span<const Interval> intervals) {
    std::vector<Ends> ends;
    std::ranges::transform(intervals, std::back_inserter(ends),
                           [](Interval each) { return Ends(each.lo, each.hi); });
    return ends;
}

std::vector<Ends> extentIn(const nb::kwargs& keywords) {
    const Source source = sourceIn(Keywords(keywords));
    return endsOf(withoutGil([&] { return source.extent(during(answeringSignals(), {})); }));
}

std::vector<Ends> defaultRangeIn(const nb::kwargs& keywords) {
    const Source source = sourceIn(Keywords(keywords));
    return endsOf(withoutGil([&] { return source.defaultRange(during(answeringSignals(), {})); }));
}

Problem histogramIn(const nb::kwargs& keywords) {
    const Keywords given(keywords);
    const Source source = sourceIn(given);
    AxesSpec spec{.bins = given.as<Dimensions>("bins", "counts").value_or(Dimensions())};

    for (const auto& [lo, hi] : given.as<std::vector<Ends>>("range", "pairs").value_or(std::vector<Ends>())) {
        spec.range.emplace_back(Interval{.lo = lo, .hi = hi});
    }
    using Edges = std::vector<std::vector<double>>;
    for (std::size_t axis = 0; const auto& edges : given.as<Edges>("edges", "lists").value_or(Edges())) {
        spec.along.at(axis++).edges = edges;
    }
    return HistogramProblem{.points = source, .binning = binningOf(spec, source)};
}

Problem segmentsIn(const nb::kwargs& keywords) {
    const Keywords given(keywords);
    const Reduce reduce = given.reduce().value_or(Reduce::Sum);
    if (reduce == Reduce::Prod) {
        throw InputError("a product cannot be exact, so only an audit or a probe takes it");
    }
    const ops::Arguments arguments{.data = given.array("data"),
                                   .ids = given.array("ids"),
                                   .segments = given.count("segments"),
                                   .badIndices = given.choosesSecond("bad_indices", "error", "ignore")
                                                     ? ops::BadIndices::Ignore
                                                     : ops::BadIndices::Error,
                                   .empty = given.number("empty")};
    return withoutGil([&] {
        return ops::findOperator(std::format("unsorted-segment-{}", nameOf(reduce))).plan(arguments);
    });
}

/// The array, the edges of each axis, and the rows that were given and that were binned.
nb::tuple outcomeOf(const Result& result) {
    nb::list edges;
    for (const Axis& axis : result.axes()) {
        edges.append(toNumPy(arrayOf(axis.edges())));
    }
    const Answer& answer = result.primary().answer;
    return nb::make_tuple(toNumPy(answer.shown()), edges, answer.ledger.input, answer.ledger.binned);
}

/// A `Problem` is a variant, which nanobind would try to convert.
struct Job {
    Problem problem;
};

} // namespace

void bindReduce(nb::module_& module) {
    nb::class_<Part>(module, "Part")
        .def("merge", [](const Part& a, const Part& b) { return withoutGil([&] { return merge(a, b); }); })
        .def("finish", [](const Part& part) { return outcomeOf(withoutGil([&] { return resultOf(part); })); })
        // A pickle is a .segpart file, which every later release opens.
        .def("__getstate__",
             [](const Part& part) {
                 const std::string bytes = withoutGil([&] { return formatPart(part); });
                 return nb::bytes(bytes.data(), bytes.size());
             })
        .def("__setstate__", [](Part* part, const nb::bytes& bytes) {
            const std::string_view view(bytes.c_str(), bytes.size());
            std::construct_at(part, withoutGil([&] { return parsePart(view); }));
        });
    nb::class_<Job>(module, "Job")
        .def("solve",
             [](const Job& job) {
                 return outcomeOf(withoutGil([&] {
                     return analyze(job.problem, {}, {.fitsMoments = false, .progress = answeringSignals()});
                 }));
             })
        .def("part", [](const Job& job) {
            return withoutGil([&] { return partOf(job.problem, answeringSignals()); });
        });
    module.def("extent", extentIn);
    module.def("default_range", defaultRangeIn);
    module.def("histogram", [](const nb::kwargs& keywords) { return Job{histogramIn(keywords)}; });
    module.def("segments", [](const nb::kwargs& keywords) { return Job{segmentsIn(keywords)}; });
}

} // namespace segscope::python
