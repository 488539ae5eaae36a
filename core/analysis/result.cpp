#include "core/analysis/result.h"

#include "core/diagnosis/trace.h"

namespace segscope {

std::int64_t Result::valuesPerRow() const {
    const ops::SegmentArrays* scatter = arrays();
    if (scatter == nullptr || isOperator() || scatter->idForEachValue ||
        (diagnosis.trace && !diagnosis.trace->treatsRowsWhole())) {
        return 1;
    }
    const std::int64_t width = scatter->width;
    bool whole = true;
    forEachSide([&](Role /*role*/, const Side& side) {
        const Ledger& ledger = side.answer.ledger;
        whole = whole && ledger.binned % width == 0 && ledger[Skip::NotFinite] == 0 &&
                ledger.noValue % width == 0;
    });
    return whole ? width : 1;
}

Ledger Result::rowLedger(const Side& side) const {
    Ledger ledger = side.answer.ledger;
    const std::int64_t width = valuesPerRow();
    for (std::int64_t* count :
         {&ledger.input, &ledger.binned, &ledger[Skip::BadId], &ledger.noValue, &ledger.ignored}) {
        *count /= width;
    }
    return ledger;
}

} // namespace segscope
