#include "app/python/binding/binding.h"

#include "core/analysis/analysis.h"
#include "core/analysis/report.h"
#include "core/analysis/wording.h"
#include "core/diagnosis/trace.h"

namespace segscope::python {
namespace {

Tolerance toleranceIn(const Keywords& given) {
    Tolerance tolerance{.exact = given.isOn("exact"),
                        .relative = given.number("rtol"),
                        .absolute = given.number("atol"),
                        .empty = given.number("empty")};
    if (const std::optional<std::string> name = given.text("accumulator")) {
        tolerance.accumulator =
            static_cast<FloatType>(&findNamed(floatTypes, *name, "accumulator") - floatTypes.data());
    }
    return tolerance;
}

Result auditOf(const nb::kwargs& keywords) {
    const Keywords given(keywords);
    const std::optional<ObservedArray> observed = given.numbers("observed");
    if (!observed) {
        throw nb::type_error("`observed` must be the kernel's output, not None");
    }
    const std::optional<ObservedArray> data = given.numbers("data");
    const std::optional<ObservedArray> initial = given.numbers("initial");
    const ops::Arguments arguments{
        .data = data ? std::optional(data->array) : std::nullopt,
        .ids = given.array("ids"),
        .indices = given.array("indices"),
        .segments = given.count("segments"),
        .offsets = given.array("offsets"),
        .initial = initial ? std::optional(initial->array) : std::nullopt,
        .factor = given.array("factor"),
        .reduce = given.reduce(),
        .rules = {.dim = given.integer("dim"),
                  .ignoreId = given.integer("ignore_id"),
                  .wrapNegativeIds = given.choosesSecond("negative_ids", "drop", "wrap"),
                  .excludeInitial = given.isOn("exclude_initial")},
        .complex = data && data->isComplex()};
    const AnalysisOptions options{.tolerance = toleranceIn(given), .progress = answeringSignals()};
    return withoutGil([&] {
        Result result = analyze(scatterFor(*observed, arguments), *observed, options);
        spellParameters(result, asKeyword);
        return result;
    });
}

std::optional<nb::object> wrongedRowsOf(const Result& result) {
    if (!result.diagnosis.trace && result.verdict() == Verdict::Mismatch) {
        return std::nullopt;
    }
    return toNumPy(withoutGil([&] {
        std::vector<std::int64_t> rows;
        if (result.diagnosis.trace) {
            result.diagnosis.trace->forEachWronged(during(answeringSignals(), {}),
                                                   [&](const diagnosis::WrongedRow& each) {
                                                       rows.push_back(static_cast<std::int64_t>(each.row));
                                                       return true;
                                                   });
        }
        return arrayOf(std::move(rows));
    }));
}

} // namespace

void bindAudit(nb::module_& module) {
    nb::class_<Result>(module, "Audit")
        .def("ok", [](const Result& result) { return result.verdict() != Verdict::Mismatch; })
        .def("text", [](const Result& result) { return conclusionOf(result); })
        .def("json", [](const Result& result) { return reportOf(result).text(); })
        .def("wronged_rows", wrongedRowsOf);
    module.def("audit", auditOf);
}

} // namespace segscope::python
