#include "core/diagnosis/replay.h"

#include "core/diagnosis/scan.h"
#include "core/platform/compiler.h"

namespace segscope::diagnosis {

namespace {

/// Calls `add(cell, value, bin)` for each row that lands.
template <class Cell>
std::vector<std::uint64_t> fill(std::vector<Cell>& cells, const Evidence& evidence, const Model& model,
                                const Progress& progress, auto add) {
    cells.resize(evidence.observed.size());
    return scan(evidence.rows, model, progress,
                [&](std::span<const std::uint32_t> bins, std::span<const double> values) {
                    constexpr std::size_t ahead = 16;
                    for (std::size_t i = 0; i < bins.size(); ++i) {
                        if (i + ahead < bins.size() && bins[i + ahead] != nowhere) {
                            prefetch<Access::Write>(&cells[bins[i + ahead]]);
                        }
                        if (bins[i] != nowhere) {
                            add(cells[bins[i]], values[i], bins[i]);
                        }
                    }
                });
}

/// Whole numbers must be exact, unless the model itself says that they were rounded.
Precision precisionFor(const Evidence& evidence, bool whole, const Model& model) {
    if (const auto* rounding = model.find<Rounding>()) {
        return rounding->precision;
    }
    return whole ? precisions::float64 : evidence.precision;
}

/// The factor that tightens the allowances if the errors are biased. It is 1 if a bin is wrong already.
double biasFactor(const Replay& replay, std::span<const double> observed) {
    Bias errors;
    for (std::size_t bin = 0; bin < replay.terms.size(); ++bin) {
        if (!replay.fits(bin, observed[bin])) {
            return 1;
        }
        errors.add(replay.terms[bin], observed[bin], replay.allowances[bin]);
    }
    return errors.factor();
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

void Bias::add(const Terms& terms, double observed, double allowance) {
    if (const double sum = terms.sum(); std::isfinite(sum) && allowance > 0) {
        error_ += (observed - sum) * std::copysign(1, sum);
        drift_ += terms.drift() * std::copysign(1, sum);
        allowed_ += allowance;
        spread_ = std::hypot(spread_, allowance);
    }
}

double Bias::factor() const {
    const bool biased = std::abs(error_) > spread_ + driftHeadroom * std::abs(drift_);
    return biased ? std::abs(error_) / allowed_ / 2 : 1;
}

Replay::Replay(const Evidence& evidence, const RowStatistics& statistics, const Model& model,
               const Progress& progress) {
    if (const auto* addition = model.find<Addition>()) {
        std::vector<Running> cells;
        changed = fill(cells, evidence, model, progress, [&](Running& cell, double value, std::uint32_t bin) {
            addition->add(cell, value, evidence.observed[bin]);
            cell.rows += 1;
        });
        sums.resize(cells.size());
        std::ranges::transform(cells, sums.begin(), &Running::sum);
    } else if (evidence.rows.weighted || model.find<Rounding>() != nullptr) {
        const Precision precision = precisionFor(evidence, statistics.whole, model);
        changed = fill(
            terms, evidence, model, progress,
            [precision](Terms& cell, double value, std::uint32_t /*bin*/) { cell.add(value, precision); });
        sums.resize(terms.size());
    } else {
        changed = fill(sums, evidence, model, progress,
                       [](double& sum, double value, std::uint32_t /*bin*/) { sum += value; });
    }
    finish(evidence, statistics.whole, model);
}

Replay::Replay(const Evidence& evidence, const RowStatistics& statistics, const Model& model,
               const Replay& before, std::span<const Fault> last)
    : sums(before.sums), terms(before.terms), changed(before.changed) {
    for (const Fault& fault : last) {
        if (const auto* route = std::get_if<Route>(&fault.effect)) {
            reroute(sums, *route);
            reroute(terms, *route);
        }
    }
    // Relocations come earlier in the pipeline, and so keep their places.
    changed.resize(model.faults().size());
    finish(evidence, statistics.whole, model);
}

void Replay::finish(const Evidence& evidence, bool whole, const Model& model) {
    const Precision precision = precisionFor(evidence, whole, model);
    const auto* store = model.find<Store>();
    // After k runs into one output, a sum has k times the terms, each rounded k times as coarsely.
    const double growth = store != nullptr ? store->apply(1) : 1;
    allowances.resize(terms.size());
    for (std::size_t bin = 0; bin < terms.size(); ++bin) {
        sums[bin] = terms[bin].sum();
        if (!whole || terms[bin].magnitude() > precision.plateau()) {
            allowances[bin] = growth > 1 ? terms[bin].allowance(precision, evidence.observed[bin] / growth) *
                                               2 * growth * growth
                                         : terms[bin].allowance(precision, evidence.observed[bin]);
        }
    }
    if (store != nullptr) {
        std::ranges::transform(sums, sums.begin(), store->apply);
    }
    if (const double factor = store == nullptr ? biasFactor(*this, evidence.observed) : 1; factor < 1) {
        std::ranges::transform(allowances, allowances.begin(),
                               [factor](double each) { return each * factor; });
    }
    if (evidence.relative > 0 || evidence.absolute > 0) {
        allowances.resize(sums.size());
        std::ranges::transform(allowances, sums, allowances.begin(), [&](double own, double sum) {
            return std::isfinite(sum) ? std::max(own, evidence.absolute + evidence.relative * std::abs(sum))
                                      : 0;
        });
    }
    for (std::uint32_t bin = 0; bin < sums.size(); ++bin) {
        if (const double observed = evidence.observed[bin]; !fits(bin, observed)) {
            wrong.push_back(bin);
            const double excess = observed - sums[bin];
            (excess < 0 ? missing : surplus) += std::isfinite(excess) ? std::abs(excess) : 0;
        }
    }
}

} // namespace segscope::diagnosis
