#include "app/cli/commands.h"
#include "app/options/values.h"
#include "app/run/analyzer.h"
#include "app/run/wording.h"
#include "gpu/device/error.h"
#include "tests/support/checks.h"
#include "tests/support/drivers.h"
#include "tests/support/scratch.h"

#include <rhi/qrhi.h>

#include <fstream>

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
        RunResult result = Analyzer().run(
            {.source = Source(std::vector{0.0, 1.0}, std::vector{0.0, 1.0}), .engines = Engines::Cpu});
        QCOMPARE(headline(result), "Not compared: only the CPU ran");
        const auto headlineFor = [&](std::int64_t missing, std::int64_t surplus) {
            result.onGpu = true;
            result.observed.emplace(result.primary()).answer.ledger.binned += surplus - missing;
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
        const RunResult kept = Analyzer({.survivesGpuFailure = true}).run(request);
        QCOMPARE(kept.verdict(), Verdict::Unchecked);
        QVERIFY(kept.reference && !kept.observed);
        VERIFY_CONTAINS(QString::fromStdString(kept.failure), "Metal");
    }

    void aFailedDeviceIsOpenedAfresh() {
        Analyzer analyzer({.survivesGpuFailure = true});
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
        QCOMPARE(analyzer.run(request).primary().answer.ledger.input, 1);
        scratch.write("a.csv", "1,2\n3,4\n");
        std::filesystem::last_write_time(path,
                                         std::filesystem::last_write_time(path) + std::chrono::seconds(1));
        QCOMPARE(analyzer.run(request).primary().answer.ledger.input, 2);
    }

    /// At each report of progress in turn, as a second numpy.save would.
    void aFileThatChangesInMidRunIsAnError_data() {
        QTest::addColumn<QString>("work");
        QTest::addColumn<bool>("rewritten");
        for (const char* work : {"points", "text", "ids", "audit", "operator"}) {
            QTest::addRow("%s cut short", work) << work << false;
            QTest::addRow("%s rewritten", work) << work << true;
        }
    }
    void aFileThatChangesInMidRunIsAnError() {
        QFETCH(const QString, work);
        QFETCH(const bool, rewritten);
        const test::Scratch scratch;
        std::string text = "x\n";
        for (int row = 0; row < 5000; ++row) {
            text += "1\n";
        }
        const std::string name = work == u"text" ? "a.csv" : "a.npy";
        const std::string bytes =
            work == u"text" ? text : test::npyOf("<f8", "(5000,)", std::vector(5000, 1.0));
        const io::ArrayName array(scratch.path(name).string());
        const io::ArrayName sums(scratch.write("sums.txt", "0\n5000\n").string());
        const io::ArrayName ids(scratch.write("ids.txt", text).string());
        const auto run = [&](const StageProgress& progress) {
            Request request{.source = FileSpec{.path = array.path, .options = {}}, .engines = Engines::Cpu};
            if (work == u"ids" || work == u"audit") {
                request.source = ArraysSpec{.ids = ids, .data = array};
            }
            if (work == u"operator") {
                request.source = ArraysSpec{.op = &ops::findOperator("unsorted-segment-sum"),
                                            .ids = ids,
                                            .data = array,
                                            .segments = 2};
            }
            if (work == u"audit") {
                request.subject = sums;
                request.engines = Engines::Both;
            }
            return Analyzer().run(request, progress).verdict();
        };
        for (int when = 0;; ++when) {
            // Long ago, since a clock's tick may outlast the run.
            std::filesystem::last_write_time(scratch.write(name, bytes), {});
            int reports = 0;
            bool reading = true;
            const QString error = refusalOf([&] {
                return run([&](std::string_view stage, std::uint64_t /*done*/, std::uint64_t /*total*/) {
                    if (reports++ == when) {
                        reading = stage == "Reading";
                        scratch.write(name, rewritten ? bytes : "");
                    }
                });
            });
            if (reports <= when) {
                QCOMPARE_GT(when, 0);
                return;
            }
            // Text that has been read is no longer needed.
            VERIFY_CONTAINS(error, work == u"text" && !reading ? "nothing was thrown"
                                                               : QString::fromStdString(name) +
                                                                     ": it was cut short or changed on disk");
        }
    }

    void aLogMayGrowWhileItIsRead() {
        const test::Scratch scratch;
        const auto path = scratch.write("a.csv", "x,y\n1,2\n");
        const RunResult result =
            Analyzer().run({.source = FileSpec{.path = path, .options = {}}, .engines = Engines::Cpu},
                           [&](std::string_view /*stage*/, std::uint64_t /*done*/, std::uint64_t /*total*/) {
                               std::ofstream(path, std::ios::app) << "3,4\n";
                           });
        QCOMPARE(result.primary().answer.ledger.input, 1);
    }

    void aFaultOfItsOwnHasItsOwnStatus() {
        const auto statusOf = [](const auto& error) {
            try {
                throw error; // NOLINT(misc-throw-by-value-catch-by-reference)
            } catch (...) {
                return static_cast<int>(cli::currentFailure().status);
            }
        };
        QCOMPARE(statusOf(InputError("a")), 2);
        QCOMPARE(statusOf(std::bad_alloc()), 2);
        QCOMPARE(statusOf(gpu::OutOfDeviceMemory("a")), 3);
        QCOMPARE(statusOf(std::logic_error("a")), 4);
    }
};

QTEST_MAIN(AnalysisTest)
#include "analysis_test.moc"
