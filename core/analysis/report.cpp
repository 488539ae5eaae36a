#include "core/analysis/report.h"

#include "core/sum/value_statistics.h"

#include <ranges>

namespace segscope {
namespace {

using Object = Json::Object;

Json elementJson(std::uint64_t bits, ElementType type) {
    return type == ElementType::Int64 ? Json(bits) : Json(numberOf(bits, type));
}

/// Exact for integers while it fits int64, and otherwise rounded once.
Json totalOf(const Values& values) {
    const ValueStatistics statistics(values);
    const CellLayout layout = statistics.sumLayout(values.count);
    const std::vector<Limb> cell = statistics.total(layout);
    const auto whole = formatOf(values.type).isFloat()
                           ? std::nullopt
                           : valueOfCell(cell.data(), layout, Reduce::Sum, ElementType::Int64);
    return whole
               ? Json(*whole)
               : elementJson(valueOfCell(cell.data(), layout, Reduce::Sum, ElementType::Float64).value_or(0),
                             ElementType::Float64);
}

Json totalOf(const Answer& answer) {
    if (answer.reduce == Reduce::Count && answer.counts) {
        return answer.ledger.binned;
    }
    return answer.weights && answer.shown().values.type != ElementType::Int64
               ? Json(answer.weights->binned)
               : totalOf(answer.shown().values);
}

Json ledgerJson(const Answer& answer, bool ofOperator) {
    const Ledger& ledger = answer.ledger;
    Json json = Object{{"input", ledger.input},
                       {"binned", answer.binnedIsKnown ? Json(ledger.binned) : Json()},
                       {"outside", ledger.outside()},
                       {"outside_by_side", Object{{"below_x", ledger[Skip::BelowX]},
                                                  {"above_x", ledger[Skip::AboveX]},
                                                  {"below_y", ledger[Skip::BelowY]},
                                                  {"above_y", ledger[Skip::AboveY]}}},
                       {"not_finite", ledger[Skip::NotFinite]},
                       {"bad_id", ledger[Skip::BadId]},
                       {"ignored", ledger.ignored},
                       {"filtered", ledger.filtered},
                       {"no_value", ledger.noValue},
                       {"bad_cell", ledger.badCell},
                       {"bad_row", ledger.badRow},
                       {"unaccounted", answer.binnedIsKnown ? Json(ledger.unaccounted()) : Json()}};
    if (const auto& weights = answer.weights) {
        json["weight"] = Object{{"input", weights->input},
                                {"binned", weights->binned},
                                {"outside", weights->outside},
                                {"not_finite", weights->skipped[static_cast<std::size_t>(Skip::NotFinite)]},
                                {"unaccounted", weights->unaccounted}};
    }
    if (ofOperator) {
        json["bad_id_by_cause"] =
            Object{{"negative_id", answer.dropped.negative}, {"out_of_range", answer.dropped.bad}};
    }
    return json;
}

Json sideJson(const Side& side, bool ofOperator) {
    Json json = Object{{"seconds", side.seconds},
                       {"total", totalOf(side.answer)},
                       {"ledger", ledgerJson(side.answer, ofOperator)}};
    if (side.fit) {
        json["fit"] = Object{{"mean", Json::listOf(side.fit->mean)},
                             {"covariance", Json::listOf(side.fit->covariance,
                                                         [](const auto& row) { return Json::listOf(row); })}};
    }
    return json;
}

Json binJson(const DifferingBin& bin) {
    return Object{{"bin", Json::listOf(bin.place)},
                  {"reference", elementJson(bin.reference, bin.type)},
                  {"observed", elementJson(bin.observed, bin.type)}};
}

Json differenceJson(const Result& result, const Difference& difference) {
    const auto& weight = difference.weight;
    Json json = Object{{"bins", difference.bins},
                       {"missing", weight ? Json(weight->missing) : Json(difference.missing)},
                       {"surplus", weight ? Json(weight->surplus) : Json(difference.surplus)}};
    if (std::optional<DifferingBin> worst = difference.worst) {
        // In schema 1, a histogram's own bins always have two indices.
        worst->place.resize(result.binning && (result.onGpu || !result.foreign) ? 2 : worst->place.size());
        json["worst"] = binJson(*worst);
    }
    return json;
}

Json axisJson(const Axis& axis) {
    if (axis.categories()) {
        const auto nameOfBin = [&](std::uint32_t bin) { return axis.integer()->nameOf(bin); };
        return Object{{"kind", "category"},
                      {"categories", Json::listOf(std::views::iota(0U, axis.bins()), nameOfBin)}};
    }
    if (axis.uniform() != nullptr) {
        return Object{{"kind", axis.integer() != nullptr ? "integer" : "linear"}};
    }
    return Object{{"kind", axis.isLog() ? "log" : "edges"}};
}

/// In schema 1, a histogram of x alone has one bin along y, from -0.5 to 0.5.
Json gridJson(const Result& result) {
    const Dimensions& own = result.primary().answer.shown().shape;
    Json json = Object{
        {"bins", Json::listOf((result.problem ? layoutOf(*result.problem) : Shape::of(own)).dimensions())}};
    if (const std::vector<Axis> axes = result.axes(); !axes.empty()) {
        const Interval x = axes[0].interval();
        const Interval y = axes.size() > 1 ? axes[1].interval() : Interval{.lo = -0.5, .hi = 0.5};
        json["range"] = Json::List{x.lo, x.hi, y.lo, y.hi};
        json["axes"] = Json::listOf(axes, axisJson);
    }
    return json;
}

} // namespace

Json reportOf(const Result& result) {
    constexpr std::array verdicts{"match", "mismatch", "unchecked"};
    Json report = Object{{"schema", reportSchema},
                         {"verdict", verdicts[static_cast<std::size_t>(result.verdict())]},
                         {"diagnosis", reportOf(result.diagnosis.findings)}};
    result.forEachSide([&](Role role, const Side& side) {
        report[role == Role::Reference ? "reference" : "observed"] = sideJson(side, result.isOperator());
    });
    if (result.difference) {
        report["difference"] = differenceJson(result, *result.difference);
    }
    if (const auto& foreign = result.foreign) {
        report["observed"]["dtype"] = foreign->type;
        report["observed"]["shape"] = Json::listOf(foreign->shape);
        if (foreign->sensitivity) {
            report["sensitivity"] = *foreign->sensitivity;
            report["notes"] = Json::listOf(foreign->notes);
        }
        if (const auto& tolerated = foreign->tolerated) {
            report["tolerated"] = Object{{"bins", tolerated->bins},
                                         {"reason", tolerated->byNumbers ? "tolerance" : "rounding"},
                                         {"error", tolerated->error},
                                         {"relative_error", tolerated->relativeError},
                                         {"worst", binJson(tolerated->worst)}};
        }
    }
    const Answer& answer = result.primary().answer;
    if (result.isOperator()) {
        report["operator"] = result.operatorName;
        report["result"] = Object{{"dtype", formatOf(answer.shown().values.type).name},
                                  {"shape", Json::listOf(answer.shown().shape)}};
    } else {
        report["grid"] = gridJson(result);
        report["reduce"] = nameOf(answer.reduce);
    }
    return report;
}

Json reportOf(std::span<const Finding> findings) {
    return Json::listOf(findings, [](const Finding& finding) {
        constexpr std::array relations{"first", "and", "or"};
        Object parameters;
        if (!finding.parameter.name.empty()) {
            parameters[std::string(finding.parameter.name)] = finding.parameter.value;
        }
        return Object{{"cause", nameOf(finding.cause)},
                      {"confidence", nameOf(finding.confidence)},
                      {"explanation", finding.explanation},
                      {"fix", finding.fix},
                      {"parameters", parameters},
                      {"relation", relations[static_cast<std::size_t>(finding.relation)]}};
    });
}

} // namespace segscope
