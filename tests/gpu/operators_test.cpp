#include "core/probe/awkward.h"
#include "core/scatter/oracle.h"
#include "core/scatter/segment_sum.h"
#include "gpu/engine/engine.h"
#include "tests/support/arrays.h"
#include "tests/support/gpu.h"
#include "tests/support/operations.h"

using namespace segscope;
using namespace segscope::ops;

class OperatorsTest : public QObject {
    Q_OBJECT

    /// The variants take turns.
    std::optional<Answer> run(const Operation& operation, gpu::Limits limits = {}) {
        using enum gpu::Variant;
        limits.variant = std::array{Shared, Staged, Direct, Shared, Atomic64, Staged, Shared}[runs_++ % 7];
        return test::unlessRefused(
            [&] { return gpu::run(*device_, operation, gpu::exactKernel(), ignoreProgress, limits); });
    }

    std::unique_ptr<gpu::Device> device_;
    std::size_t runs_ = 0;

private Q_SLOTS:
    void initTestCase_data() { test::addBackendRows(); }
    void init() { device_ = test::openRowDevice(); }
    void cleanup() { device_.reset(); }

    void matchesTheOracleForAnyBatchesTilesAndPasses() {
        for (const Operator& op : operators()) {
            for (std::uint64_t seed = 100; seed < 160; ++seed) {
                const Operation operation = op.plan(awkwardArguments(op, seed));
                const gpu::Limits tight{
                    .groups = 1, .bufferBytes = 2048, .batchRows = seed + 77, .cellBytes = 30'000};
                // Wide slices under the tightest limits would take thousands of dispatches.
                const bool small =
                    operation.data.values.count < 2000 && elementCount(operation.resultShape) < 2000;
                QVERIFY2(run(operation, small && seed % 2 == 0 ? tight : gpu::Limits{}) ==
                             runByOracle(operation),
                         qPrintable(QString::fromUtf8(op.name) + QString::number(seed)));
            }
        }
    }

    void sumsWithAnIdForEachValue() {
        SegmentArrays arrays =
            pairArrays(arrayOf<double>({1, 0, 0, 2, 1, 0}), arrayOf<int>({1, 2, 4, 8, 16, 32}));
        arrays.width = 2;
        arrays.idForEachValue = true;
        for (int turn = 0; turn < 7; ++turn) {
            const Answer answer = run(planSegmentSum(arrays, 2), {.batchRows = 3}).value_or(Answer{});
            QCOMPARE(test::listArray(answer.shown()), "int64 (2, 2): 4 34 17 0");
            QCOMPARE(answer.ledger[Skip::BadId], 1);
        }
    }

    /// Two segments take every row, so that carries and extremes race.
    void orderAndBatchesChangeNoBit() {
        constexpr std::size_t rows = 40'000;
        std::vector<std::int64_t> ids(rows);
        std::ranges::fill(std::span(ids).first(rows / 3), 1);
        for (std::uint64_t seed = 0; seed < 60; ++seed) {
            const Operator& op = operators()[seed / 15];
            const Arguments arguments{.data = awkwardArray(static_cast<ElementType>(seed % 5), {rows}, seed),
                                      .ids = arrayOf(ids),
                                      .segments = 2};
            const auto expected = runByOracle(op.plan(arguments));
            QVERIFY2(run(op.plan(test::shuffled(arguments, seed)), {.batchRows = 9000 + seed}) == expected,
                     qPrintable(QString::number(seed)));
        }
    }

    /// A later batch raises the high word of the maximum, and must forget the low word that an earlier one
    /// left.
    void extremesOf64BitsSpanBatches() {
        const Array data = arrayOf<std::int64_t>({0xffff'ffff, 0x1'0000'0002, 0xffff'fffe, 0x1'0000'0001});
        const Operation operation =
            findOperator("unsorted-segment-max")
                .plan({.data = data, .ids = arrayOf(std::vector(4, 0)), .segments = 1});
        for (int turn = 0; turn < 7; ++turn) {
            QCOMPARE(test::listArray(run(operation, {.batchRows = 1}).value_or(Answer{}).shown()),
                     "int64 (1,): 4294967298");
        }
    }
};

QTEST_MAIN(OperatorsTest)
#include "operators_test.moc"
