#include "core/analysis/analysis.h"
#include "core/cpu/engine.h"
#include "core/histogram/oracle.h"
#include "core/support/side_by_side.h"
#include "tests/support/checks.h"

#include <set>
#include <thread>

using namespace segscope;

namespace {

/// It ends only when it is stopped.
[[noreturn]] void endlessly(const Progress& progress) {
    while (true) {
        progress(0, 1);
        std::this_thread::yield();
    }
}

} // namespace

class SideBySideTest : public QObject {
    Q_OBJECT

    const Source source_{Gaussian({}), 5000};
    const Binning binning_{{}, Shape(7, 3)};

private Q_SLOTS:
    void anEngineRunsBesideTheReference() {
        const Engine engine{
            .open = [] {},
            .solve =
                [&](const Problem& /*problem*/, const CellPlan& plan, const Progress& progress) {
                    return cpu::bin(source_, binning_, progress, {}, plan);
                },
            .runsBesideCpu = [] { return true; }};
        std::set<std::string_view> stages;
        const Result result = analyze(
            HistogramProblem{.points = source_, .binning = binning_}, engine,
            {.progress = [&](std::string_view stage, const auto&... /*rows*/) { stages.insert(stage); }});
        QVERIFY(stages == std::set<std::string_view>{"Binning on both engines"});
        QCOMPARE(result.verdict(), Verdict::Match);
        QVERIFY(result.primary().answer == binByOracle(source_, binning_));
    }

    void theReferenceSurvivesAnEngineThatFails() {
        const Engine engine{
            .open = [] {},
            .solve = [](const auto&... /*work*/) -> Answer { throw SubjectFailure("it was lost"); },
            .runsBesideCpu = [] { return true; }};
        const Result result = analyze(HistogramProblem{.points = source_, .binning = binning_}, engine,
                                      {.survivesFailure = true});
        QCOMPARE(result.failure, "it was lost");
        QVERIFY(!result.observed && result.primary().answer == binByOracle(source_, binning_));
    }

    void aCancelStopsBoth() {
        const Progress cancel = [](std::uint64_t /*done*/, std::uint64_t /*total*/) { throw Cancelled(); };
        QVERIFY_THROWS_EXCEPTION(Cancelled, runSideBySide(cancel, endlessly, endlessly));
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 runSideBySide(cancel, [](const Progress& /*progress*/) {}, endlessly));
    }

    void aFailureThereStopsTheWorkHere() {
        QVERIFY_THROWS_EXCEPTION(InputError,
                                 runSideBySide(ignoreProgress, endlessly,
                                               [](const Progress& /*progress*/) { throw InputError("no"); }));
    }
};

QTEST_APPLESS_MAIN(SideBySideTest)
#include "side_by_side_test.moc"
