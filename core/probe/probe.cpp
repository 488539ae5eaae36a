#include "core/probe/probe.h"

#include "core/probe/shrink.h"
#include "core/probe/sweeps.h"
#include "core/probe/wording.h"
#include "core/sum/reduce.h"
#include "core/support/stopwatch.h"

#include <format>
#include <numeric>

namespace segscope::probe {
namespace {

/// Up to this many values, a larger input shows a cause better, and is still quick to explain.
constexpr std::size_t tellingValues = 20'000;

Case sortedByIds(const Case& input) {
    std::vector<std::size_t> order(input.ids.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t row) { return input.ids[row]; });
    Case sorted = input;
    for (std::size_t position = 0; position < input.values.size(); ++position) {
        const std::size_t row = order[position / input.width()];
        sorted.ids[position / input.width()] = input.ids[row];
        sorted.values[position] = input.values[row * input.width() + position % input.width()];
    }
    return sorted;
}

/// For a sum of zeros that is not 0. The rows that lie past the end of an input have its last id.
Finding causeOfSurplus(const RowTrace& trace) {
    const Case& input = trace.input;
    const bool onlyLast = std::ranges::all_of(trace.binsNotZero, [&](std::size_t bin) {
        return std::cmp_equal(bin / input.width(), input.ids.back());
    });
    if (onlyLast && input.segments > 1) {
        return {.cause = Cause::PaddedTail,
                .explanation =
                    "The segment of the last row gets more than its rows, as if rows past the end were read.",
                .fix = "Check each index against the number of rows, or mask the load.",
                .confidence = Confidence::Likely};
    }
    return {.cause = Cause::NotCleared,
            .explanation = "The output has values that come from no row.",
            .fix = "Fill the whole output, and any shared memory, before adding. If empty segments are meant "
                   "to hold "
                   "one value, state it with " PARAMETER("empty") ".",
            .confidence = Confidence::Likely};
}

class Prober {
public:
    Prober(const Kernel& kernel, const Spec& spec, const ProbeOptions& options)
        : kernel_(kernel), spec_(spec), options_(options) {}

    SweepResult run(const Sweep& sweep, const ValueType& type, Reduce reduce) {
        const Stopwatch watch;
        SweepResult result{.name = std::string(sweep.name)};
        if (spec_.types.size() > 1 || spec_.reductions.size() > 1) {
            result.name += std::format(" ({} of {})", nameOf(reduce), type.stored.name());
        }
        for (const Recipe& recipe : sweep.recipes) {
            const Case input = caseOf(recipe, spec_, type, reduce);
            if (input.isExact()) {
                ++result.inputs;
                if (!tryNext(input, recipe.calls, result.failure)) {
                    break;
                }
            }
        }
        try {
            if (result.failure && !result.failure->fatal) {
                explain(*result.failure);
            }
        } catch (const SubjectFailure& error) {
            result.failure->fatal = true;
            result.failure->hints.push_back(std::format("While that was looked into, {}.", error.what()));
        }
        result.seconds = watch.seconds();
        return result;
    }

private:
    /// Tells whether further inputs could show more.
    bool tryNext(const Case& input, int calls, std::optional<Failure>& failure) const {
        std::optional<Miss> miss;
        try {
            miss = tryCase(kernel_, input, calls, spec_.empty);
        } catch (const SubjectFailure& error) {
            miss = {.input = input, .kind = Miss::Kind::Error, .outcome = error.what()};
            if (failure) {
                failure->hints.push_back(headlineOf(*miss) + '.');
            } else {
                failure = {.shown = *miss, .smallest = *miss};
            }
            failure->fatal = true;
            return false;
        }
        if (!miss) {
            return true;
        }
        const std::size_t size = input.values.size();
        if (!failure) {
            failure = {.shown = *miss, .smallest = *miss};
        } else if (miss->kind == failure->shown.kind && size < failure->smallest.input.values.size()) {
            failure->smallest = *miss;
        } else if (miss->bins && size > failure->shown.input.values.size() && size <= tellingValues &&
                   input.width() <= failure->shown.input.width()) {
            failure->shown = *miss;
        }
        return failure->shown.kind == Miss::Kind::Bins;
    }

    /// Whether another call gives other bins.
    [[nodiscard]] bool varies(const Miss& miss) const {
        for (int call = 0; call < 3; ++call) {
            const std::optional<Miss> again = tryCase(kernel_, miss.input, 1, spec_.empty);
            if (!again || (again->bins && miss.bins &&
                           !areSame(numbersOf<double>(again->bins->array.values),
                                    numbersOf<double>(miss.bins->array.values)))) {
                return true;
            }
        }
        return false;
    }

