#include "core/histogram/binning.h"
#include "tests/support/checks.h"

using namespace segscope;
using test::refusalOf;

class AxisTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void edgesAreThoseOfLinspace() {
        const UniformAxis tenths({.lo = 0, .hi = 1}, 10);
        QVERIFY(tenths.edge(3) == 0.30000000000000004);
        QVERIFY(tenths.edge(6) == 0.6000000000000001);
        const UniformAxis uneven({.lo = -7, .hi = 0.3}, 37);
        QVERIFY(uneven.edge(0) == -7);
        QVERIFY(uneven.edge(17) == -3.6459459459459462);
        QVERIFY(uneven.edge(36) == 0.1027027027027021);
        QVERIFY(uneven.edge(37) == 0.3);
    }

    void refusesBadRanges() {
        const auto refusal = [](double lo, double hi, std::uint32_t bins = 10) {
            return refusalOf([&] { return UniformAxis({.lo = lo, .hi = hi}, bins, 'y'); });
        };
        VERIFY_CONTAINS(refusal(2, 1), "the y range 2 to 1 is reversed");
        VERIFY_CONTAINS(refusal(1, 1), "empty");
        VERIFY_CONTAINS(refusal(0, qInf()), "not finite");
        VERIFY_CONTAINS(refusal(qQNaN(), 1), "not finite");
        VERIFY_CONTAINS(refusal(-1e308, 1e308), "too wide");
        VERIFY_CONTAINS(refusal(0, 1e-320), "too narrow");
        VERIFY_CONTAINS(refusal(0, 1, 0), "at least one bin");
    }

    void gridsEndAtTheLimit() {
        QCOMPARE(Shape(8192, 8192).bins(), 67'108'864U);
        QCOMPARE(Shape(1, 67'108'864).bins(), 67'108'864U);
        VERIFY_CONTAINS(refusalOf([] { return Shape(8192, 8193); }), "limit of 67,108,864");
        VERIFY_CONTAINS(refusalOf([] { return Shape(1ULL << 32U, 1ULL << 32U); }), "limit");
        VERIFY_CONTAINS(refusalOf([] { return Shape(5, 0); }), "at least one bin");
    }

    void lowerBoundNeedsSortedEdgesAndRoom() {
        VERIFY_CONTAINS(refusalOf([] { return LowerBoundAxis({2, 1}, 3); }), "increasing");
        VERIFY_CONTAINS(refusalOf([] { return LowerBoundAxis({1, 2}, 2); }), "need 3 segments");
    }
};

QTEST_APPLESS_MAIN(AxisTest)
#include "axis_test.moc"
