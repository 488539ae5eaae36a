#include "core/comparison.h"
#include "tests/support/checks.h"

using namespace segscope;

namespace {

Histogram twoByTwo(const std::array<std::int64_t, 4>& counts) {
    Histogram histogram{.grid = Grid(Shape(2, 2)), .ledger = {}};
    std::ranges::copy(counts, histogram.grid.counts().begin());
    return histogram;
}

} // namespace

class ComparisonTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void equalHistogramsAgree() {
        const Difference difference = compare(twoByTwo({1, 2, 3, 4}), twoByTwo({1, 2, 3, 4}));
        QVERIFY(!difference.any());
        QVERIFY(!difference.worst);
    }

    void aTransposeKeepsTheTotalAndIsCaught() {
        const Difference difference = compare(twoByTwo({1, 2, 7, 4}), twoByTwo({1, 7, 2, 4}));
        QVERIFY(difference.any());
        QCOMPARE(difference.bins, 2);
        QCOMPARE(difference.missing, 5);
        QCOMPARE(difference.surplus, 5);
    }

    void findsTheWorstBinBeyondFloatPrecision() {
        constexpr std::int64_t large = std::int64_t{1} << 60U;
        const Difference difference = compare(twoByTwo({0, 0, large, 0}), twoByTwo({1, 0, large - 2, 0}));
        const DifferingBin worst = difference.worst.value_or(DifferingBin{});
        QCOMPARE(worst.x, 1U);
        QCOMPARE(worst.y, 0U);
        QCOMPARE(worst.observed, large - 2);
        QCOMPARE(difference.missing, 2);
    }

    void ledgersAreComparedToo() {
        Histogram observed = twoByTwo({1, 2, 3, 4});
        observed.ledger[Skip::NotFinite] = 1;
        QVERIFY(compare(twoByTwo({1, 2, 3, 4}), observed).any());
    }

    void unaccountedBalancesTheLedger() {
        Ledger ledger{.input = 100, .binned = 30, .skipped = {1, 2, 4, 8, 16, 32}};
        QCOMPARE(ledger.outside(), 30);
        QCOMPARE(ledger.unaccounted(), 7);
        ledger.binned = 40;
        QCOMPARE(ledger.unaccounted(), -3);
    }
};

QTEST_APPLESS_MAIN(ComparisonTest)
#include "comparison_test.moc"
