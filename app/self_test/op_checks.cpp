#include "app/self_test/op_checks.h"

#include "core/probe/awkward.h"
#include "core/scatter/operators.h"
#include "core/scatter/oracle.h"

#include <format>

namespace segscope {
namespace {

/// Where one cannot do the work, another takes its place.
constexpr std::array operatorVariants{gpu::Variant::Staged, gpu::Variant::Shared, gpu::Variant::Direct,
                                      gpu::Variant::Atomic64};

struct KnownSum {
    std::string_view name;
    Array terms;
    ExactValue sum;
};

std::vector<KnownSum> knownSums() {
    // Every add to this one bin flips the sign of the sum, and carries through all its words.
    std::vector<float> seesaw(200'001, 0x1p60F);
    for (std::size_t i = 1; i < seesaw.size(); i += 2) {
        seesaw[i] = -seesaw[i];
    }
    seesaw.back() = -0x1p-60F;
    std::vector<float> ones(1001, 1);
    ones.front() = 0x1p24F;
    constexpr std::int64_t huge = std::int64_t{1} << 62U;
    return {
        {.name = "1e300 + 1 - 1e300", .terms = arrayOf<double>({1e300, 1, -1e300}), .sum = {1}},
        {.name = "ones on top of 2^24", .terms = arrayOf(ones), .sum = {0x1p24 + 1000}},
        {.name = "denormals", .terms = arrayOf<float>({0x1p-149F, 0x1p-149F, 0x1p-148F}), .sum = {0x1p-147}},
        {.name = "a tie broken from far below",
         .terms = arrayOf<double>({1, 0x1p-53, 0x1p-1074}),
         .sum = {1 + 0x1p-52}},
        {.name = "large terms that cancel", .terms = arrayOf(seesaw), .sum = {-0x1p-60}},
        {.name = "integers that pass their limit and return",
         .terms = arrayOf<std::int64_t>({huge, huge, huge, -huge, -huge, 1}),
         .sum = {.rounded = 0x1p62, .rest = 1}},
    };
}

} // namespace

std::string tryOperator(Analyzer& analyzer, const gpu::DeviceChoice& device, const ops::Operator& op) {
    constexpr gpu::Limits tight{
        .groups = 2, .bufferBytes = 1U << 15U, .batchRows = 333, .cellBytes = 1U << 18U};
    // Each type in turn: once split finely, then whole with each variant.
    constexpr std::uint64_t types = elementFormats.size();
    constexpr std::uint64_t turns = (1 + operatorVariants.size()) * types;
    for (std::uint64_t turn = 0; turn < turns; ++turn) {
        ops::Operation operation{};
        std::optional<Answer> expected;
        // An integer overflow is refused, and tests nothing here, so another seed of the type takes its
        // place.
        for (std::uint64_t seed = turn; !expected; seed += turns) {
            operation = op.plan(ops::awkwardArguments(op, seed));
            expected = ops::runByOracle(operation);
        }
        const RunResult result = analyzer.run(
            {.source = operation,
             .device = device,
             .limits = turn < types ? tight : gpu::Limits{.variant = operatorVariants.at(turn / types - 1)}});
        if (result.primary().answer != *expected) {
            return "The CPU engine is wrong on " + describeArray(operation.data);
        }
        if (result.verdict() != Verdict::Match) {
            return std::format("{}, on {}", headline(result), describeArray(operation.data));
        }
    }
    return {};
}

std::string tryKnownSums(Analyzer& analyzer, const gpu::DeviceChoice& device) {
    const ops::Operator& op = ops::findOperator("unsorted-segment-sum");
    const std::vector<KnownSum> sums = knownSums();
    for (std::size_t turn = 0; turn < sums.size() * operatorVariants.size(); ++turn) {
        const KnownSum& known = sums[turn % sums.size()];
        const Array ids = arrayOf(std::vector<std::int32_t>(known.terms.values.count));
        const RunResult result =
            analyzer.run({.source = op.plan({.data = known.terms, .ids = ids, .segments = 1}),
                          .device = device,
                          .limits = {.variant = operatorVariants.at(turn / sums.size())}});
        std::string failure;
        result.forEachSide([&](Role role, const Side& side) {
            if (const Values& sum = side.answer.shown().values; sum.exactAt(0) != known.sum) {
                failure = std::format("The {} gives {} for {}", result.nameOf(role),
                                      formatElement(sum[0], sum.type), known.name);
            }
        });
        if (!failure.empty()) {
            return failure;
        }
    }
    return {};
}

} // namespace segscope
