// Finds the one run of a key's classes whose loss or repetition leaves the least squared residual.
#include "core/diagnosis/rules/classes.h"

#include <set>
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
          sums_(residuals_.size()),
          equations_(sample.equations),
          means_(!inverted &&
                 std::ranges::any_of(equations_, [](const Equation& each) { return each.mustKeepOf != 0; })),
          taken_(means_ ? sums_.size() : 0) {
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

    /// Whether it is at most a class or so from the right one, which the sums of squares may be too coarse to
    /// tell.
    [[nodiscard]] bool leavesNextToNothing(const Candidate& candidate) const {
        constexpr double nearlyAll = 1 - 1e-6;
        return candidate.gain >
               nearlyAll * std::inner_product(residuals_.begin(), residuals_.end(), residuals_.begin(), 0.0);
    }

    /// The best runs from either end, of one class, and from anywhere.
    std::vector<Candidate> candidates() {
        std::vector runs{grow(0, true), grow(classes_.size(), false)};
        if (classes_.size() > 2) {
            const auto [single, rough] = survey();
            runs.insert(runs.end(), {single, settle(rough)});
        }
        return runs;
    }

private:
    /// Of some rows that add `a` to the equations.
    struct Effect {
        double dot = 0;      ///< a · residuals
        double norm = 0;     ///< a · a
        double lossGain = 0; ///< of means, were they lost
    };

    [[nodiscard]] Candidate candidateOf(std::size_t first, std::size_t end, const Effect& effect) const {
        constexpr double mostRepeats = 63;
        const double extra = !inverted_ && effect.dot > 1.5 * effect.norm
                                 ? std::min(std::floor(effect.dot / effect.norm + 0.5), mostRepeats)
                                 : 1;
        const double repeating = extra * (2 * effect.dot - extra * effect.norm);
        const double losing = means_ ? effect.lossGain : -2 * effect.dot - effect.norm;
        const bool loses = !inverted_ && losing > repeating;
        return {.run = {.first = first, .end = end, .times = loses ? 0 : static_cast<int>(extra) + 1},
                .gain = loses ? losing : repeating};
    }

    /// The squared residual of a mean that has lost the rows taken so far. It is that of the rows that are
    /// left.
    [[nodiscard]] double errorOfMean(std::size_t i) const {
        constexpr double emptiedError = 2;
        const double count = equations_[i].mustKeepOf;
        const double error = (residuals_[i] + sums_[i]) * (residuals_[i] + sums_[i]);
        if (count == 0) {
            return error;
        }
        return taken_[i] == count ? emptiedError : error * count / (count - taken_[i]);
    }

    void take(std::size_t index, Effect& effect) {
        for (const auto& [equation, term, weight] : classes_.entriesOf(index)) {
            effect.dot += weight * residuals_[equation];
            effect.norm += weight * (2 * sums_[equation] + weight);
            const double before = means_ ? errorOfMean(equation) : 0;
            sums_[equation] += weight;
            if (means_) {
                taken_[equation] += 1;
                effect.lossGain += before - errorOfMean(equation);
            }
        }
    }

    void forget() {
        std::ranges::fill(sums_, 0);
        std::ranges::fill(taken_, 0);
    }

    /// The best run that has one end at `anchor`.
    Candidate grow(std::size_t anchor, bool upwards) {
        forget();
        Candidate best;
        Effect effect;
        for (std::size_t length = 1; length <= (upwards ? classes_.size() - anchor : anchor); ++length) {
            const std::size_t first = upwards ? anchor : anchor - length;
            take(upwards ? first + length - 1 : first, effect);
            if (const Candidate each = candidateOf(first, first + length, effect); each.gain > best.gain) {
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
            means_ ? 0 : std::inner_product(totals_.begin(), totals_.end(), residuals_.begin(), 0.0) / mass;
        forget();
        Candidate single;
        Candidate rough;
        std::array<Candidate, 2> open{};
        for (std::size_t index = 0; index < classes_.size(); ++index) {
            Effect effect;
            double overlap = 0;
            take(index, effect);
            for (const Classes::Entry& entry : classes_.entriesOf(index)) {
                overlap += entry.weight * totals_[entry.equation];
                sums_[entry.equation] = 0;
                if (means_) {
                    taken_[entry.equation] = 0;
                }
            }
            if (const Candidate each = candidateOf(index, index + 1, effect); each.gain > single.gain) {
                single = each;
            }
            for (const std::size_t repeated : {0U, 1U}) {
                const double sign = repeated == 0 ? -1 : 1;
                Candidate& run = open[repeated];
                run = run.gain > 0 ? run : Candidate{.run = {.first = index}, .gain = 0};
                run.run.end = index + 1;
                run.gain += means_ && repeated == 0 ? effect.lossGain / 2
                                                    : sign * (effect.dot - share * overlap) -
                                                          (0.5 - std::clamp(sign * share, 0.0, 1.0)) *
                                                              (effect.norm - overlap * overlap / mass);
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
    std::span<const Equation> equations_;
    bool means_;
    std::vector<double> taken_; ///< rows of each mean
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
    const bool mayKeepOneRun =
        key.trait == Trait::Row && (key.period == 0 || std::has_single_bit(key.period));
    std::vector<Fit> fits;
    for (const bool inverted : {false, true}) {
        if (classes.size() < 2 || (inverted && !mayKeepOneRun)) {
            break;
        }
        SpanSearch search(sample, classes, inverted);
        std::set<std::pair<std::size_t, std::size_t>> seen;
        for (const Candidate& candidate : search.candidates()) {
            const Run run = candidate.run;
            if (run.first < run.end && seen.emplace(run.first, run.end).second &&
                (!key.isYesOrNo() || run.first != 0) &&
                (search.leavesNextToNothing(candidate) || fitOfRun(classes, run, inverted))) {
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