    void explain(Failure& failure) const {
        const Miss& shown = failure.shown;
        failure.varies = varies(shown);
        if (shown.bins) {
            failure.findings = causesOf(shown.input, *shown.bins, spec_.empty);
            // An audit's advice on what it cannot explain is to doubt the inputs, which here are known.
            std::erase_if(failure.findings,
                          [](const Finding& each) { return each.cause == Cause::Unexplained; });
            for (Finding& finding : failure.findings) {
                if (finding.cause == Cause::Rounding) { // a probe has no tolerance to widen
                    finding.fix =
                        "Add in a type as wide as the data's, or probe it with the narrower " PARAMETER(
                            "dtype") ".";
                }
            }
            addTrace(failure);
        }
        const Stopwatch watch;
        failure.smallest = shrink(failure.smallest, spec_, [&](const Case& input) {
            // A second call finds what the first left behind.
            return watch.seconds() < options_.explainSeconds
                       ? tryCase(kernel_, input, failure.varies ? 4 : 2, spec_.empty)
                       : std::nullopt;
        });
        addHints(failure);
    }

    void addTrace(Failure& failure) const {
        const Case& input = failure.shown.input;
        const bool traceable = input.reduce == Reduce::Sum ||
                               (!input.initial && (input.reduce != Reduce::Mean || input.type.octaves != 0));
        if (input.type.onlyOnes || input.ids.empty() || !traceable) {
            return;
        }
        try {
            failure.trace =
                trace(kernel_, input, {.calls = 1000, .seconds = options_.explainSeconds}, spec_.seed);
        } catch (const KernelError&) {
            return; // it minds the values, which leaves the failure as it was found
        } catch (const InputError&) {
            return; // likewise, for the shape of its output
        }
        const bool known = hasExactCause(failure.findings);
        if (!known && !failure.trace->findings.empty()) {
            failure.findings = failure.trace->findings;
        } else if (!known && !failure.trace->binsNotZero.empty()) {
            failure.findings = {causeOfSurplus(*failure.trace)};
        }
    }

    /// As a vector where it has rows, and otherwise as rows of one value.
    [[nodiscard]] bool passesAtAnotherRank(Case input) const {
        input.features = input.features ? Features() : 1;
        input.values.resize(input.ids.size());
        if (input.initial) {
            input.initial->resize(input.segments);
        }
        return !tryCase(kernel_, input, 1, spec_.empty);
    }

    void addHints(Failure& failure) const {
        const Case& input = failure.smallest.input;
        const bool raised = failure.smallest.kind == Miss::Kind::Error;
        const auto hint = [&](bool applies, std::string_view text) {
            if (applies) {
                failure.hints.emplace_back(text);
            }
        };
        hint(input.layout != Layout::Packed,
             "It passes with packed arrays. If it takes no others, turn " PARAMETER("strided") " off.");
        hint(failure.smallest.inEmptySegment && !input.initial && input.reduce != Reduce::Sum,
             "If an empty segment is meant to hold that, say so with " PARAMETER("empty") ".");
        hint(input.ids.empty(), "If it needs at least one row, say so with " PARAMETER("rows") ".");
        hint(input.segments > 16 && input.segments > spec_.segments.least && input.ids.size() <= 2,
             "If it takes only so many segments, say so with " PARAMETER("segments") ".");
        hint((raised || failure.smallest.kind == Miss::Kind::Shape) && spec_.features.size() > 1 &&
                 passesAtAnotherRank(input),
             "If it takes only vectors, or only rows of some widths, say so with " PARAMETER("features") ".");
        hint(std::ranges::any_of(input.ids, [&](std::int64_t id) { return !input.isGood(id); }),
             "If it is never given an id that is out of range, say so with " PARAMETER("bad-ids") ".");
        hint(!failure.varies && !std::ranges::is_sorted(input.ids) &&
                 !tryCase(kernel_, sortedByIds(failure.shown.input), 1, spec_.empty),
             "It passes with the same ids sorted. If it takes no others, say so with " PARAMETER(
                 "sorted-ids") ".");
    }

    const Kernel& kernel_;
    const Spec& spec_;
    const ProbeOptions& options_;
};

} // namespace

void probe(const Kernel& kernel, const Spec& spec, const ProbeOptions& options) {
    validate(spec);
    Prober prober(kernel, spec, options);
    for (const ValueType& type : spec.types) {
        for (const Reduce reduce : spec.reductions) {
            std::size_t inputs = 0;
            for (const Sweep& sweep : sweepsFor(spec, type)) {
                const SweepResult result = prober.run(sweep, type, reduce);
                if ((result.inputs != 0 && !options.report(result)) ||
                    (result.failure && result.failure->fatal)) {
                    return;
                }
                inputs += result.inputs;
            }
            if (inputs == 0) {
                throw InputError(std::format("with so many " PARAMETER("rows") " in so few " PARAMETER(
                                                 "segments") ", no {} is exact in {}",
                                             nameOf(reduce), type.stored.name()));
            }
        }
    }
}

} // namespace segscope::probe
