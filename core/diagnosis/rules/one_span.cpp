// Finds the one run of a key's classes whose loss or repetition leaves the least squared residual.
#include "core/diagnosis/rules/classes.h"

#include <tbb/parallel_for.h>

namespace segscope::diagnosis::rules {
namespace {

/// A run, and how much it lowers the squared residual.
struct Candidate {
    Run run;
    double gain = -std::numeric_limits<double>::infinity();
};

class SpanSearch {
public:
    /// With `inverted`, all rows are first taken as lost, and the run is of those that were not.
    SpanSearch(const Equations& sample, const Classes& classes, bool inverted)
        : classes_(classes),
          inverted_(inverted),
          residuals_(sample.equations.size()),
          totals_(residuals_.size()),
          sums_(residuals_.size()) {
        for (std::size_t index = 0; index < classes.size(); ++index) {
            for (const Classes::Entry& entry : classes.entriesOf(index)) {
                totals_[entry.equation] += entry.weight;
            }
        }
        for (std::size_t i = 0; i < residuals_.size(); ++i) {
            residuals_[i] =
                sample.equations[i].residual / sample.equations[i].scale + (inverted ? totals_[i] : 0);
        }
    }

    /// The best runs from either end, of one class, and from anywhere.
    std::vector<Run> candidates() {
        std::vector runs{grow(0, true).run, grow(classes_.size(), false).run};
        if (classes_.size() > 2) {
            const auto [single, rough] = survey();
            runs.insert(runs.end(), {single.run, settle(rough).run});
        }
        return runs;
    }

private:
    /// For rows that add `a` to the equations: `dot` is a·residuals, and `norm` is a·a.
    [[nodiscard]] Candidate candidateOf(std::size_t first, std::size_t end, double dot, double norm) const {
        constexpr double mostRepeats = 63;
        double extra = dot < 0 ? -1 : 1;
        if (inverted_) {
            extra = 1;
        } else if (dot > 1.5 * norm) {
            extra = std::min(std::floor(dot / norm + 0.5), mostRepeats);
        }
        return {.run = {.first = first, .end = end, .times = static_cast<int>(extra) + 1},
                .gain = extra * (2 * dot - extra * norm)};
    }

    void take(std::size_t index, double& dot, double& norm) {
        for (const Classes::Entry& entry : classes_.entriesOf(index)) {
            dot += entry.weight * residuals_[entry.equation];
            norm += entry.weight * (2 * sums_[entry.equation] + entry.weight);
            sums_[entry.equation] += entry.weight;
        }
    }

    /// The best run that has one end at `anchor`.
    Candidate grow(std::size_t anchor, bool upwards) {
        std::ranges::fill(sums_, 0);
        Candidate best;
        double dot = 0;
        double norm = 0;
        for (std::size_t length = 1; length <= (upwards ? classes_.size() - anchor : anchor); ++length) {
            const std::size_t first = upwards ? anchor : anchor - length;
            take(upwards ? first + length - 1 : first, dot, norm);
            if (const Candidate each = candidateOf(first, first + length, dot, norm); each.gain > best.gain) {
                best = each;
            }
        }
        return best;
    }

    /// Moves each end in turn.
    Candidate settle(Candidate best) {
        constexpr int rounds = 3;
        for (int round = 0; round < rounds && best.run.first != best.run.end; ++round) {
            const Run before = best.run;
            best = grow(grow(best.run.first, true).run.end, false);
            if (best.run.first == before.first && best.run.end == before.end) {
                break;
            }
        }
        return best;
    }

