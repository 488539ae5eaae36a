#include "core/histogram/moments.h"
#include "tests/support/checks.h"

using namespace segscope;

class MomentsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void fitsBinCentresFarFromZero() {
        // Three rows at (1e9 + 1, 15) and one at (1e9 + 3, 5).
        const Binning binning({.x = {.lo = 1e9, .hi = 1e9 + 4}, .y = {.lo = 0, .hi = 20}}, Shape(2, 2));
        const Moments fit = fitMoments(std::vector<std::int64_t>{0, 3, 1, 0}, binning).value_or(Moments{});
        QCOMPARE(fit.mean, (std::array{1e9 + 1.5, 12.5}));
        QCOMPARE(fit.covariance[0], (std::array{0.75, -3.75}));
        QCOMPARE(fit.covariance[1], (std::array{-3.75, 18.75}));
    }

    void anEmptyGridHasNoFit() {
        QVERIFY(!fitMoments(std::vector<std::int64_t>(4), Binning({}, Shape(2, 2))));
    }
};

QTEST_APPLESS_MAIN(MomentsTest)
#include "moments_test.moc"
