// A file that is binned as it is read gives what it would if all its points were kept.
#include "app/run/analyzer.h"
#include "app/run/wording.h"
#include "core/histogram/oracle.h"
#include "tests/support/checks.h"
#include "tests/support/scratch.h"

#include <format>

using namespace segscope;

class BatchesTest : public QObject {
    Q_OBJECT

    /// The rows that were still kept at the end, as a share of all: "some" or "all". Or else what went wrong.
    static QString keptOf(Request request) {
        request.engines = Engines::Cpu;
        const RunResult whole = Analyzer().run(request);
        request.batchRows = 1000;
        const RunResult batched = Analyzer().run(request);
        const auto pointsOf = [](const RunResult& result) {
            return std::get<HistogramProblem>(
                result.problem.value()); // NOLINT(bugprone-unchecked-optional-access)
        };
        Answer answer = batched.primary().answer;
        answer.partial.reset();
        if (answer != binByOracle(pointsOf(whole).points, pointsOf(whole).binning)) {
            return "a wrong answer";
        }
        if (batched.remarks != whole.remarks || describeSource(batched) != describeSource(whole)) {
            return "other words";
        }
        return pointsOf(batched).points.rows() < pointsOf(whole).points.rows() ? "some" : "all";
    }

    static AxesSpec grid() {
        return planeSpec({9, 5}, Range{.x = {.lo = -0.9, .hi = 1}, .y = {.lo = 0, .hi = 90}});
    }

    test::Scratch scratch_;
    FileSpec trips_;

private Q_SLOTS:
    /// The weights grow by many powers of two from batch to batch.
    void initTestCase() {
        std::string text = "x,y,w,kind\n";
        for (int row = 0; row < 20'000; ++row) {
            text += row % 3001 == 7 ? "oops,1,1,a\n1,2\n0.5,1,inf,a\n" : "";
            text += std::format("{},{},{},{}\n", std::sin(row), row % 97,
                                std::ldexp(std::cos(row), row / 100), "abc"[row % 3]);
        }
        trips_ = {.path = scratch_.write("trips.csv", text), .options = {.columns = {"x", "y", "w"}}};
    }

    void everyReductionIsExact() {
        for (const auto& [name, reduce] : exactReduceNames) {
            QCOMPARE(keptOf({.source = trips_, .grid = grid(), .reduce = reduce}), "some");
        }
    }

    void expressionsFiltersAndSeveralFiles() {
        FileSpec question = trips_;
        question.more = {scratch_.write("more.csv", scratch_.read("trips.csv"))};
        question.options.columns = {"x * 2", "y + 1"};
        question.options.where = "kind != 'b' and w > 0";
        QCOMPARE(keptOf({.source = question, .grid = grid()}), "some");
    }

    void aGridThatDependsOnThePointsKeepsThemAll() {
        QCOMPARE(keptOf({.source = trips_}), "all");
        FileSpec byKind = trips_;
        byKind.options.columns[1] = "kind";
        QCOMPARE(keptOf({.source = byKind, .grid = grid()}), "all");
    }

    /// Until its last row, the file reads as if it had decimal commas.
    void aLateDecimalMarkForgetsTheBatches() {
        const std::string text = "x;y\n" + QByteArray("0;1,000\n").repeated(60'000).toStdString() + "0.5;2\n";
        QCOMPARE(keptOf({.source = FileSpec{.path = scratch_.write("late.csv", text), .options = {}},
                         .grid = grid()}),
                 "all");
    }

    void aBadGridIsRefusedAsEver() {
        Request request{.source = trips_,
                        .grid = planeSpec({9, 5}, Range{.x = {.lo = 1, .hi = 0}, .y = {}}),
                        .engines = Engines::Cpu};
        const QString usual = test::refusalOf([&] { return Analyzer().run(request); });
        request.batchRows = 1000;
        QCOMPARE(test::refusalOf([&] { return Analyzer().run(request); }), usual);
        VERIFY_CONTAINS(usual, "range");
    }
};

QTEST_GUILESS_MAIN(BatchesTest)
#include "batches_test.moc"
