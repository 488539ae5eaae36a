#include "core/probe/wording.h"
#include "tests/support/checks.h"

#include <random>

using namespace segscope;
using namespace segscope::probe;

namespace {

/// Where a faulty kernel adds a row, and how often.
struct Delivery {
    std::int64_t segment;
    int times = 1;
};
using Rule = std::function<Delivery(std::size_t row, const Case&)>;

Delivery properly(std::size_t row, const Case& input) {
    return {.segment = input.ids[row]};
}

/// It adds in the type of the input, one row after another.
Kernel summing(const Rule& rule) {
    return [rule](const Case& input) {
        std::vector<double> sums = input.initial.value_or(std::vector<double>(input.bins()));
        for (std::size_t row = 0; row < input.ids.size(); ++row) {
            const auto [segment, times] = rule(row, input);
            for (std::size_t i = 0; input.isGood(segment) && i < input.width(); ++i) {
                double& sum = sums[static_cast<std::size_t>(segment) * input.width() + i];
                sum =
                    input.type.stored.precision().round(sum + times * input.values[row * input.width() + i]);
            }
        }
        return Output{.bins = {.array = arrayOf(sums, input.shapeOf(input.segments))}};
    };
}

ValueType typeNamed(std::string_view name) {
    return ValueType::of(numberTypeNamed(name).value_or(NumberType{}));
}

Spec smallSpec() {
    return {.features = {std::nullopt, 3}, .rows = {.most = 5000}, .segments = {.least = 1, .most = 2000}};
}

std::vector<Failure> failuresOf(const Kernel& kernel, const Spec& spec) {
    std::vector<Failure> failures;
    probe::probe(kernel, spec, {.explainSeconds = 600, .report = [&](const SweepResult& sweep) {
                                    if (sweep.failure) {
                                        failures.push_back(*sweep.failure);
                                    }
                                    return failures.empty();
                                }});
    return failures;
}

} // namespace

class ProbeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aKernelThatAddsInANarrowTypeNeedsNoTolerance() {
        Spec spec = smallSpec();
        spec.types = {typeNamed("bfloat16"), typeNamed("float16")};
        spec.initial = true;
        spec.dropsBadIds = true;
        QCOMPARE(failuresOf(summing(properly), spec).size(), 0U);
    }

    void shrinksAFailure() {
        const Kernel storesPast255 = summing([](std::size_t row, const Case& input) {
            const bool later = std::ranges::count(std::span(input.ids).subspan(row), input.ids[row]) > 1;
            return Delivery{.segment = input.ids[row], .times = input.ids[row] > 255 && later ? 0 : 1};
        });
        Spec spec = smallSpec();
        spec.rows.most = 600;
        QCOMPARE(describe(failuresOf(storesPast255, spec).at(0).smallest.input),
                 "ids [256, 256], values [1, 1], 257 segments");
    }

    void anExceptionIsAFindingAndTheSeedRepeatsIt() {
        std::vector<std::int64_t> seen;
        const Kernel picky = [&](const Case& input) {
            seen.push_back(input.ids.at(0));
            return input.ids.size() > 70 ? throw KernelError("it is too long") : summing(properly)(input);
        };
        const Miss smallest = failuresOf(picky, smallSpec()).at(0).smallest;
        QCOMPARE(headlineOf(smallest), "With 71 rows and 1 segment, it is too long");
        const std::vector<std::int64_t> first = std::exchange(seen, {});
        failuresOf(picky, smallSpec());
        QCOMPARE(seen, first);
    }

    void aTraceFindsEachRowsFate() {
        for (unsigned seed = 0; seed < 24; ++seed) {
            std::mt19937_64 random(seed);
            Case input{.ids = std::vector<std::int64_t>(1 + random() % 500),
                       .segments = static_cast<std::uint32_t>(2 + random() % 60),
                       .features = seed % 2 == 0 ? Features() : 2,
                       .type = typeNamed(seed % 3 == 0 ? "float16" : "float32")};
            std::vector<Delivery> truth;
            for (std::int64_t& id : input.ids) {
                id = static_cast<std::int64_t>(random() % input.segments);
                const std::array fates{Delivery{id, 0}, Delivery{id, 2}, Delivery{(id + 1) % input.segments}};
                const std::size_t lot = random() % 60;
                truth.push_back(lot < fates.size() ? fates[lot] : Delivery{id});
            }
            const RowTrace found =
                trace(summing([&](std::size_t row, const Case&) { return truth[row]; }), input);
            for (std::size_t position = 0; position < found.times.size(); ++position) {
                const auto [segment, times] = truth[position / input.width()];
                const bool moved = segment != input.ids[position / input.width()];
                QCOMPARE(found.times[position], moved ? 0 : times);
                QCOMPARE(found.wentTo[position] < 0 ? -1
                                                    : found.wentTo[position] / std::int64_t(input.width()),
                         moved ? segment : -1);
            }
        }
    }

    void aTraceNamesTheRuleAndSaysWhereAnswersVary() {
        Case input{.ids = std::vector<std::int64_t>(1000), .segments = 7};
        std::ranges::generate(input.ids, [random = std::mt19937(1)]() mutable { return random() % 7; });
        const RowTrace tail = trace(summing([](std::size_t row, const Case& of) {
                                        return Delivery{.segment = of.ids[row], .times = row < 768 ? 1 : 0};
                                    }),
                                    input);
        QCOMPARE(nameOf(tail.findings.at(0).cause), "dropped-tail");
        VERIFY_CONTAINS(QString::fromStdString(fatesOf(tail)), "232 rows were lost: 768, 769");
        QVERIFY(!tail.varies);

        std::mt19937 luck(2);
        QVERIFY(trace(summing([&](std::size_t row, const Case& of) {
                          return Delivery{.segment = of.ids[row], .times = luck() % 50 == 0 ? 0 : 1};
                      }),
                      input)
                    .varies);
    }
};

QTEST_APPLESS_MAIN(ProbeTest)
#include "probe_test.moc"
