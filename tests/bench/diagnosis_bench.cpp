// Times the diagnosis of wrong outputs, from the cheapest to find to those that no fault explains.
//   diagnosis_bench [ROWS]
#include "tests/support/faulty.h"

#include <chrono>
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

void transpose(Ids& ids, std::int64_t /*bins*/, test::Dice& /*dice*/) {
    std::ranges::transform(ids, ids.begin(), [](std::int64_t id) {
        return id < 0 || id >= 65'536 ? -1 : id % 256 * 256 + id / 256;
    });
}

constexpr std::array damages{
    Damage{.name = "a dropped tail", .apply = dropTail},
    Damage{.name = "a transpose", .apply = transpose},
    Damage{.name = "both",
           .apply =
               [](Ids& ids, std::int64_t bins, test::Dice& dice) {
                   dropTail(ids, bins, dice);
                   transpose(ids, bins, dice);
               }},
    Damage{.name = "1% sent anywhere",
           .apply =
               [](Ids& ids, std::int64_t bins, test::Dice& dice) {
                   std::ranges::transform(ids, ids.begin(), [&](std::int64_t id) {
                       return dice.below(100) == 0 ? dice.between(0, bins - 1) : id;
                   });
               }},
};

} // namespace

int main(int argc, char** argv) try {
    const auto rows = static_cast<std::size_t>(argc > 1 ? std::stod(argv[1]) : 1e7);
    test::Dice dice(0);
    for (const bool points : {false, true}) {
        for (const test::Weights weights : {test::Weights::None, test::Weights::Signed}) {
            const test::Job job = points ? test::Job::ofPoints(dice, rows, Shape(256, 256), weights, true)
                                         : test::Job::ofIds(dice, rows, 65'536, weights, 0.05);
            const Ids right = job.bins();
            const diagnosis::Rows input = job.asRows();
            for (const Damage& damage : damages) {
                Ids ids = right;
                damage.apply(ids, job.shape.bins(), dice);
                const diagnosis::Evidence evidence{.rows = input,
                                                   .observed = job.sum(ids),
                                                   .shape = Shape(256, 256),
                                                   .precision = precisions::float32};
                const auto start = std::chrono::steady_clock::now();
                const Diagnosis found = diagnose(evidence);
                const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
                std::cout << std::format("{:<8}{:<8}{:<18}{:6.2f} s  {}\n", points ? "points" : "ids",
                                         job.weighted ? "sums" : "counts", damage.name, seconds.count(),
                                         test::causesOf(found).toStdString())
                          << std::flush;
            }
        }
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
