#include "core/histogram/oracle.h"
#include "gpu/device/error.h"
#include "gpu/engine/engine.h"
#include "tests/support/checks.h"
#include "tests/support/gpu.h"
#include "tests/support/known_answers.h"
#include "tests/support/random_case.h"

using namespace segscope;

class EngineTest : public QObject {
    Q_OBJECT

    std::unique_ptr<gpu::Device> device_;

private Q_SLOTS:
    void initTestCase_data() { test::addBackendRows(); }
    void init() { device_ = test::openRowDevice(); }
    void cleanup() { device_.reset(); }

    /// One of them uploads more than 128 MiB.
    void givesKnownAnswers() {
        for (const auto& known : test::knownAnswers()) {
            QVERIFY2(test::countsOf(gpu::bin(*device_, known.source, known.binning)) == known.counts,
                     known.name.c_str());
        }
    }

    void matchesTheOracleHoweverTheWorkIsSplit() {
        for (std::uint64_t seed = 0; seed < 400; ++seed) {
            const auto [source, binning] = test::randomCase(seed);
            const gpu::Limits tight{
                .groups = 2, .bufferBytes = 16'384, .batchRows = 1001 + seed, .cellBytes = 200'000};
            gpu::Limits limits = seed % 4 == 0 ? tight : gpu::Limits{};
            limits.variant = static_cast<gpu::Variant>(seed / 7 % gpu::variantNames.size());
            limits.mostRowsInWord = seed % 3 == 0 ? 10 : limits.mostRowsInWord;
            const Answer observed =
                gpu::bin(*device_, source, binning, gpu::exactKernel(), ignoreProgress, limits);
            QVERIFY2(observed == binByOracle(source, binning), qPrintable(QString::number(seed)));
        }
    }

    void windowsOnBothAxesShareOutTheRows() {
        const Source source(std::vector<double>{-1, 0, 3, 6, 9, 10, 11, qQNaN(), 4, 4, 3},
                            std::vector<double>{5, 0, 3, 9, 6, 10, 11, 5, -1, 11, qInf()});
        const Binning binning({.x = {.lo = 0, .hi = 10}, .y = {.lo = 0, .hi = 10}}, Shape(10, 10));
        QVERIFY(gpu::bin(*device_, source, binning, gpu::exactKernel(), ignoreProgress,
                         {.bufferBytes = 64}) == binByOracle(source, binning));
    }

    void gridsAndEdgesPast128MiB() {
        const Source source(std::vector<double>{0, 0.25, 0.5, 0.999, 1}, std::vector<double>(5));
        const Binning binning({}, Shape(17'000'000, 1));
        QVERIFY(gpu::bin(*device_, source, binning) == binByOracle(source, binning));
    }

    void shortDataReadsOnlyAPrefix() {
        const Gaussian gaussian({.seed = 5});
        const Binning binning({.x = {.lo = -1, .hi = 2}, .y = {.lo = -2, .hi = 1}}, Shape(70, 50));
        const Answer whole = binByOracle(Source(gaussian, 20'000), binning);
        const Answer prefix = binByOracle(Source(gaussian, 3500), binning);
        for (const std::size_t batchRows : {999U, 3500U, 50'000U}) {
            const Answer observed =
                gpu::bin(*device_, Source(gaussian, 20'000), binning, gpu::findKernel("short-data"),
                         ignoreProgress, {.batchRows = batchRows});
            QVERIFY(observed.counts == prefix.counts);
            QCOMPARE(observed.ledger.skipped, whole.ledger.skipped);
            QCOMPARE(observed.ledger.unaccounted(), whole.ledger.binned - prefix.ledger.binned);
        }
    }

    void lostWeightIsUnaccounted() {
        const Source source(std::vector<float>{0.1F, 0.9F, 0.1F, 7, 0.9F}, std::vector<float>(5),
                            std::vector<float>{1, 2, 4, 8, 16});
        const Answer observed =
            gpu::bin(*device_, source, Binning({}, Shape(2, 1)), gpu::findKernel("short-data"));
        QVERIFY(
            (observed.weights ==
             WeightLedger{.input = 31, .binned = 3, .skipped = {0, 0, 8}, .outside = 8, .unaccounted = 20}));
    }

    void aCancelLeavesTheDeviceUsable() {
        const Binning binning({}, Shape(4, 4));
        const auto cancel = [](std::uint64_t done, std::uint64_t /*total*/) {
            if (done > 0) {
                throw Cancelled();
            }
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 std::ignore = gpu::bin(*device_, Source(Gaussian({}), maxSamples), binning,
                                                        gpu::exactKernel(), cancel, {.batchRows = 1000}));
        const Source few(Gaussian({}), 1000);
        QVERIFY(gpu::bin(*device_, few, binning) == binByOracle(few, binning));
    }

    void aMissingDeviceIsAnError() {
        const gpu::DeviceChoice choice{.backend = device_->info().backend, .index = 99};
        VERIFY_CONTAINS(test::refusalOf<gpu::GpuError>([&] { return gpu::openDevice(choice); }),
                        "there is no device 99");
    }
};

QTEST_MAIN(EngineTest)
#include "engine_test.moc"
