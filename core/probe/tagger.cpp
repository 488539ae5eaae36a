#include "core/probe/tagger.h"

#include "core/probe/trial.h"

#include <format>
#include <numeric>

namespace segscope::probe {
namespace {

/// It leaves a result as it is, or loses to every tag.
double backgroundOf(Reduce reduce) {
    if (reduce == Reduce::Min) {
        return 127;
    }
    return reduce == Reduce::Max || reduce == Reduce::Prod ? 1 : 0;
}

} // namespace

Tagger::Tagger(const Kernel& kernel, RowTrace& result, TraceLimits limits, std::uint64_t seed)
    : trace(result),
      random(seed),
      background(backgroundOf(result.input.reduce)),
      kernel_(kernel),
      limits_(std::move(limits)),
      starts_(result.input.bins() + 1),
      members_(result.times.size()) {
    std::iota(members_.begin(), members_.end(), 0U);
    std::ranges::stable_sort(members_, {}, [&](std::uint32_t position) { return input().binOf(position); });
    for (const std::uint32_t position : members_) {
        if (const std::uint32_t bin = input().binOf(position); bin != diagnosis::nowhere) {
            ++starts_[bin + 1];
        }
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

std::vector<double> Tagger::callAsItIs() {
    if (trace.calls >= limits_.calls || watch_.seconds() > limits_.seconds) {
        throw OutOfCalls();
    }
    ++trace.calls;
    const ObservedArray bins = kernel_(input()).bins;
    if (!hasShapeFor(input(), bins)) {
        throw InputError(std::format("the kernel's output has shape {}, and should have {}",
                                     formatShape(bins.array.shape),
                                     formatShape(input().shapeOf(input().segments))));
    }
    return numbersOf<double>(bins.array.values);
}

std::vector<double> Tagger::call(std::span<const Tag> tags) {
    std::vector<double>& values = trace.input.values;
    values.assign(members_.size(), background);
    if (baseline_.empty()) {
        baseline_ = background == 0 ? callAsItIs() : std::vector<double>(input().bins());
        for (std::size_t bin = 0; input().reduce == Reduce::Sum && bin < baseline_.size(); ++bin) {
            // A kernel may have a value of its own for an empty bin.
            if (baseline_[bin] != 0 && (!std::isnan(baseline_[bin]) || !membersOf(bin).empty())) {
                trace.binsNotZero.push_back(bin);
            }
        }
    }
    for (const Tag& tag : tags) {
        values[tag.position] = tag.value;
    }
    last_ = callAsItIs();
    std::vector<double> response(last_.size());
    std::ranges::transform(last_, baseline_, response.begin(), [](double found, double before) {
        return gapBetween({found}, {before}) == 0 ? 0 : found - before;
    });
    return response;
}

void Tagger::repeat() {
    trace.varies = trace.varies || !areSame(callAsItIs(), last_);
}

} // namespace segscope::probe
