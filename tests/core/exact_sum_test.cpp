#include "core/probe/awkward.h"
#include "core/sum/oracle.h"
#include "core/sum/value_statistics.h"
#include "tests/support/arrays.h"

#include <QTest>

using namespace segscope;

namespace {

std::optional<std::uint64_t> byCell(const Values& values, Reduce reduce) {
    const CellLayout layout = extremeFor(reduce) == Extra::None
                                  ? ValueStatistics(values).sumLayout(values.count)
                                  : CellLayout{.type = values.type, .extra = extremeFor(reduce)};
    std::vector<Limb> cell(layout.limbs());
    withElementType(values.type, [&]<ElementType Type> {
        for (std::size_t i = 0; i < values.count; ++i) {
            addToCell<Type>(cell.data(), layout, values[i]);
        }
    });
    return valueOfCell(cell.data(), layout, reduce, values.type);
}

std::optional<std::uint64_t> byOracle(const Values& values, Reduce reduce) {
    std::vector<ExactValue> numbers(values.count);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] = values.exactAt(i);
    }
    return reduceByOracle(numbers, reduce, values.type);
}

/// What the cell and the oracle both give.
std::string reduced(const Array& array, Reduce reduce = Reduce::Sum) {
    const auto value = byCell(array.values, reduce);
    if (value != byOracle(array.values, reduce)) {
        return "the cell and the oracle differ";
    }
    return value ? formatElement(*value, array.values.type) : "overflow";
}

Array halves(std::vector<std::uint16_t> bits) {
    const Dimensions shape{bits.size()};
    return Array::holding(std::move(bits), shape, ElementType::Float16);
}

} // namespace

class ExactSumTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// The float64 answers are those of Python's math.fsum.
    void sumsAreRoundedOnce() {
        QCOMPARE(reduced(arrayOf<double>({1e300, 1, -1e300})), "1");
        QCOMPARE(reduced(arrayOf(std::vector(10, 0.1))), "1");
        QCOMPARE(reduced(arrayOf<double>({0.1, 0.2, -0.3})), "2.7755575615628914e-17");
        QCOMPARE(reduced(arrayOf<double>({1, 0x1p-53})), "1");
        QCOMPARE(reduced(arrayOf<double>({1, 0x1p-53, 0x1p-1074})), "1.0000000000000002");
        QCOMPARE(reduced(arrayOf<double>({-1, -0x1p-52, -0x1p-53})), "-1.0000000000000004");
        QCOMPARE(reduced(arrayOf<double>({5e-324, 5e-324})), "1e-323");
        QCOMPARE(reduced(arrayOf<float>({0x1p24F, 1, 1, 1})), "16777220");
        QCOMPARE(reduced(halves(std::vector<std::uint16_t>(3001, 0x3c00))), "3000");
    }

    void followsIeeeAtTheEnds() {
        const float largest = std::numeric_limits<float>::max();
        const float infinity = std::numeric_limits<float>::infinity();
        QCOMPARE(reduced(arrayOf<float>({largest, largest, -largest})), "3.4028235e+38");
        QCOMPARE(reduced(arrayOf<float>({largest, 0x1p102F})), "3.4028235e+38");
        QCOMPARE(reduced(arrayOf<float>({-largest, -0x1p103F})), "-inf");
        QCOMPARE(reduced(halves({0x7bff, 0x4c00})), "inf");
        QCOMPARE(reduced(arrayOf<float>({infinity, -largest})), "inf");
        QCOMPARE(reduced(arrayOf<float>({infinity, -infinity})), "nan");
        QCOMPARE(reduced(arrayOf<double>({1, -qQNaN()})), "nan");
        QCOMPARE(reduced(arrayOf<float>({-0.0F, -1, 1})), "0");
    }

    void integersFitOrOverflow() {
        using Limits = std::numeric_limits<std::int64_t>;
        QCOMPARE(reduced(arrayOf<std::int64_t>({Limits::max(), Limits::max(), Limits::min()})),
                 "9223372036854775806");
        QCOMPARE(reduced(arrayOf<std::int64_t>({Limits::min() + 1, -1})), "-9223372036854775808");
        QCOMPARE(reduced(arrayOf<std::int64_t>({Limits::min(), -1})), "overflow");
        QCOMPARE(reduced(arrayOf<std::int64_t>({Limits::min(), Limits::min()})), "overflow");
        QCOMPARE(reduced(arrayOf<std::int32_t>({2'147'483'647, 1})), "overflow");
    }

    void meansAreRoundedOnce() {
        QCOMPARE(reduced(arrayOf<double>({1.7e308, 1.7e308}), Reduce::Mean), "1.7e+308");
        // The rounded sum, 0.30000000000000004, would give 0.10000000000000002.
        QCOMPARE(reduced(arrayOf<double>({0.1, 0.1, 0.1}), Reduce::Mean), "0.1");
        QCOMPARE(reduced(arrayOf<double>({5e-324, 0}), Reduce::Mean), "0");
        QCOMPARE(reduced(arrayOf<double>({5e-324, 5e-324, 0}), Reduce::Mean), "5e-324");
        QCOMPARE(reduced(arrayOf<std::int32_t>({-3, -4}), Reduce::Mean), "-3");
        QCOMPARE(reduced(arrayOf<std::int32_t>({2'147'483'647, 2'147'483'647}), Reduce::Mean), "2147483647");
    }

    void extremesOrderZerosAndKeepNan() {
        QCOMPARE(reduced(arrayOf<float>({0.0F, -0.0F}), Reduce::Min), "-0");
        QCOMPARE(reduced(arrayOf<float>({-0.0F, 0.0F}), Reduce::Max), "0");
        QCOMPARE(reduced(arrayOf<double>({qInf()}), Reduce::Min), "inf");
        QCOMPARE(reduced(arrayOf<double>({1, qQNaN(), -qInf()}), Reduce::Min), "nan");
        QCOMPARE(reduced(arrayOf<std::int32_t>({-2'147'483'647 - 1}), Reduce::Max), "-2147483648");
    }

    void theAccumulatorIsSizedToTheData() {
        const auto limbs = [](const Array& array, std::uint64_t terms) {
            return ValueStatistics(array.values).sumLayout(terms).sumLimbs;
        };
        QCOMPARE(limbs(arrayOf<double>({1, 2.5, 1e6}), 1'000'000'000), 1U);
        QCOMPARE(limbs(arrayOf<double>({0.001, 1000.1}), 1'000'000'000), 2U);
        QCOMPARE(limbs(arrayOf<double>({5e-324, 1.7e308}), ~std::uint64_t{0}), maxSumLimbs);
    }

    void theCensusTotalMatchesTheOracle() {
        for (std::uint64_t seed = 0; seed < 60; ++seed) {
            const Array array =
                ops::awkwardArray(static_cast<ElementType>(seed % 5), {seed < 30 ? 40U : 140'000U}, seed);
            const ValueStatistics statistics(array.values);
            const CellLayout layout = statistics.sumLayout(array.values.count);
            QVERIFY(valueOfCell(statistics.total(layout).data(), layout, Reduce::Sum, layout.type) ==
                    byOracle(array.values, Reduce::Sum));
        }
    }

    void cellsMatchTheOracle() {
        for (std::uint64_t seed = 0; seed < 3000; ++seed) {
            const Array array =
                ops::awkwardArray(static_cast<ElementType>(seed % 5), {1 + seed % 7 + seed / 100}, seed);
            for (const Reduce reduce : {Reduce::Sum, Reduce::Mean, Reduce::Min, Reduce::Max}) {
                QVERIFY2(byCell(array.values, reduce) == byOracle(array.values, reduce),
                         qPrintable(test::listArray(array)));
            }
        }
    }
};

QTEST_APPLESS_MAIN(ExactSumTest)
#include "exact_sum_test.moc"
