// The self-test of a user's shader: inputs that each leave room for only a few causes.
#include "app/run/wording.h"
#include "app/self_test/self_test.h"
#include "core/diagnosis/diagnosis.h"
#include "core/scatter/segment_sum.h"
#include "core/support/text.h"
#include "gpu/device/error.h"
#include "gpu/user/shader_process.h"

#include <format>
#include <random>
#include <utility>

namespace segscope {

namespace {

using gpu::Scalar;

/// Whole groups of any usual size, so that no tail blurs what a probe is for.
constexpr std::size_t wholeGroups = 3 * std::size_t{4096};

struct ShaderProbe {
    std::string_view name;
    SmallCase input;
};

class Inputs {
public:
    explicit Inputs(const gpu::Interface& interface) : interface_(interface), random_(interface.groupSize) {}

    std::vector<ShaderProbe> probes() {
        const std::size_t group = interface_.groupSize;
        const std::size_t rows = wholeGroups / group * group;
        std::vector<ShaderProbe> all{
            {.name = "each id once", .input = distinct(4 * group, 4 * group)},
            {.name = "fewer ids than bins", .input = distinct(2 * group, 3 * group + 1)},
            {.name = "one id past whole groups", .input = distinct(3 * group + 1, 4 * group)},
            {.name = "one id short of whole groups", .input = distinct(4 * group - 1, 4 * group)},
            {.name = "ids that repeat", .input = skewed(rows, 200, 0, 200)},
            {.name = "negative ids", .input = skewed(rows, 200, -150, 200)},
            {.name = "ids past the last bin", .input = skewed(rows, 200, 0, 350)},
            {.name = "ids past 16 bits", .input = skewed(rows, 100'000, 0, 100'000)},
            {.name = "hot bins, past 65,536", .input = skewed(32 * rows, 6, 0, 6)},
            {.name = "a million ids", .input = skewed(96 * rows, 256, 0, 256)},
        };
        if (interface_.values != Scalar::Absent) {
            all.push_back({.name = "values other than 1", .input = weighed(skewed(rows, 200, 0, 200), 0, 9)});
        }
        if (interface_.values != Scalar::Absent && interface_.values != Scalar::Uint &&
            interface_.bins != Scalar::Uint) {
            all.push_back({.name = "negative values", .input = weighed(skewed(rows, 200, 0, 200), -9, 9)});
        }
        // Floats are not expected to count that far.
        if (interface_.values != Scalar::Absent && interface_.values != Scalar::Float &&
            interface_.bins != Scalar::Float) {
            all.push_back(
                {.name = "sums past 2^24", .input = weighed(skewed(rows, 6, 0, 6), 30'000, 30'099)});
        }
        return all;
    }

private:
    std::int32_t between(std::int32_t lowest, std::int32_t highest) {
        return lowest +
               static_cast<std::int32_t>(random_() % static_cast<std::uint32_t>(highest - lowest + 1));
    }

    /// No bin is hit twice, and bin 0 not last, so neither a race nor a store can show.
    SmallCase distinct(std::size_t rows, std::size_t segments) {
        SmallCase input{
            .ids = {}, .values = std::vector(rows, 1), .segments = static_cast<std::uint32_t>(segments)};
        for (std::int32_t id = 0; std::cmp_less(id, segments); ++id) {
            input.ids.push_back(id);
            std::swap(input.ids.back(), input.ids[static_cast<std::size_t>(between(std::min(id, 1), id))]);
        }
        input.ids.resize(rows);
        return input;
    }

    /// Ids in [lowest, end), more of them low, so that no flip or shift goes unseen.
    SmallCase skewed(std::size_t rows, std::uint32_t segments, std::int32_t lowest, std::int32_t end) {
        SmallCase input{
            .ids = std::vector<std::int32_t>(rows), .values = std::vector(rows, 1), .segments = segments};
        std::ranges::generate(input.ids,
                              [&] { return std::min(between(lowest, end - 1), between(lowest, end - 1)); });
        return input;
    }

    SmallCase weighed(SmallCase input, std::int32_t lowest, std::int32_t highest) {
        std::ranges::generate(input.values, [&] { return between(lowest, highest); });
        return input;
    }

    gpu::Interface interface_;
    std::mt19937 random_;
};

diagnosis::Rows rowsOf(const SmallCase& input) {
    return diagnosis::segmentRows(ops::pairArrays(arrayOf(input.ids), arrayOf(input.values)), input.segments);
}

/// More than the probes' ids reach past the last bin.
constexpr std::uint32_t spareBins = 256;

/// The first wrong bin, or nothing. `bins` may go on with spare ones, which must be empty.
std::string failureOf(const SmallCase& input, const Array& bins) {
    std::vector<double> expected(bins.values.count);
    for (std::size_t row = 0; row < input.ids.size(); ++row) {
        if (const auto id = static_cast<std::uint32_t>(input.ids[row]); id < input.segments) {
            expected[id] += input.values[row];
        }
    }
    const std::vector<double> found = numbersOf<double>(bins.values);
    const auto [right, given] = std::ranges::mismatch(expected, found);
    if (right == expected.end()) {
        return {};
    }
    const auto bin = right - expected.begin();
    return std::cmp_less(bin, input.segments)
               ? std::format("bin {} holds {} in place of {}", bin, formatAmount(*given),
                             formatAmount(*right))
               : std::format("it writes {} to bin {}, past the end of its buffer", formatAmount(*given), bin);
}

void probe(gpu::ShaderProcess& process, SmallCase input, Check& check) {
    const diagnosis::Rows rows = rowsOf(input);
    const Array bins = process.run(rows, ignoreProgress, spareBins);
    input.failure = failureOf(input, bins);
    if (input.failure.empty()) {
        return;
    }
    check.failure = std::format("With {} and {}, {}", counted(input.ids.size(), "id"),
                                counted(input.segments, "segment"), input.failure);
    check.findings = diagnose({.rows = rows,
                               .observed = numbersOf<double>(bins.values.slice(0, input.segments)),
                               .shape = rows.extent,
                               .precision = precisionOf(bins.values.type)})
                         .findings;
    const Stopwatch watch;
    check.smallest = shrink(std::move(input), [&](const SmallCase& smaller) {
        return watch.seconds() < 5
                   ? failureOf(smaller, process.run(rowsOf(smaller), ignoreProgress, spareBins))
                   : "";
    });
}

} // namespace

void runSelfTest(const gpu::DeviceChoice& device, const gpu::UserKernel& kernel, const CheckSink& report) {
    std::optional<gpu::ShaderProcess> process;
    runCheck("it compiles", [&](Check& /*check*/) { process.emplace(kernel, device); }, report);
    if (!process) {
        return;
    }
    for (const ShaderProbe& each : Inputs(process->interface()).probes()) {
        bool alive = false;
        runCheck(
            each.name,
            [&](Check& check) {
                probe(*process, each.input, check);
                alive = true;
            },
            report);
        if (!alive) {
            return;
        }
    }
}

} // namespace segscope
