// Times whole audits of wrong outputs, from the cheapest to explain to those that no fault does.
//   diagnosis_bench [ROWS]
#include "core/analysis/analysis.h"
#include "core/support/stopwatch.h"
#include "tests/support/faulty.h"

#include <format>
#include <iostream>

using namespace segscope;

namespace {

using Ids = std::vector<std::int64_t>;

struct Damage {
    std::string_view name;
    void (*apply)(Ids& ids, std::int64_t bins, test::Dice& dice);
};

void dropTail(Ids& ids, std::int64_t /*bins*/, test::Dice& /*dice*/) {
    ids.resize(ids.size() / 1024 * 1024);
}

void transpose(Ids& ids, std::int64_t bins, test::Dice& /*dice*/) {
    const auto side = static_cast<std::int64_t>(std::sqrt(bins));
    std::ranges::transform(ids, ids.begin(), [=](std::int64_t id) {
        return id < 0 || id >= bins ? -1 : id % side * side + id / side;
    });
}

void skip(Ids& ids, const auto& isSkipped) {
    for (std::size_t row = 0; row < ids.size(); ++row) {
        ids[row] = isSkipped(row) ? -1 : ids[row];
    }
}

// clang-format off
constexpr auto damages = std::to_array<Damage>({
    {"a dropped tail", dropTail},
    {"a transpose", transpose},
    {"both", [](Ids& ids, std::int64_t bins, test::Dice& dice) { dropTail(ids, bins, dice); transpose(ids, bins, dice); }},
    {"one thread of 256", [](Ids& ids, std::int64_t, test::Dice&) { skip(ids, [](std::size_t row) { return row % 256 == 255; }); }},
    {"a run of rows", [](Ids& ids, std::int64_t, test::Dice&) { skip(ids, [&](std::size_t row) { return row > ids.size() / 3 && row < ids.size() / 3 + 7777; }); }},
    {"one group", [](Ids& ids, std::int64_t, test::Dice&) { skip(ids, [](std::size_t row) { return row / 256 == 77; }); }},
    {"a tenth at random", [](Ids& ids, std::int64_t, test::Dice& dice) { skip(ids, [&](std::size_t) { return dice.below(10) == 0; }); }},
    {"1% sent anywhere", [](Ids& ids, std::int64_t bins, test::Dice& dice) { for (std::int64_t& id : ids) { id = dice.below(100) == 0 ? dice.between(0, bins - 1) : id; } }},
});
// clang-format on

Problem problemOf(const test::Job& job, const ObservedArray& observed) {
    if (job.x.empty()) {
        return scatterFor(observed, {.data = job.weighted ? std::optional(arrayOf(job.values)) : std::nullopt,
                                     .ids = arrayOf(job.ids)});
    }
    const Source points(job.x, job.y,
                        job.weighted
                            ? std::optional(std::vector<double>(job.values.begin(), job.values.end()))
                            : std::nullopt);
    return HistogramProblem{.points = points, .binning = Binning(job.range, job.shape)};
}

} // namespace

int main(int argc, char** argv) try {
    const auto rows = static_cast<std::size_t>(argc > 1 ? std::stod(argv[1]) : 1e7);
    const std::size_t side = rows >= 1'000'000 ? 256 : 64;
    test::Dice dice(0);
    for (const bool points : {false, true}) {
        for (const test::Weights weights : {test::Weights::None, test::Weights::Signed}) {
            const test::Job job = points ? test::Job::ofPoints(dice, rows, Shape(side, side), weights, true)
                                         : test::Job::ofIds(dice, rows, side * side, weights, 0.05);
            const Ids right = job.bins();
            for (const Damage& damage : damages) {
                Ids ids = right;
                damage.apply(ids, job.shape.bins(), dice);
                const std::vector<double> sums = job.sum(ids);
                const ObservedArray observed{.array = arrayOf(std::vector<float>(sums.begin(), sums.end()))};
                const Problem problem = problemOf(job, observed);
                const Stopwatch watch;
                const Result result = analyze(problem, observed);
                std::cout << std::format("{:<8}{:<8}{:<20}{:6.2f} s  {}\n", points ? "points" : "ids",
                                         job.weighted ? "sums" : "counts", damage.name, watch.seconds(),
                                         test::causesOf(result.diagnosis).toStdString())
                          << std::flush;
            }
        }
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
