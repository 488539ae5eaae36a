#include "core/cpu/engine.h"
#include "core/probe/awkward.h"
#include "core/scatter/oracle.h"
#include "tests/support/arrays.h"
#include "tests/support/checks.h"
#include "tests/support/operations.h"

using namespace segscope;
using namespace segscope::ops;

namespace {

using Ids = std::vector<std::int32_t>;

QString resultOf(std::string_view name, const Arguments& arguments) {
    return test::listArray(cpu::run(findOperator(name).plan(arguments)).shown());
}

QString refusal(std::string_view name, const Arguments& arguments) {
    return test::refusalOf([&] { return resultOf(name, arguments); });
}

QString badIndicesOf(std::string_view name, const Arguments& arguments) {
    const Operation operation = findOperator(name).plan(arguments);
    return QString::fromStdString(describeBadIndices(operation, cpu::run(operation).dropped));
}

} // namespace

class OperatorsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void matchesTheOracleForAnyThreadsChunksAndPasses() {
        for (const Operator& op : operators()) {
            for (std::uint64_t seed = 0; seed < 60; ++seed) {
                const Operation operation = op.plan(awkwardArguments(op, seed));
                const auto expected = runByOracle(operation);
                for (const cpu::Options& options :
                     {cpu::Options{}, cpu::Options{.threads = 1, .chunkRows = 1, .cellBytes = 20'000}}) {
                    QVERIFY2(test::unlessRefused(
                                 [&] { return cpu::run(operation, ignoreProgress, options); }) == expected,
                             qPrintable(QString::fromUtf8(op.name) + QString::number(seed)));
                }
            }
        }
    }

    /// Long enough for several threads to share the work.
    void threadsAndOrderChangeNoBit() {
        for (const Operator& op : operators()) {
            for (std::uint64_t seed = 0; seed < 15; ++seed) {
                const Arguments arguments = awkwardArguments(op, seed, 35'000);
                const auto run = [&](const Arguments& given, int threads) {
                    return test::unlessRefused(
                        [&] { return cpu::run(op.plan(given), ignoreProgress, {.threads = threads}); });
                };
                const auto alone = run(arguments, 1);
                QVERIFY(run(arguments, 0) == alone);
                // The other operators' rows have their places.
                if (op.name == "scatter-nd" || (op.accepts("segments") && !op.accepts("indices"))) {
                    const auto reordered = run(test::shuffled(arguments, seed), 0);
                    QVERIFY(alone && reordered ? alone->shown() == reordered->shown() : alone == reordered);
                }
            }
        }
    }

    void takesAnyRank() {
        const Array data = arrayOf<std::int64_t>({1, 2, 3, 4, 5, 6, 7, 8}, {{2, 2, 2}});
        QCOMPARE(resultOf("unsorted-segment-sum",
                          {.data = data, .ids = arrayOf(Ids{0, 1, 1, -1}, {{2, 2}}), .segments = 2}),
                 "int64 (2, 2): 1 2 8 10");
        QCOMPARE(resultOf("unsorted-segment-max", {.data = arrayOf<float>({5}, Dimensions{}),
                                                   .ids = arrayOf(Ids{0}, Dimensions{}),
                                                   .segments = 1}),
                 "float32 (1,): 5");
        QCOMPARE(
            resultOf("unsorted-segment-min", {.data = arrayOf(Ids{}), .ids = arrayOf(Ids{}), .segments = 1}),
            "int32 (1,): 2147483647");
        QCOMPARE(
            resultOf("sparse-segment-sum", {.data = data, .ids = arrayOf(Ids{}), .indices = arrayOf(Ids{})}),
            "int64 (0, 2, 2):");
        QCOMPARE(resultOf("scatter-nd",
                          {.data = arrayOf<float>({1, 2}), .indices = arrayOf(Ids{2, 2}), .shape = {{3}}}),
                 "float32 (3,): 0 0 3");
        QCOMPARE(resultOf("scatter-nd", {.data = arrayOf<float>({7}, Dimensions{}),
                                         .indices = arrayOf(Ids{1, 0}),
                                         .shape = {{2, 2}}}),
                 "float32 (2, 2): 0 0 7 0");
    }

    void lowerBoundComparesExactly() {
        // The example in TensorFlow's documentation.
        QCOMPARE(resultOf("lower-bound", {.data = arrayOf(Ids{2, 4, 9, 0, 2, 6}, {{2, 3}}),
                                          .edges = arrayOf(Ids{0, 3, 9, 9, 10, 1, 2, 3, 4, 5}, {{2, 5}})}),
                 "int32 (2, 3): 1 2 2 0 1 5");
        QCOMPARE(resultOf("lower-bound", {.data = arrayOf<std::int64_t>({(1LL << 53) + 1, 1LL << 53}),
                                          .edges = arrayOf<double>({0x1p53})}),
                 "int32 (2,): 1 0");
        QCOMPARE(resultOf("lower-bound", {.data = arrayOf<double>({qQNaN(), 0, 0.1, qInf()}),
                                          .edges = arrayOf<float>({-0.0F, 0.1F})}),
                 "int32 (4,): 2 0 1 2");
    }

    void refusalsSayWhatToDo() {
        const Array three = arrayOf<float>({1, 1, 1});
        VERIFY_CONTAINS(
            refusal("unsorted-segment-sum", {.data = three, .ids = arrayOf(Ids(5)), .segments = 3}),
            "the shape of ids, (5,), must be a prefix of the shape of data, (3,). Give data one row for "
            "every id, so that its shape is (5,)");
        VERIFY_CONTAINS(refusal("unsorted-segment-sum", {.data = three, .ids = three, .segments = 3}),
                        "int32 or int64, not float32");
        VERIFY_CONTAINS(refusal("unsorted-segment-sum", {.data = three, .ids = arrayOf(Ids(3))}),
                        "--segments is missing");
        VERIFY_CONTAINS(
            refusal("unsorted-segment-sum", {.data = arrayOf(Ids{1, 2'000'000'000, 2'000'000'000}),
                                             .ids = arrayOf(Ids{0, 1, 1}),
                                             .segments = 2}),
            "the sum at [1] of the result, about 4000000000, does not fit int32; save data as int64");
        VERIFY_CONTAINS(
            refusal("sparse-segment-sum",
                    {.data = three, .ids = arrayOf(Ids{4}), .indices = arrayOf(Ids{0}), .segments = 4}),
            "at least 5");
        VERIFY_CONTAINS(
            refusal("scatter-nd", {.data = three, .indices = arrayOf(Ids(6), {{3, 2}}), .shape = {{9}}}),
            "last axis must be from 1 to 1");
        VERIFY_CONTAINS(refusal("lower-bound", {.data = three, .edges = arrayOf<float>({1, 3, 2})}),
                        "edges[2] = 2 follows 3");
        VERIFY_CONTAINS(refusal("lower-bound", {.data = three, .edges = arrayOf<double>({qQNaN()})}),
                        "edges[0] = nan");
    }

    void resultsEndAtTheLimit() {
        const Array one = arrayOf(Ids{0});
        const Operator& sum = findOperator("unsorted-segment-sum");
        QCOMPARE(sum.plan({.data = one, .ids = one, .segments = 1U << 28U}).resultShape,
                 Dimensions{1U << 28U});
        VERIFY_CONTAINS(refusal(sum.name, {.data = one, .ids = one, .segments = (1U << 28U) + 1}),
                        "past the limit");
        VERIFY_CONTAINS(refusal("scatter-nd", {.data = one,
                                               .indices = arrayOf(Ids(2), {{1, 2}}),
                                               .shape = {{1ULL << 32U, 1ULL << 32U}}}),
                        "past the limit");
        VERIFY_CONTAINS(refusal("sparse-segment-sum",
                                {.data = one,
                                 .ids = arrayOf<std::int64_t>({std::numeric_limits<std::int64_t>::max()}),
                                 .indices = one}),
                        "past the limit");
    }

    void namesTheFirstBadIndex() {
        QCOMPARE(badIndicesOf("scatter-nd", {.data = arrayOf<float>({1, 2, 3}),
                                             .indices = arrayOf(Ids{1, 1, 0, 3, -1, 0}, {{3, 2}}),
                                             .shape = {{2, 3}}}),
                 "2 of 3 indices are out of range for shape (2, 3); the first is indices[1] = [0, 3]");
        QCOMPARE(badIndicesOf("unsorted-segment-sum-grad",
                              {.data = arrayOf<float>({1, 2}), .ids = arrayOf(Ids{0, -1, 2, 1}, {{2, 2}})}),
                 "1 of 4 ids is out of range for shape (2,); the first is ids[1, 0] = 2");
    }
};

QTEST_APPLESS_MAIN(OperatorsTest)
#include "operators_test.moc"
