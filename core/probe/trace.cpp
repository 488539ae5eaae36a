#include "core/probe/trace.h"

#include "core/probe/spec.h"
#include "core/probe/tagger.h"
#include "core/probe/trial.h"
#include "core/support/text.h"

#include <format>
#include <ranges>

namespace segscope::probe {
namespace {

bool anyWronged(const RowTrace& trace) {
    return std::ranges::any_of(std::views::iota(std::size_t{0}, trace.times.size()),
                               [&](std::size_t position) { return trace.isWronged(position); });
}

/// The diagnosis gets the output that these fates would give for values with many digits, where no rule fits
/// by chance. A value whose fate is not known is 0, so it is no evidence.
std::vector<Finding> rulesBehind(const RowTrace& trace, Random& random, const StageProgress& progress) {
    Case input{.ids = trace.input.ids,
               .values = std::vector<double>(trace.times.size()),
               .segments = trace.input.segments,
               .features = trace.input.features,
               .type = ValueType::of(numberTypeOf(ElementType::Float64))};
    std::vector<double> sums(input.bins());
    for (std::size_t position = 0; position < trace.times.size(); ++position) {
        const double value = trace.times[position] == unknownTimes ? 0 : random.upTo(0x1p27);
        input.values[position] = value;
        if (const std::uint32_t bin = input.binOf(position); bin != diagnosis::nowhere) {
            sums[bin] += value * trace.times[position];
        }
        if (trace.wentTo[position] >= 0) {
            sums[static_cast<std::size_t>(trace.wentTo[position])] += value;
        }
    }
    std::vector<Finding> findings = causesOf(input, {.array = arrayOf(std::move(sums))}, {}, progress);
    // The rows are known, so a guess at their cause adds nothing.
    return hasExactCause(findings) ? findings : std::vector<Finding>();
}

} // namespace

bool RowTrace::ok() const {
    return !varies && !strays && binsNotZero.empty() && !anyWronged(*this) &&
           std::ranges::count(times, unknownTimes) == 0;
}

RowTrace trace(const Kernel& kernel, Case input, const TraceLimits& limits, std::uint64_t seed) {
    if (input.segments == 0 || input.width() == 0 ||
        std::max<std::size_t>(input.ids.size(), input.segments) > maxValues / input.width()) {
        throw InputError(std::format("a trace takes 1 segment or more, and arrays of up to {} (2^25) values",
                                     grouped(maxValues)));
    }
    if (input.reduce == Reduce::Count || (input.reduce == Reduce::Mean && input.type.octaves == 0)) {
        throw InputError("a count, or a mean of integers, does not show single rows; trace a sum", "reduce");
    }
    const std::size_t count = input.ids.size() * input.width();
    if (input.initial) {
        input.initial->assign(input.bins(), 0);
    }
    RowTrace result{.input = std::move(input),
                    .times = std::vector(count, unknownTimes),
                    .wentTo = std::vector(count, unknownBin)};
    for (std::size_t position = 0; position < count; ++position) {
        result.times[position] = result.input.binOf(position) == diagnosis::nowhere ? 0 : unknownTimes;
    }
    Tagger tagger(kernel, result, limits, seed);
    try {
        if (result.input.reduce == Reduce::Sum) {
            findDestinations(tagger, countArrivals(tagger));
        } else {
            tagOneAtATime(tagger);
        }
    } catch (const OutOfCalls&) {
        result.ranOut = true;
    }
    if (!result.varies && anyWronged(result)) {
        result.findings = rulesBehind(result, tagger.random, limits.progress);
    }
    return result;
}

} // namespace segscope::probe
