// Probes and traces of a Python function.
#include "app/python/binding/binding.h"

#include "core/analysis/report.h"
#include "core/analysis/wording.h"
#include "core/probe/wording.h"
#include "core/sum/reduce.h"

#include <format>

namespace segscope::python {
namespace {

NumberType typeNamed(const std::string& name, std::string_view parameter) {
    const std::optional<NumberType> type = numberTypeNamed(name);
    return type ? *type
                : throw InputError(
                      std::format("`{}` is {}, and must be a type such as float32, bfloat16 or int64",
                                  parameter, inQuotes(name)));
}

nb::dict caseDict(const probe::Case& input) {
    nb::dict dict;
    dict["data"] = toNumPy(arrayOf(input.values, input.shapeOf(input.ids.size())));
    dict["ids"] = toNumPy(arrayOf(input.ids));
    dict["segments"] = input.segments;
    dict["initial"] =
        input.initial ? toNumPy(arrayOf(*input.initial, input.shapeOf(input.segments))) : nb::none();
    dict["dtype"] = input.type.stored.name();
    dict["reduce"] = std::string(nameOf(input.reduce));
    dict["layout"] = probe::layoutNames[static_cast<std::size_t>(input.layout)];
    return dict;
}

/// `call` gives an array of its own, or else what went wrong.
probe::Kernel kernelCalling(const nb::callable& call) {
    return [&call](const probe::Case& input) {
        const nb::gil_scoped_acquire held;
        const nb::object output = call(caseDict(input));
        if (nb::isinstance<nb::str>(output)) {
            throw probe::KernelError(printable(nb::cast<std::string>(output)));
        }
        try {
            return probe::Output{.bins = numbersIn(output)};
        } catch (const InputError& error) {
            throw probe::KernelError(std::format("its output cannot be read: {}", error.what()));
        }
    };
}

probe::Spec specIn(const Keywords& given) {
    using Names = std::vector<std::string>;
    probe::Spec spec{.types = {},
                     .reductions = {},
                     .features =
                         given.as<std::vector<probe::Features>>("features", "None, or counts of features")
                             .value_or(std::vector<probe::Features>()),
                     .idType = typeNamed(given.text("id_dtype").value_or(""), "id_dtype"),
                     .sortedIds = given.isOn("sorted_ids"),
                     .dropsBadIds = given.choosesSecond("bad_ids", "none", "dropped"),
                     .strided = given.isOn("strided"),
                     .initial = given.isOn("initial"),
                     .excludesInitial = given.isOn("exclude_initial"),
                     .empty = given.number("empty"),
                     .seed = given.count("seed").value_or(0)};
    for (const std::string& name : given.as<Names>("dtype", "types").value_or(Names())) {
        spec.types.push_back(probe::ValueType::of(typeNamed(name, "dtype")));
    }
    std::ranges::transform(given.as<Names>("reduce", "names").value_or(Names()),
                           std::back_inserter(spec.reductions), reduceNamed);
    for (const auto& [name, counts] : {std::pair{"rows", &spec.rows}, {"segments", &spec.segments}}) {
        if (const auto ends =
                given.as<std::pair<std::uint64_t, std::uint64_t>>(name, "a count, or (least, most)")) {
            *counts = {.least = ends->first, .most = ends->second};
        }
    }
    return spec;
}

nb::dict traceDict(const probe::RowTrace& trace) {
    const Dimensions shape = trace.input.shapeOf(trace.input.ids.size());
    std::vector<std::int64_t> segments = trace.wentTo;
    for (std::int64_t& bin : segments) {
        bin /= bin < 0 ? 1 : static_cast<std::int64_t>(trace.input.width());
    }
    const std::string text = fatesOf(trace) + '\n' + summaryOf(trace.findings);
    nb::dict dict;
    dict["times"] = toNumPy(arrayOf(trace.times, shape));
    dict["went_to"] = toNumPy(arrayOf(std::move(segments), shape));
    dict["ok"] = trace.ok();
    dict["text"] = spelled(text, asKeyword);
    dict["json"] = reportOf(trace).text();
    return dict;
}

nb::dict failureDict(probe::Failure failure) {
    const auto missDict = [](const probe::Miss& miss) {
        nb::dict dict = caseDict(miss.input);
        dict["outcome"] = miss.outcome;
        dict["observed"] = miss.bins ? toNumPy(miss.bins->array) : nb::none();
        return dict;
    };
    for (Finding& finding : failure.findings) {
        finding.fix = spelled(finding.fix, asKeyword);
    }
    nb::dict dict;
    dict["shown"] = missDict(failure.shown);
    dict["smallest"] = missDict(failure.smallest);
    dict["varies"] = failure.varies;
    dict["trace"] = failure.trace ? nb::object(traceDict(*failure.trace)) : nb::none();
    dict["headline"] = headlineOf(failure.shown);
    dict["details"] = spelled(detailsOf(failure), asKeyword);
    dict["json"] = Json(Json::Object{{"diagnosis", segscope::reportOf(failure.findings)},
                                     {"smallest_failure", reportOf(failure.smallest)}})
                       .text();
    return dict;
}

/// Each sweep's name and inputs, up to the first that fails, and that failure.
nb::tuple runProbe(const nb::callable& call, const nb::kwargs& keywords) {
    const probe::Spec spec = specIn(Keywords(keywords));
    std::vector<std::pair<std::string, std::size_t>> sweeps;
    const std::optional<probe::Failure> failure = withoutGil([&] {
        std::optional<probe::Failure> found;
        probe::probe(kernelCalling(call), spec,
                     {.explainSeconds = 10, .report = [&](const probe::SweepResult& sweep) {
                          sweeps.emplace_back(sweep.name, sweep.inputs);
                          found = sweep.failure;
                          return !found;
                      }});
        return found;
    });
    return nb::make_tuple(sweeps, failure ? nb::object(failureDict(*failure)) : nb::none());
}

nb::dict runTrace(const nb::callable& call, const nb::kwargs& keywords) {
    const Keywords given(keywords);
    const std::optional<Array> ids = given.array("ids");
    if (!ids || ids->shape.size() != 1 || formatOf(ids->values.type).isFloat()) {
        throw InputError("`ids` must be a vector of integers");
    }
    const auto narrowed = [](std::uint64_t count) {
        return static_cast<std::uint32_t>(std::min<std::uint64_t>(count, INT32_MAX));
    };
    const std::optional<std::uint64_t> features = given.count("features");
    probe::Case input{.ids = numbersOf<std::int64_t>(ids->values),
                      .segments = narrowed(given.count("segments").value_or(0)),
                      .features = features ? probe::Features(narrowed(*features)) : std::nullopt,
                      .type = probe::ValueType::of(typeNamed(given.text("dtype").value_or(""), "dtype")),
                      .reduce = given.reduce().value_or(Reduce::Sum)};
    const probe::TraceLimits limits{.calls = static_cast<int>(narrowed(given.count("max_calls").value_or(0))),
                                    .progress = answeringSignals()};
    const std::uint64_t seed = given.count("seed").value_or(0);
    return traceDict(withoutGil([&] {
        try {
            return probe::trace(kernelCalling(call), std::move(input), limits, seed);
        } catch (const probe::KernelError& error) {
            throw InputError(std::format("`kernel`: {}", error.what()));
        }
    }));
}

} // namespace

void bindProbe(nb::module_& module) {
    module.attr("USUAL_FEATURES") = nb::tuple(nb::cast(probe::usualFeatures()));
    module.def("probe", runProbe);
    module.def("trace", runTrace);
}

} // namespace segscope::python
