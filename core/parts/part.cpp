#include "core/parts/part.h"

#include "core/analysis/analysis.h"
#include "core/scatter/operators.h"
#include "core/sum/answer_builder.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <format>

namespace segscope {
namespace {

/// Two parts can be merged where both this and `describeBins` are the same.
std::string describeWork(const Part& part) {
    const CellPlan& plan = part.partial->plan;
    if (!part.operatorName.empty()) {
        return std::format("{} of {}, with {} in a row", part.operatorName, formatOf(plan.type).name,
                           counted(part.width, "value"));
    }
    const std::string input =
        part.binning ? "points" : std::format("ids with {} each", counted(part.width, "value"));
    if (plan.reduce == Reduce::Count) {
        return std::format("a count of {}{}", plan.input.empty() ? "" : "weighted ", input);
    }
    return std::format("a {} over {}, as {}", nameOf(plan.reduce), input, formatOf(plan.type).name);
}

std::string describeBins(const Part& part) {
    const CellPlan& plan = part.partial->plan;
    if (!part.binning && part.operatorName.empty()) {
        return std::format("{} shown as {}", counted(plan.bins(), "sum"), formatShape(plan.shape));
    }
    std::string text = "shape " + formatShape(plan.shape);
    for (char name = 'x'; const Axis& axis : part.binning ? part.binning->spanAxes() : std::vector<Axis>()) {
        text += std::format(", {} from {} to {}", name++, axis.interval().lo, axis.interval().hi);
        if (const Categories names = axis.categories()) {
            text += " among the categories " + inQuotes(listed(*names));
        } else if (axis.uniform() == nullptr || axis.integer() != nullptr) {
            text += axis.integer() != nullptr ? " in whole numbers" : " in uneven bins";
        }
    }
    return text;
}

std::string_view gridParametersOf(const Part& part) {
    if (part.operatorName.empty()) {
        return part.binning ? PARAMETER("bins") " and " PARAMETER("range")
                            : PARAMETER("segments") " and " PARAMETER("bins");
    }
    return ops::findOperator(part.operatorName).accepts("shape") ? PARAMETER("shape") : PARAMETER("segments");
}

} // namespace

Part partOf(const Result& result, const ColumnLabels& labels) {
    if (!result.primary().answer.partial) {
        throw std::logic_error("the result did not keep its partial");
    }
    const ops::Operation* operation = result.operation();
    const auto* scatter = operation != nullptr ? std::get_if<ops::Scatter>(&operation->step) : nullptr;
    return {.partial = result.primary().answer.partial,
            .binning = result.binning,
            .operatorName = result.operatorName,
            .width = scatter != nullptr ? scatter->map.width : 0,
            .labels = labels};
}

Part partOf(const Problem& problem, const StageProgress& progress) {
    return partOf(analyze(
        problem, {}, {.keepsPartial = true, .rounds = false, .fitsMoments = false, .progress = progress}));
}

Part merge(const Part& earlier, const Part& next) {
    if (describeWork(next) != describeWork(earlier)) {
        throw InputError(std::format("it holds {}, and the parts before it hold {}", describeWork(next),
                                     describeWork(earlier)));
    }
    if (next.binning != earlier.binning || next.partial->plan.shape != earlier.partial->plan.shape) {
        throw InputError(
            std::format("it is on a different grid: it has {}, and the parts before it have {}. Give every "
                        "part the same {}",
                        describeBins(next), describeBins(earlier), gridParametersOf(next)));
    }
    if (earlier.partial->ledger.input + next.partial->ledger.input > maxMergedRows) {
        throw InputError("with it, the parts are past the limit of 2^59 rows");
    }
    Part both = earlier;
    both.partial = std::make_shared<const Partial>(merge(*earlier.partial, *next.partial));
    for (std::size_t i = 0; i < both.labels.size(); ++i) {
        ColumnLabel& label = both.labels[i];
        label = {.name = label.name == next.labels[i].name ? label.name : "",
                 .time = label.time || next.labels[i].time};
    }
    return both;
}

Result resultOf(const Part& part) {
    Side side{.answer = answerOf(part.partial)};
    if (part.binning) {
        side.fit = fitMoments(side.answer.rowCounts(), *part.binning);
    }
    return {.binning = part.binning, .operatorName = part.operatorName, .reference = std::move(side)};
}

} // namespace segscope
