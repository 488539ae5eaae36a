#include "core/audit/comparison.h"
#include "tests/support/checks.h"

using namespace segscope;

namespace {

Answer twoByTwo(const std::array<std::int64_t, 4>& counts) {
    return {.counts = arrayOf(std::vector(counts.begin(), counts.end()), Dimensions{2, 2})};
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
        QCOMPARE(worst.place, (Dimensions{1, 0}));
        QCOMPARE(worst.observed, std::uint64_t{large - 2});
        QCOMPARE(difference.missing, 2);
    }

    void oneBitOfAValueIsAMismatch() {
        Answer reference = twoByTwo({1, 1, 1, 0});
        Answer observed = reference;
        reference.values = Array::holding<double>({1, 0.0, 3, qQNaN()}, {2, 2});
        observed.values = Array::holding<double>({1 + 0x1p-52, -0.0, 3, -qQNaN()}, {2, 2});
        const Difference difference = compare(reference, observed);
        QCOMPARE(difference.bins, 2);
        QCOMPARE(difference.missing, 0);
    }

    void ledgersAreComparedToo() {
        Answer observed = twoByTwo({1, 2, 3, 4});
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
