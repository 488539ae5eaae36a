#include "core/data/source.h"
#include "tests/support/checks.h"

using namespace segscope;

namespace {

std::array<double, 4> limitsOf(const Source& source) {
    const std::vector<Interval> range = source.defaultRange();
    return {range[0].lo, range[0].hi, range[1].lo, range[1].hi};
}

std::array<double, 4> limitsOf(std::vector<double> x, std::vector<double> y) {
    return limitsOf(Source(std::move(x), std::move(y)));
}

} // namespace

class SourceTest : public QObject {
    Q_OBJECT

    using Limits = std::array<double, 4>;

private Q_SLOTS:
    void generatedRangeIsFourSigma() {
        QCOMPARE(limitsOf(Source(Gaussian({.mean = {1, 2}, .sigma = {0.5, 3}}), 0)),
                 (Limits{-1, 3, -10, 14}));
    }

    void rangeLeavesOutRowsThatCannotBeBinned() {
        QCOMPARE(limitsOf({1, 2, 100, qInf()}, {5, -5, qQNaN(), 100}), (Limits{1, 2, -5, 5}));
    }

    void rangeSpansEveryTask() {
        std::vector<double> values(300'000);
        values.front() = -1;
        values.back() = 1;
        QCOMPARE(limitsOf(values, values), (Limits{-1, 1, -1, 1}));
    }

    void degenerateRangesAreWidened() {
        QCOMPARE(limitsOf({3, 3}, {1, 2}), (Limits{2.5, 3.5, 1, 2}));
        QCOMPARE(limitsOf({qQNaN()}, {1}), (Limits{0, 1, 0, 1}));
        QCOMPARE(limitsOf({1e17}, {0}), (Limits{1e17 - 16, 1e17 + 16, -0.5, 0.5}));
    }

    void samplesEndAtTheLimit() {
        QCOMPARE(Source(Gaussian({}), 1'000'000'000'000).rows(), 1'000'000'000'000U);
        VERIFY_CONTAINS(test::refusalOf([] { return Source(Gaussian({}), 1'000'000'000'001); }), "limit");
    }
};

QTEST_APPLESS_MAIN(SourceTest)
#include "source_test.moc"
