// Crosses kinds of fault with shapes, types and sizes, and prints how each was diagnosed, as a Markdown
// table.
//   accuracy_bench [TRIALS_FOR_EACH_KIND [FIRST_SEED]]
// Each wrong diagnosis and each false alarm is described on standard error.
#include "core/analysis/wording.h"
#include "tests/support/fault_kinds.h"

#include <format>
#include <iostream>

using namespace segscope;

namespace {

using Tally = std::array<std::size_t, 6>;

void printRow(std::string_view name, const Tally& tally) {
    std::cout << std::format("| {} | {} |", name, std::reduce(tally.begin(), tally.end()));
    for (const std::size_t count : tally) {
        std::cout << std::format(" {} |", count);
    }
    std::cout << '\n' << std::flush;
}

Tally tryKind(const test::FaultKind& kind, std::uint64_t firstSeed, std::size_t trials) {
    Tally tally{};
    for (std::uint64_t seed = firstSeed; std::reduce(tally.begin(), tally.end()) < trials; ++seed) {
        test::Dice dice(seed);
        const test::Trial trial(dice, test::Setting::random(dice));
        const test::Damage damage = kind.commit(trial, dice);
        // A fault that changes nothing in this setting is no trial.
        if (damage.observed == trial.run()) {
            continue;
        }
        const Result result = trial.audit(damage.observed);
        const test::Grade grade = gradeOf(kind, trial, damage, result);
        ++tally[static_cast<std::size_t>(grade)];
        if (grade >= test::Grade::WrongExact) {
            std::cerr << std::format("{}, seed {}, {}:\n{}", kind.name, seed, trial.setting.name(),
                                     summaryOf(result.diagnosis.findings, "  "));
        }
    }
    return tally;
}

} // namespace

int main(int argc, char** argv) try {
    const std::size_t trials = argc > 1 ? std::stoul(argv[1]) : 100;
    std::uint64_t seed = argc > 2 ? std::stoul(argv[2]) : 0;
    constexpr std::uint64_t seedsForEach = 100'000;
    std::array<Tally, 5> groups{};
    Tally all{};
    std::cout << "| fault | trials | exact | likely | unexplained | passed | wrong exact | wrong likely |\n| "
                 "--- | --: | --: | --: | --: | --: | --: | --: |\n";
    for (const test::FaultKind& kind : test::faultKinds()) {
        const Tally tally = tryKind(kind, seed += seedsForEach, trials);
        printRow(kind.name, tally);
        for (Tally* total : {&groups[static_cast<std::size_t>(kind.group)], &all}) {
            std::ranges::transform(*total, tally, total->begin(), std::plus());
        }
    }
    for (std::size_t i = 0;
         const char* name : {"**rows by position**", "**rows by segment**", "**values and columns**",
                             "**listed causes**", "**outside every model**"}) {
        printRow(name, groups[i++]);
    }
    printRow("**all**", all);

    constexpr std::size_t orders = static_cast<std::size_t>(test::Order::BySize) + 1;
    const std::size_t honest = 10 * trials * orders;
    std::size_t alarms = 0;
    for (std::size_t i = 0; i < honest; ++i) {
        test::Dice dice(++seed);
        const test::Trial trial(dice, test::Setting::random(dice));
        if (const Result result = trial.audit(trial.run({}, static_cast<test::Order>(i % orders)));
            result.verdict() != Verdict::Match) {
            ++alarms;
            std::cerr << std::format("order {}, seed {}, {}: {}", i % orders, seed, trial.setting.name(),
                                     conclusionOf(result));
        }
    }
    std::cout << std::format("\n{} false alarms in {} honest outputs\n", alarms, honest);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
