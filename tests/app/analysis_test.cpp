#include "app/analysis/values.h"
#include "app/analysis/wording.h"
#include "app/analysis/worker.h"
#include "tests/support/drivers.h"
#include "gpu/error.h"
#include "tests/support/checks.h"
#include "tests/support/scratch.h"

#include <rhi/qrhi.h>

#include <future>

using namespace segscope;
using test::refusalOf;

class AnalysisTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { test::useValidatedDrivers(); }

    void readsCountsAsTyped() {
        for (const char* text : {"1500000", "1,500,000", "1_500_000", "1.5e6", " 15E5 "}) {
            QCOMPARE(parseCount(text, "N"), 1'500'000U);
        }
        QCOMPARE(parseCount("9223372036854775807", "N"), 9'223'372'036'854'775'807U);
        for (const char* text :
             {"", "-1", "1.5", "1,5", "nan", "inf", "1e30", "0x10", "9223372036854775808"}) {
            VERIFY_CONTAINS(refusalOf([&] { return parseCount(text, "N"); }), "N: '");
        }
    }

    void readsShapesPairsAndRanges() {
        QVERIFY(parseShape("640X480", "") == Shape(640, 480));
        QVERIFY(parseShape("7", "") == Shape(7, 7));
        QCOMPARE(parsePair("-1, +2e1", ""), (std::array{-1.0, 20.0}));
        QCOMPARE(parsePair("3", ""), (std::array{3.0, 3.0}));
        QVERIFY((parseRange("-1,2,3,4", "") == Range{.x = {.lo = -1, .hi = 2}, .y = {.lo = 3, .hi = 4}}));
        VERIFY_CONTAINS(refusalOf([] { return parseShape("100,200", "--bins"); }), "NXxNY");
        VERIFY_CONTAINS(refusalOf([] { return parseRange("1,2,3", "--range"); }), "four numbers");
        VERIFY_CONTAINS(refusalOf([] { return parsePair("1,", "--mean"); }), "'' is not a number");
    }

    void aShareNeverRoundsToAllOrNothing() {
        QCOMPARE(share(934'464, 1'000'000), "93.4%");
        QCOMPARE(share(1, 1'000'000), "under 0.1%");
        QCOMPARE(share(999'999, 1'000'000), "over 99.9%");
        QCOMPARE(share(5, 5), "100.0%");
    }

    void headlinesTellLossFromSurplusAndMoves() {
        Result result = Analyzer().run(
            {.source = Source(std::vector{0.0, 1.0}, std::vector{0.0, 1.0}), .engines = Engines::Cpu});
        QCOMPARE(headline(result), "Not compared: only the CPU ran");
        const auto headlineFor = [&](std::int64_t missing, std::int64_t surplus) {
            result.device.emplace();
            result.observed.emplace(result.primary()).histogram.ledger.binned += surplus - missing;
            result.difference = Difference{.bins = 2, .missing = missing, .surplus = surplus, .worst = {}};
            return headline(result);
        };
        QCOMPARE(headlineFor(1, 0), "The GPU dropped 1 of 2 contributions (50.0%)");
        QCOMPARE(headlineFor(0, 3), "The GPU invented 3 contributions");
        QCOMPARE(headlineFor(1, 1), "The GPU put 1 contribution in the wrong bin");
    }

    void aMissingGpuIsNeverAMatch() {
        const Request request{.source = GeneratedSpec{.gaussian = {}, .samples = 10},
                              .device = {.backend = gpu::findBackend("metal"), .index = {}}};
        QVERIFY_THROWS_EXCEPTION(gpu::GpuError, std::ignore = Analyzer().run(request));
        const Result kept = Analyzer(Use::Window).run(request);
        QCOMPARE(kept.verdict(), Verdict::Unchecked);
        QVERIFY(kept.reference && !kept.observed);
        VERIFY_CONTAINS(QString::fromStdString(kept.gpuFailure), "Metal");
    }

    void aFailedDeviceIsOpenedAfresh() {
        Analyzer analyzer(Use::Window);
        const gpu::Kernel failing{.name = {}, .summary = {}, .launch = [](const gpu::Batch&) -> gpu::Launch {
                                      throw gpu::GpuError("the device was lost");
                                  }};
        const GeneratedSpec few{.gaussian = {}, .samples = 1000};
        bool closed = false;
        analyzer.withDevice({}, [&](const gpu::Device& device) {
            device.rhi().addCleanupCallback([&](QRhi*) { closed = true; });
        });
        QCOMPARE(headline(analyzer.run({.source = few, .subject = &failing})),
                 "Not compared: the GPU failed");
        QVERIFY(closed);
        QCOMPARE(analyzer.run({.source = few}).verdict(), Verdict::Match);
    }

    void aChangedFileIsReadAgain() {
        const test::Scratch scratch;
        const auto path = scratch.write("a.csv", "1,2\n");
        const Request request{.source = FileSpec{.path = path, .options = {}}, .engines = Engines::Cpu};
        Analyzer analyzer;
        QCOMPARE(analyzer.run(request).primary().histogram.ledger.input, 1);
        scratch.write("a.csv", "1,2\n3,4\n");
        std::filesystem::last_write_time(path,
                                         std::filesystem::last_write_time(path) + std::chrono::seconds(1));
        QCOMPARE(analyzer.run(request).primary().histogram.ledger.input, 2);
    }

    void theNewestJobWins() {
        std::promise<void> started;
        std::promise<void> superseded;
        std::promise<void> done;
        std::string log;
        Worker worker;
        worker.post([&](Analyzer& /*analyzer*/, const std::stop_token& stop) {
            started.set_value();
            superseded.get_future().wait();
            log += stop.stop_requested() ? "first stopped, " : "first ran on, ";
        });
        started.get_future().wait();
        worker.post([&](Analyzer& /*analyzer*/, const std::stop_token& /*stop*/) { log += "second ran, "; });
        worker.post([&](Analyzer& /*analyzer*/, const std::stop_token& stop) {
            log += stop.stop_requested() ? "third stopped" : "third ran";
            done.set_value();
        });
        superseded.set_value();
        done.get_future().wait();
        QCOMPARE(log, "first stopped, third ran");
    }
};

QTEST_MAIN(AnalysisTest)
#include "analysis_test.moc"
