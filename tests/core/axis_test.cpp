#include "core/histogram/axes_spec.h"
#include "core/histogram/binning.h"
#include "tests/support/checks.h"

using namespace segscope;
using test::refusalOf;

class AxisTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void eachKindOfAxisFindsItsOwnEdges() {
        const auto edges = [](const std::vector<double>& x, const AxisSpec& axis,
                              const AxisRanges& range = {}) {
            return binningOf({.bins = {4}, .range = range, .along = {axis}}, Source({arrayOf(x)}))
                .axes()[0]
                .edges();
        };
        using Edges = std::vector<double>;
        QCOMPARE(edges({-5, 0, 0.01, 3, 100}, {.kind = AxisKind::Log}), (Edges{0.01, 0.1, 1, 10, 100}));
        QCOMPARE(edges({1.6, 3.4}, {.kind = AxisKind::Integer}), (Edges{1.5, 2.5, 3.5}));
        QCOMPARE(edges({7}, {.kind = AxisKind::Integer}, {Interval{.lo = -0.2, .hi = 1.7}}),
                 (Edges{-0.5, 0.5, 1.5}));
        QCOMPARE(edges({7}, {.edges = {0, 1, 10}}), (Edges{0, 1, 10}));
        // Ten whole numbers in at most four bins, with equally many in each.
        QCOMPARE(edges({1, 10}, {.kind = AxisKind::Auto, .grain = 1}), (Edges{0.5, 3.5, 6.5, 9.5, 12.5}));
        QCOMPARE(edges({1, 9}, {.kind = AxisKind::Auto}), (Edges{1, 3, 5, 7, 9}));

        VERIFY_CONTAINS(test::refusalOf([&] { return edges({-1, 0}, {.kind = AxisKind::Log}); }),
                        "needs a range above 0");
        VERIFY_CONTAINS(test::refusalOf([&] { return edges({0, 1e12}, {.kind = AxisKind::Integer}); }),
                        "too many whole numbers");
        VERIFY_CONTAINS(test::refusalOf([&] { return edges({0}, {.edges = {0, 2, 1}}); }), "1 follows 2");
    }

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
