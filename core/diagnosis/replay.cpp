#include "core/diagnosis/replay.h"

#include "core/diagnosis/joint_errors.h"
#include "core/diagnosis/scan.h"

namespace segscope::diagnosis {

namespace {

/// Whole numbers must be exact, unless the model itself says that they were rounded.
Arithmetic arithmeticOf(const Evidence& evidence, const RowStatistics& statistics, const Model& model) {
    Arithmetic arithmetic(evidence, statistics);
    if (const auto* rounding = model.find<Rounding>()) {
        arithmetic.accumulator = rounding->precision;
        arithmetic.strict = false;
    }
    return arithmetic;
}

template <class Cell>
void reroute(std::vector<Cell>& cells, const Route& route) {
    std::vector<Cell> moved(cells.size());
    for (std::size_t bin = 0; bin < cells.size(); ++bin) {
        if (const std::uint32_t to = (*route.bins)[bin]; to != nowhere) {
            moved[to] = cells[bin];
        }
    }
    cells = std::move(moved);
}

} // namespace

Replay::Replay(const Evidence& evidence, const RowStatistics& statistics, const Model& model,
               const Progress& progress) {
    const Arithmetic arithmetic = arithmeticOf(evidence, statistics, model);
    const Reduction& reduction = model.reductionOf(evidence.rows);
    const std::size_t bins = evidence.observed.size();
    const auto fillCells = [&](const auto& add) {
        cells.resize(bins);
        changed = fill(cells, 0, evidence.rows, model, progress, add);
    };
    if (const auto* addition = model.find<Addition>()) {
        fillCells([&](Running& cell, double value, std::uint32_t bin) {
            addition->add(cell, value, evidence.observed[bin]);
            cell.rows += 1;
        });
    } else if (reduction.reduce == Reduce::Prod) {
        std::vector<long double> products(bins, 1);
        fillCells([&](Running& cell, double value, std::uint32_t bin) {
            products[bin] *= value;
            cell = {.sum = static_cast<double>(products[bin]), .rows = cell.rows + 1};
        });
    } else if (reduction.adds() && (evidence.rows.weighted || model.find<Rounding>() != nullptr ||
                                    reduction.reduce == Reduce::Mean)) {
        terms.resize(bins);
        changed = gatherTerms(terms, 0, evidence.rows, model, arithmetic.accumulator, progress);
    } else {
        fillCells([&](Running& cell, double value, std::uint32_t /*bin*/) { reduction.fold(cell, value); });
    }
    finish(evidence, arithmetic, model);
}

Replay::Replay(const Evidence& evidence, const RowStatistics& statistics, const Model& model,
               const Replay& before, std::span<const Fault> last)
    : terms(before.terms), cells(before.cells), changed(before.changed) {
    for (const Fault& fault : last) {
        if (const auto* route = std::get_if<Route>(&fault.effect)) {
            reroute(cells, *route);
            reroute(terms, *route);
        }
    }
    // Relocations come earlier in the pipeline, and so keep their places.
    changed.resize(model.faults().size());
    finish(evidence, arithmeticOf(evidence, statistics, model), model);
}

Expectation Replay::expect(std::size_t bin, double observed, const Arithmetic& arithmetic,
                           const Reduction& reduction, const Model& model) const {
    if (!terms.empty()) {
        return arithmetic.expect(terms[bin], reduction, bin, observed);
    }
    if (model.find<Addition>() != nullptr) {
        // It has had the last word on the bins that it reached.
        return cells[bin].rows == 0 ? Expectation{.value = reduction.finish({}, bin)}
                                    : arithmetic.expectExactly(cells[bin].sum, observed);
    }
    const double value = reduction.finish(cells[bin], bin);
    return reduction.reduce == Reduce::Prod && cells[bin].rows != 0
               ? arithmetic.expectProduct(value, cells[bin].rows + 1, observed)
               : arithmetic.expectExactly(value, observed);
}

Expectation Replay::expectStored(std::size_t bin, double observed, const Arithmetic& arithmetic,
                                 const Model& model, const Reduction& reduction, const Store& store) const {
    const double unstored =
        store.gain == 1 ? expect(bin, 0, arithmetic, reduction, model).value : observed / store.gain;
    const Expectation own = expect(bin, unstored, arithmetic, reduction, model);
    const double value = rowsIn(bin) == 0 && own.value != 0 ? own.value : store.apply(own.value);
    double more = rowsIn(bin) * store.errorPerRow + arithmetic.expectExactly(value, observed).allowance;
    if (store.gain != store.runs) {
        // A factor, and the products that it gives, are rounded in their turn.
        const double magnitude =
            terms.empty() ? 0 : terms[bin].magnitude() / reduction.divisorOf(bin, std::max(rowsIn(bin), 1.0));
        more += std::abs(store.gain) * magnitude / arithmetic.output.plateau() +
                2 * arithmetic.output.halfUlp(value);
    }
    const double growth = std::abs(store.gain) * (store.runs > 1 ? 2 * store.runs : 1);
    return {.value = value,
            .allowance = growth * own.allowance + more,
            .sigma = growth * own.sigma + more,
            .drift = growth * own.drift + std::copysign(more, own.drift)};
}

void Replay::finish(const Evidence& evidence, const Arithmetic& arithmetic, const Model& model) {
    const Reduction& reduction = model.reductionOf(evidence.rows);
    const auto* store = model.find<Store>();
    const auto expectationOf = [&](std::size_t bin) {
        const double observed = evidence.observed[bin];
        return store != nullptr ? expectStored(bin, observed, arithmetic, model, reduction, *store)
                                : expect(bin, observed, arithmetic, reduction, model);
    };

    sums.resize(evidence.observed.size());
    JointErrors joint;
    bool eachFits = true;
    for (std::size_t bin = 0; bin < sums.size(); ++bin) {
        const Expectation expected = expectationOf(bin);
        sums[bin] = expected.value;
        if (expected.allowance != 0) {
            allowances.resize(sums.size());
            allowances[bin] = expected.allowance;
        }
        eachFits = eachFits && fits(bin, evidence.observed[bin]);
        if (eachFits && !terms.empty()) {
            joint.add(expected, evidence.observed[bin]);
        }
    }
    for (std::size_t bin = 0; eachFits && !joint.pass() && bin < sums.size(); ++bin) {
        allowances[bin] = joint.tightened(expectationOf(bin));
    }
    if (evidence.relative > 0 || evidence.absolute > 0) {
        allowances.resize(sums.size());
        std::ranges::transform(allowances, sums, allowances.begin(), [&](double own, double sum) {
            return std::isfinite(sum) ? std::max(own, evidence.absolute + evidence.relative * std::abs(sum))
                                      : 0;
        });
    }
    findWrong(evidence);
}

void Replay::holdTo(const Evidence& evidence, const std::function<double(double)>& allowanceFor) {
    allowances.resize(sums.size());
    std::ranges::transform(sums, allowances.begin(),
                           [&](double sum) { return std::isfinite(sum) ? allowanceFor(sum) : 0; });
    findWrong(evidence);
}

void Replay::findWrong(const Evidence& evidence) {
    wrong.clear();
    missing = surplus = 0;
    for (std::uint32_t bin = 0; bin < sums.size(); ++bin) {
        if (const double observed = evidence.observed[bin]; !fits(bin, observed)) {
            wrong.push_back(bin);
            const double excess = observed - sums[bin];
            (excess < 0 ? missing : surplus) += std::isfinite(excess) ? std::abs(excess) : 0;
        }
    }
}

} // namespace segscope::diagnosis
