#include "app/run/inspection.h"
#include "app/ui/computation.h"
#include "tests/support/checks.h"
#include "tests/support/scratch.h"

#include <tbb/global_control.h>

#include <future>

using namespace segscope;

/// Qt is not built for ThreadSanitizer, which would see its allocations and none of its locks.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the sanitizer's name
extern "C" const char* __tsan_default_suppressions() {
    return "called_from_lib:libQt6Core.so\ncalled_from_lib:libQt6Test.so\n";
}

/// The threads of the window, which `./run threads` also runs under ThreadSanitizer.
class WorkerTest : public QObject {
    Q_OBJECT

    /// ThreadSanitizer cannot see how TBB's own threads synchronise.
    tbb::global_control alone_{tbb::global_control::max_allowed_parallelism, 1};

private Q_SLOTS:
    void initTestCase() { QTest::defaultTryTimeout = std::chrono::seconds(60); }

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

    void onlyTheNewestJobIsHeardFrom() {
        std::vector<int> heard;
        BackgroundJobs jobs;
        for (int job = 0; job < 200; ++job) {
            jobs.start([&, job](const BackgroundJobs::Context& context) {
                context.progress("Working", 1, 2);
                context.tell([&, job] { heard.push_back(job); });
            });
        }
        QTRY_COMPARE(heard, std::vector{199});
    }

    /// As in a drag, while the bin inspector reads the rows of each result that lands.
    void aBurstOfRequestsEndsWithTheLast() {
        const test::Scratch scratch;
        const auto path = scratch.write("a.npy", test::npyOf("<f8", "(5000, 2)", std::vector(10'000, 0.5)));
        std::uint32_t binsShown = 0;
        std::size_t rowsListed = 0;
        BackgroundJobs inspector;
        Computation computation;
        connect(&computation, &Computation::landed, this, [&](const DrawnResult& drawn) {
            inspector.start([&, result = drawn.result](const BackgroundJobs::Context& context) {
                const std::size_t rows =
                    rowsInBin(*result, 0, 5000, during(context.progress, "Searching")).size();
                context.tell([&, rows, bins = result->shape().nx()] {
                    rowsListed = rows;
                    binsShown = bins;
                });
            });
        });
        for (std::uint32_t bins = 1; bins <= 40; ++bins) {
            const Range range{.x = {.lo = 0, .hi = 100}, .y = {.lo = 0, .hi = 100}};
            computation.start({.source = FileSpec{.path = path, .options = {}},
                               .grid = planeSpec({bins, bins}, range),
                               .engines = Engines::Cpu},
                              {});
            QTest::qWait(2);
            if (bins % 7 == 0) {
                computation.cancel();
            }
        }
        QTRY_COMPARE(binsShown, 40U);
        QCOMPARE(rowsListed, 5000U);
    }
};

QTEST_MAIN(WorkerTest)
#include "worker_test.moc"
