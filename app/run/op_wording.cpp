#include "app/run/op_wording.h"

#include "app/run/wording.h"
#include "core/support/text.h"

#include <format>

namespace segscope {

std::string headline(const OpResult& result) {
    if (!result.difference) {
        return notCompared(result.reference.has_value());
    }
    if (result.difference->bins != 0) {
        return std::format("CPU and GPU differ in {} of {}", grouped(result.difference->bins),
                           counted(result.primary().outcome.result.values.count, "element"));
    }
    return result.difference->any() ? "The elements agree, but the ledgers do not"
                                    : "CPU and GPU agree in every bit";
}

std::string evidence(const OpResult& result) {
    if (result.difference && result.difference->worst) {
        return describeWorst(*result.difference->worst);
    }
    const Ledger& ledger = result.primary().outcome.ledger;
    return std::format("{} of {} used{}.", grouped(ledger.binned), counted(ledger.input, "row"),
                       ledger[Skip::BadId] == 0 ? ""
                                                : std::format("; {} dropped", grouped(ledger[Skip::BadId])));
}

std::string describeArray(const Array& array) {
    return std::format("{} of shape {}", formatOf(array.values.type).name, formatShape(array.shape));
}

std::vector<std::string> describeDropped(const OpResult& result) {
    const ops::IndexTally& dropped = result.primary().outcome.dropped;
    std::vector<std::string> lines;
    if (dropped.negative != 0) {
        lines.push_back("dropped " + counted(dropped.negative, "negative id"));
    }
    if (dropped.bad != 0) {
        lines.push_back("dropped bad indices: " + ops::describeBadIndices(result.request.operation, dropped));
    }
    return lines;
}

} // namespace segscope