    /// The best single class, and a start for `settle`: the run whose classes each go best with the
    /// residuals. A share that all the equations have lost is taken out first, since it goes with every
    /// class.
    std::pair<Candidate, Candidate> survey() {
        const double mass = std::inner_product(totals_.begin(), totals_.end(), totals_.begin(),
                                               std::numeric_limits<double>::min());
        const double share =
            std::inner_product(totals_.begin(), totals_.end(), residuals_.begin(), 0.0) / mass;
        std::ranges::fill(sums_, 0);
        Candidate single;
        Candidate rough;
        std::array<Candidate, 2> open{};
        for (std::size_t index = 0; index < classes_.size(); ++index) {
            double dot = 0;
            double norm = 0;
            double overlap = 0;
            take(index, dot, norm);
            for (const Classes::Entry& entry : classes_.entriesOf(index)) {
                overlap += entry.weight * totals_[entry.equation];
                sums_[entry.equation] = 0;
            }
            if (const Candidate each = candidateOf(index, index + 1, dot, norm); each.gain > single.gain) {
                single = each;
            }
            for (const std::size_t repeated : {0U, 1U}) {
                const double sign = repeated == 0 ? -1 : 1;
                Candidate& run = open[repeated];
                run = run.gain > 0 ? run : Candidate{.run = {.first = index}, .gain = 0};
                run.run.end = index + 1;
                run.gain += sign * (dot - share * overlap) -
                            (0.5 - std::clamp(sign * share, 0.0, 1.0)) * (norm - overlap * overlap / mass);
                rough = run.gain > rough.gain ? run : rough;
            }
        }
        return {single, rough};
    }

    const Classes& classes_;
    bool inverted_;
    std::vector<double> residuals_;
    std::vector<double> totals_; ///< of each equation's weights
    std::vector<double> sums_;
};

std::optional<Fit> fitOfRun(const Classes& classes, Run run, bool inverted) {
    if (run.first >= run.end || (run.first == 0 && run.end == classes.size()) ||
        (inverted && (run.first == 0 || run.end == classes.size()))) {
        return std::nullopt;
    }
    return inverted ? classes.fitOf(
                          std::array{Run{.end = run.first}, Run{.first = run.end, .end = classes.size()}})
                    : classes.fitOf({&run, 1});
}

/// Where rounding is coarse, a run that ends a little way off, or at a rounder number, fits too.
void addNeighbours(std::vector<Fit>& fits, const Classes& classes, Run run, bool inverted) {
    const auto endsNear = [&](std::size_t index) {
        std::vector<std::size_t> ends{index};
        if (index != 0 && index != classes.size()) {
            ends.insert(ends.end(), {index - 1, index + 1});
            for (const double step : {32.0, 256.0}) {
                ends.push_back(classes.indexOf(std::round(classes.keyOf(index) / step) * step));
            }
        }
        std::ranges::sort(ends);
        ends.erase(std::ranges::unique(ends).begin(), ends.end());
        return ends;
    };
    for (const std::size_t first : endsNear(run.first)) {
        for (const std::size_t end : endsNear(run.end)) {
            if (std::optional<Fit> fit =
                    fitOfRun(classes, {.first = first, .end = end, .times = run.times}, inverted)) {
                fits.push_back(std::move(*fit));
            }
        }
    }
}

std::vector<Fit> fitsIn(const Equations& sample, Key key) {
    const Classes classes(sample, key);
    std::vector<Fit> fits;
    for (const bool inverted : {false, true}) {
        if (classes.size() < 2 || (inverted && (key.trait != Trait::Row ||
                                                !(key.period == 0 || std::has_single_bit(key.period))))) {
            break;
        }
        std::vector<Run> runs = SpanSearch(sample, classes, inverted).candidates();
        for (std::size_t i = 0; i < runs.size(); ++i) {
            const Run run = runs[i];
            const bool seen = std::ranges::any_of(std::span(runs).first(i), [&](const Run& other) {
                return other.first == run.first && other.end == run.end;
            });
            if (!seen && !(key.isYesOrNo() && run.first == 0) && fitOfRun(classes, run, inverted)) {
                addNeighbours(fits, classes, run, inverted);
            }
        }
    }
    return fits;
}

} // namespace

std::optional<Fit> fitOneSpan(const Equations& sample) {
    const std::vector<Key> keys = keysFor(sample.inquiry.rows(), sample.inquiry.statistics.constant());
    std::vector<std::vector<Fit>> found(keys.size());
    forEachChunk(keys.size(), 32, sample.inquiry.progress, [&](std::size_t first, std::size_t count) {
        tbb::parallel_for(first, first + count, [&](std::size_t i) { found[i] = fitsIn(sample, keys[i]); });
    });
    std::vector<Fit> fits;
    for (std::vector<Fit>& some : found) {
        std::ranges::move(some, std::back_inserter(fits));
    }
    return bestOf(std::move(fits));
}

} // namespace segscope::diagnosis::rules
