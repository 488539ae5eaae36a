// The CPU engine's quicker ways, which small inputs take only when they are asked to.
#include "core/cpu/engine.h"
#include "core/cpu/split.h"
#include "core/cpu/wide_rows.h"
#include "core/histogram/oracle.h"
#include "core/probe/awkward.h"
#include "core/scatter/oracle.h"
#include "core/sum/guessed_layout.h"
#include "tests/support/operations.h"
#include "tests/support/simd.h"

using namespace segscope;

namespace {

std::vector<std::int32_t> randomIds(std::size_t rows, std::int32_t segments, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::vector<std::int32_t> ids(rows);
    std::ranges::generate(ids, [&] { return std::uniform_int_distribution(-1, segments)(random); });
    return ids;
}

template <class T>
std::vector<T> normals(std::size_t count, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::vector<T> values(count);
    std::ranges::generate(values, [&] { return static_cast<T>(1000 * std::normal_distribution()(random)); });
    return values;
}

/// One value that the sample misses is the surprise. Gives how often the rows were read.
template <class T>
QString readingsWith(T surprise) {
    constexpr std::size_t rows = 12'301;
    std::vector<T> values = normals<T>(rows, 1);
    values[rows - 2] = surprise;
    const cpu::Options options{.chunkRows = 4096, .guessedRows = 0};
    const Array weights = arrayOf(values);
    if (!guessLayout(weights.values, 20, options)) {
        return "no guess";
    }
    int readings = 0;
    const Progress counting = [&](std::uint64_t done, std::uint64_t /*total*/) {
        readings += done == 0 ? 1 : 0;
    };
    const Source points({arrayOf(normals<double>(rows, 2)), arrayOf(normals<double>(rows, 4))}, weights);
    const Binning binning({.x = {.lo = -2000, .hi = 2000}, .y = {.lo = -900, .hi = 900}}, Shape(7, 2));
    const Binning oneBin({.x = {.lo = -1e4, .hi = 1e4}, .y = {.lo = -1e4, .hi = 1e4}}, Shape(1, 1));
    const ops::Operation operation =
        ops::findOperator("unsorted-segment-sum")
            .plan({.data = weights, .ids = arrayOf(randomIds(rows, 9, 3)), .segments = 9});
    const bool right = cpu::bin(points, binning, counting, options) == binByOracle(points, binning) &&
                       cpu::bin(points, oneBin, ignoreProgress, options) == binByOracle(points, oneBin) &&
                       test::unlessRefused([&] { return cpu::run(operation, ignoreProgress, options); }) ==
                           ops::runByOracle(operation);
    return right ? QString::number(readings) : "wrong";
}

} // namespace

class ShortcutsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void aGuessedLayoutReadsTheRowsOnce_data() { test::addSimdRows(); }
    void aGuessedLayoutReadsTheRowsOnce() {
        test::useRowTarget();
        for (const float fits : {0.0F, -3e4F, 0x1p14F, 1e9F, 1e-20F, std::numeric_limits<float>::quiet_NaN(),
                                 -std::numeric_limits<float>::infinity()}) {
            QCOMPARE(readingsWith(fits), "1");
            QCOMPARE(readingsWith<double>(fits), "1");
        }
        QCOMPARE(readingsWith<std::int32_t>(-2'000'000'000), "1");
    }

    /// The guess, a reading of the weights, and the rows again.
    void aWrongGuessStartsAgain() {
        QCOMPARE(readingsWith(3e38F), "3");
        QCOMPARE(readingsWith(1e-300), "3");
        QCOMPARE(readingsWith(-1e300), "3");
    }

    void everySizeOfSurpriseIsSummedExactly() {
        for (int exponent = -220; exponent < 110; exponent += 7) {
            QVERIFY2(readingsWith(std::ldexp(-1.7, exponent)) != "wrong",
                     qPrintable(QString::number(exponent)));
        }
    }

    void longRunsOfOneIdMatchTheOracle() {
        constexpr std::size_t rows = 12'301;
        std::vector<std::int32_t> ids(rows);
        std::ranges::generate(ids, [row = 0]() mutable { return row++ / 2500 * 9 - 1; });
        std::vector<float> values = normals<float>(rows, 5);
        values[4000] = std::numeric_limits<float>::quiet_NaN();
        values[7000] = 1e-12F;
        const ops::Operation operation =
            ops::findOperator("unsorted-segment-sum")
                .plan({.data = arrayOf(values), .ids = arrayOf(ids), .segments = 40});
        for (const cpu::Options& options : {cpu::Options{}, {.cellBytes = 512}, {.guessedRows = 0}}) {
            QVERIFY(cpu::run(operation, ignoreProgress, options) == ops::runByOracle(operation));
        }
    }

    void aPeekAtMaximaHasTheRowsSoFar() {
        const auto maximaOf = [](std::size_t rows) {
            return ops::findOperator("unsorted-segment-max")
                .plan({.data = arrayOf(normals<float>(rows, 1)),
                       .ids = arrayOf(randomIds(rows, 900, 2)),
                       .segments = 900});
        };
        std::vector<Answer> parts;
        const cpu::Options options{.chunkRows = 2048,
                                   .onChunk = [&](const cpu::Peek& peek) { parts.push_back(peek()); }};
        QVERIFY(cpu::run(maximaOf(5000), ignoreProgress, options) == ops::runByOracle(maximaOf(5000)));
        QVERIFY(parts.at(1).shown() == ops::runByOracle(maximaOf(4096)).value_or(Answer{}).shown());
    }

    void aFloat32BecomesAWordOnlyIfItFits_data() { test::addSimdRows(); }
    void aFloat32BecomesAWordOnlyIfItFits() {
        test::useRowTarget();
        constexpr int high = 3;
        for (int exponent = -50; exponent <= high; ++exponent) {
            for (const float significand : {1.0F, -1 - 0x1p-23F, 2 - 0x1p-23F}) {
                const std::vector values{1.0F, -0.0F, std::ldexp(significand, exponent)};
                const double units = std::ldexp(double{values[2]}, cpu::firstWordBits - high);
                const bool fits = exponent < high && units == std::trunc(units);
                cpu::Terms terms;
                QCOMPARE(cpu::splitIntoTerms(arrayOf(values).values, high, 1, terms).whole, fits);
                QCOMPARE(terms[2], fits ? cpu::termCount + cpu::termBias +
                                              static_cast<std::uint64_t>(static_cast<std::int64_t>(units))
                                        : 0);
            }
        }
    }

    void wideRowsMatchTheOracle_data() { test::addSimdRows(); }
    void wideRowsMatchTheOracle() {
        test::useRowTarget();
        for (std::uint64_t seed = 0; seed < 24; ++seed) {
            const std::uint64_t rows = seed % 11 == 0 ? seed / 11 : 200 + (seed < 6 ? 700 : 0);
            const std::uint64_t width = 16 + seed % 5;
            const auto segments = std::array{1, 3, 40, 400}[seed / 6 % 4];
            const ops::Operation operation =
                ops::findOperator("unsorted-segment-sum")
                    .plan({.data = ops::awkwardArray(ElementType::Float32, {rows, width}, seed),
                           .ids = arrayOf(randomIds(rows, segments, seed)),
                           .segments = static_cast<std::uint64_t>(segments),
                           .empty = seed % 5 == 0 ? std::optional(-1.0) : std::nullopt});
            const cpu::Options options{.chunkRows = 1 + seed, .cachedCells = 0};
            QVERIFY(cpu::hasWideRows(operation, options) || operation.lowering);
            QVERIFY2(cpu::run(operation, ignoreProgress, options) == ops::runByOracle(operation),
                     qPrintable(QString::number(seed)));
        }
    }

    /// 1 + 2^-24 is a tie in float32, which the last term breaks unless a float64 has lost it.
    void aFloat64SumIsTrustedOnlyWhileItIsExact() {
        for (int exponent = -26; exponent > -80; --exponent) {
            std::vector<float> data(16, 1.0F);
            data.resize(32, 0x1p-24F);
            data.resize(48, std::ldexp(1.0F, exponent));
            const ops::Operation operation =
                ops::findOperator("unsorted-segment-sum")
                    .plan(
                        {.data = arrayOf(data, {{3, 16}}), .ids = arrayOf(std::vector(3, 0)), .segments = 1});
            QCOMPARE(
                cpu::run(operation, ignoreProgress, {.cachedCells = 0}).shown().values.exactAt(15).rounded -
                    1,
                0x1p-23);
        }
    }

    void extremesMatchTheOracle_data() { test::addSimdRows(); }
    void extremesMatchTheOracle() {
        test::useRowTarget();
        for (std::uint64_t seed = 0; seed < 24; ++seed) {
            const ElementType type = seed / 6 % 2 == 0 ? ElementType::Float32 : ElementType::Int32;
            const ops::Operation operation =
                ops::findOperator(seed / 12 % 2 == 0 ? "unsorted-segment-min" : "unsorted-segment-max")
                    .plan({.data = ops::awkwardArray(type, {2500}, seed),
                           .ids = arrayOf(randomIds(2500, 900, seed)),
                           .segments = 900});
            QVERIFY2(cpu::run(operation) == ops::runByOracle(operation), qPrintable(QString::number(seed)));
        }
    }

    void shortSumsRoundAsACastDoes() {
        std::mt19937_64 random(5);
        for (int turn = 0; turn < 20'000; ++turn) {
            // Few set bits make ties, and near misses of them.
            UInt128 bits = turn % 2 == 0 ? (UInt128{random()} << 64U | random()) >> random() % 128 : 0;
            const std::uint64_t top = random() % 127;
            for (const std::uint64_t below :
                 {std::uint64_t{0}, std::uint64_t{turn % 4 == 1 ? 24U : 53U}, random() % 256}) {
                bits |= below <= top ? UInt128{1} << (top - below) : 0;
            }
            for (const auto sum : {static_cast<Int128>(bits), static_cast<Int128>(0 - bits)}) {
                QVERIFY(nearestOfSum<double>(sum) == static_cast<double>(sum));
                QVERIFY(nearestOfSum<float>(sum) == static_cast<float>(sum));
            }
        }
    }
};

QTEST_APPLESS_MAIN(ShortcutsTest)
#include "shortcuts_test.moc"
