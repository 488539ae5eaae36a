// What the host does for a run, counted: uploads, readbacks, allocations and trials.
#include "core/cpu/engine.h"
#include "core/histogram/cells.h"
#include "core/histogram/oracle.h"
#include "core/scatter/operators.h"
#include "core/scatter/oracle.h"
#include "gpu/engine/engine.h"
#include "gpu/engine/fused.h"
#include "tests/support/gpu.h"

using namespace segscope;
using gpu::Variant;

namespace {

std::vector<double> wave(double pace, std::size_t rows = 40'001) {
    std::vector<double> values(rows);
    std::ranges::generate(values, [pace, at = 0.0]() mutable { return std::sin(at += pace); });
    return values;
}

} // namespace

class HostPathTest : public QObject {
    Q_OBJECT

    std::unique_ptr<gpu::Device> device_;

    /// Of one run, which must be right.
    gpu::Usage usageOf(const Source& source, Shape shape, const gpu::Limits& limits) {
        const Binning binning({}, shape);
        device_->usage() = {};
        if (gpu::bin(*device_, source, binning, gpu::exactKernel(), ignoreProgress, limits) !=
            cpu::bin(source, binning)) {
            throw std::runtime_error("the GPU's answer is wrong");
        }
        return device_->usage();
    }

private Q_SLOTS:
    void initTestCase_data() { test::addBackendRows(); }
    void init() { device_ = test::openRowDevice(); }
    void cleanup() { device_.reset(); }

    void keptPointsAreUploadedOnce() {
        constexpr std::size_t all = std::size_t{40'001} * 24;
        constexpr std::size_t edges = std::size_t{7} * 8;
        const auto uploadsFor = [&](const Source& source, std::size_t keptBytes) {
            return usageOf(source, {3, 2}, {.batchRows = 9999, .dispatchRows = 9999, .keptBytes = keptBytes})
                       .uploadedBytes -
                   edges;
        };
        const Source first(wave(1), wave(2), wave(3));
        QCOMPARE(uploadsFor(first, 1'000'000), all);
        QCOMPARE(uploadsFor(first.reducedBy(Reduce::Max), 1'000'000), 0U);
        const Source second(wave(4), wave(5), wave(6));
        QCOMPARE(uploadsFor(second, 500'000), all);
        QCOMPARE(uploadsFor(second, 500'000), all - std::size_t{2} * 9999 * 24);
    }

    /// On hardware, a kept buffer takes several uploads, and then one dispatch.
    void piecesShareTheBuffersThatAreKept() {
        const Source source(wave(1), wave(2), wave(3));
        const Binning binning({}, Shape(9, 7));
        const CellPlan plan = planCells(source, binning);
        const gpu::Limits limits{.batchRows = 3001, .dispatchRows = 10'007, .keptBytes = 800'000};
        for (const std::uint64_t uploaded : {40'001U, 40'001U - 3 * 10'007U}) {
            device_->usage() = {};
            AnswerBuilder builder(plan);
            gpu::binFused(*device_, source, binning, limits, ignoreProgress, builder);
            QVERIFY(std::move(builder).finish(source.ledger()) == binByOracle(source, binning));
            QCOMPARE(device_->usage().uploadedBytes, uploaded * 24 + std::uint64_t{18} * 8);
        }
    }

    void anOperatorKeepsItsRowsAndFindsItsFirstBadId() {
        std::vector<std::int64_t> ids(5000, 2);
        ids[4321] = ids[4999] = 3;
        const ops::Operation operation =
            ops::findOperator("unsorted-segment-max")
                .plan({.data = arrayOf(wave(1, 15'000), {{5000, 3}}), .ids = arrayOf(ids), .segments = 3});
        const gpu::Limits limits{
            .batchRows = 1000, .dispatchRows = 1000, .keptBytes = 1'000'000, .variant = Variant::Shared};
        for (const std::uint64_t uploaded : {20'000U * 8, 0U}) {
            device_->usage() = {};
            QVERIFY(gpu::run(*device_, operation, gpu::exactKernel(), ignoreProgress, limits) ==
                    ops::runByOracle(operation));
            QCOMPARE(device_->usage().uploadedBytes, uploaded);
            QCOMPARE(device_->usage().lastVariant, Variant::Shared);
        }
    }

    void aRepeatedRunAllocatesNothing() {
        const Source source(wave(1), wave(2));
        const gpu::Limits limits{.keptBytes = 1'000'000};
        QCOMPARE_GT(usageOf(source, {500, 400}, limits).allocations, 0U);
        for (int warmUp = 0; warmUp < 3; ++warmUp) {
            usageOf(source, {500, 400}, limits);
        }
        const gpu::Usage again = usageOf(source, {500, 400}, limits);
        QCOMPARE(again.allocations, 0U);
        // A word for each count, and the tallies and markers.
        QCOMPARE_LT(again.fetchedBytes, 500U * 400 * 4 + 200);
    }

    void aLongRunTimesTheVariantsAndCountsEachRowOnce() {
        const gpu::Limits limits{.batchRows = 1U << 18U, .dispatchRows = 1U << 18U};
        QCOMPARE_GT(usageOf(Source(Gaussian({}), 1'100'000), {9, 9}, limits).busySeconds, 0);
        const std::vector<double> many = wave(1, 1'100'000);
        QCOMPARE(usageOf(Source(many, many), {3, 2}, limits).uploadedBytes, 1'100'000U * 16 + 7 * 8);
        QCOMPARE(device_->fastestVariants().size(), 2U);
    }

    /// Neighbouring bytes wrap at the same time, and the grid is wider than what they cover.
    void packedCountersCarry() {
        const Source crowded(
            Gaussian({.mean = {0.9, 0.01}, .sigma = {0.002, 0.01}, .others = {{.weight = 0.05}}}), 700'001);
        for (const Shape shape : {Shape(300, 211), Shape(3, 50'000), Shape(20'000, 1), Shape(1, 1)}) {
            QCOMPARE(usageOf(crowded, shape, {.variant = Variant::Packed}).lastVariant, Variant::Packed);
        }
    }

    void aStreamedBatchFillsALargeGpu() {
        for (const std::uint32_t rows : {1U << 20U, 1U << 24U}) {
            for (const Variant variant : {Variant::Direct, Variant::Shared, Variant::Packed}) {
                const std::uint32_t groups =
                    rows / 4 / gpu::groupSize / gpu::turnsFor(rows / 4, variant, false);
                QVERIFY(groups >= 512 && groups <= 1024);
            }
        }
    }
};

QTEST_MAIN(HostPathTest)
#include "host_path_test.moc"
