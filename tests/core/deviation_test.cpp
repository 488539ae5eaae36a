#include "core/analysis/analysis.h"
#include "tests/support/checks.h"

#include <cmath>
#include <random>

using namespace segscope;

/// The standard deviation in a bin.
class DeviationTest : public QObject {
    Q_OBJECT

    template <class T>
    static double deviationOf(const std::vector<T>& weights) {
        const Source points({arrayOf(std::vector(weights.size(), 0.5))}, arrayOf(weights));
        const Result result = analyze(HistogramProblem{.points = points.reducedBy(Reduce::Std),
                                                       .binning = Binning({UniformAxis({}, 1)})},
                                      {});
        return result.primary().answer.shown().values.exactAt(0).rounded;
    }

private Q_SLOTS:
    void hasTheKnownValues() {
        constexpr double most = std::numeric_limits<double>::max();
        constexpr double least = std::numeric_limits<double>::denorm_min();
        for (const auto& [weights, expected] : std::initializer_list<std::pair<std::vector<double>, double>>{
                 {{2, 4, 4, 4, 5, 5, 7, 9}, 2},
                 {{0.1, 0.1, 0.1}, 0},
                 {{1e15 + 1, 1e15 + 3}, 1}, // the squares cancel in all the digits of a float64
                 {{most, -most}, most},
                 {{0, 4 * least}, 2 * least},
                 {{1e300, -1e300, 1e-300, -1e-300}, static_cast<double>(std::sqrt(0.5L) * 1e300)},
                 {{3, std::nan(""), 5, HUGE_VAL}, 1}}) {
            QVERIFY2(deviationOf(weights) == expected,
                     qPrintable(QString::number(deviationOf(weights), 'g', 17)));
        }
        QCOMPARE(deviationOf<std::int64_t>({(1LL << 62) + 1, (1LL << 62) + 7}), 3);
        QVERIFY(std::isnan(deviationOf<double>({std::nan("")})));
    }

    /// For a power of two of small whole numbers, the variance is exact in float64, and IEEE rounds its root
    /// once.
    void isRoundedOnceWhateverTheScaleAndTheOffset() {
        std::mt19937_64 random(1);
        for (int trial = 0; trial < 300; ++trial) {
            std::vector<double> weights(std::size_t{2} << random() % 6);
            const int exponent = static_cast<int>(random() % 1800) - 900;
            const auto offset = static_cast<double>(random() % (1ULL << 50U));
            double sum = 0;
            double squares = 0;
            for (double& weight : weights) {
                const auto whole = static_cast<double>(random() % 10'000);
                sum += whole;
                squares += whole * whole;
                weight = std::ldexp(whole - offset, exponent);
            }
            const auto count = static_cast<double>(weights.size());
            QVERIFY(deviationOf(weights) ==
                    std::ldexp(std::sqrt(count * squares - sum * sum) / count, exponent));
        }
    }
};

QTEST_GUILESS_MAIN(DeviationTest)
#include "deviation_test.moc"
