#include "core/cpu/engine.h"
#include "core/cpu/generate.h"
#include "core/histogram/axes_spec.h"
#include "core/histogram/oracle.h"
#include "tests/support/arrays.h"
#include "tests/support/checks.h"
#include "tests/support/known_answers.h"
#include "tests/support/random_case.h"
#include "tests/support/simd.h"

#include <random>

using namespace segscope;

class CpuEngineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aPeekIsTheHistogramOfTheRowsSoFar() {
        std::vector<double> x(5000);
        std::ranges::generate(x, [i = 0]() mutable { return std::sin(++i); });
        const Binning binning({}, Shape(7, 3));
        for (const bool weighted : {false, true}) {
            const auto firstRows = [&](std::int64_t rows) {
                const std::vector part(x.begin(), x.begin() + rows);
                return Source(part, part, weighted ? std::optional(part) : std::nullopt);
            };
            std::vector<Answer> parts;
            const cpu::Options options{.chunkRows = 2048,
                                       .onChunk = [&](const cpu::Peek& peek) { parts.push_back(peek()); }};
            QVERIFY(cpu::bin(firstRows(5000), binning, ignoreProgress, options) ==
                    binByOracle(firstRows(5000), binning));
            QCOMPARE(parts.size(), 2U);
            QVERIFY(parts[1].shown() == binByOracle(firstRows(4096), binning).shown());
        }
    }

    void mixesAsTheScalarGeneratorDoes() {
        const Source source(Gaussian({.others = {{.mean = {3, 1}, .sigma = {0.1, 2}, .rho = 0.7}}}), 5001);
        const Binning binning = binningOf(planeSpec(Shape(300, 200)), source);
        QVERIFY(cpu::bin(source, binning) == binByOracle(source, binning));
    }

    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void engineAndOracleGiveKnownAnswers() {
        for (const auto& known : test::knownAnswers()) {
            QVERIFY2(test::countsOf(cpu::bin(known.source, known.binning)) == known.counts,
                     known.name.c_str());
            if (known.source.rows() < 1'000'000) {
                QVERIFY2(test::countsOf(binByOracle(known.source, known.binning)) == known.counts,
                         known.name.c_str());
            }
        }
    }

    void eachSkippedRowHasOneReason() {
        const double inf = qInf();
        const Source source(std::vector<double>{0.5, qQNaN(), -1, -1, -1, 2, 2, 2, 0.5, 0.5, 0.5, 1},
                            std::vector<double>{0.5, -1, inf, -1, 0.5, -1, 2, 0.5, -1, 2, -inf, 1});
        const Binning unit({}, Shape(1, 1));
        const Ledger expected{.input = 12, .binned = 2, .skipped = {3, 2, 3, 1, 1, 0}};
        QVERIFY(cpu::bin(source, unit).ledger == expected);
        QVERIFY(binByOracle(source, unit).ledger == expected);
    }

    void weightsHaveALedgerOfTheirOwn() {
        const Source source(std::vector<double>{0.1, 0.1, 0.1, 0.6, 0.6, 5, qQNaN(), 0.1},
                            std::vector<double>(8),
                            std::vector<double>{1e300, 1, -1e300, -2, 0.5, 16, 32, qInf()});
        const Binning binning({}, Shape(3, 1));
        const WeightLedger weights{.input = 47.5, .binned = -0.5, .skipped = {32, 0, 16}, .outside = 16};
        for (const auto& [reduce, expected] : {std::pair{Reduce::Count, "int64 (3, 1): 3 2 0"},
                                               {Reduce::Sum, "float64 (3, 1): 1 -1.5 0"},
                                               {Reduce::Mean, "float64 (3, 1): 0.3333333333333333 -0.75 nan"},
                                               {Reduce::Min, "float64 (3, 1): -1e+300 -2 nan"},
                                               {Reduce::Max, "float64 (3, 1): 1e+300 0.5 nan"}}) {
            const Answer answer = cpu::bin(source.reducedBy(reduce), binning);
            QCOMPARE(test::listArray(answer.shown()), expected);
            QVERIFY(answer.weights == weights);
            QCOMPARE(answer.ledger[Skip::NotFinite], 2);
            QVERIFY(answer == binByOracle(source.reducedBy(reduce), binning));
        }
    }

    void matchesTheOracle_data() { test::addSimdRows(); }
    void matchesTheOracle() {
        test::useRowTarget();
        for (std::uint64_t seed = 0; seed < 600; ++seed) {
            const auto [source, binning] = test::randomCase(seed);
            const cpu::Options options{.threads = static_cast<int>(seed % 3),
                                       .chunkRows = seed % 2 == 0 ? 100'000 : 1 + 7 * (seed + 9),
                                       .cellBytes = seed % 5 == 0 ? 100'000 : cpu::Options{}.cellBytes};
            QVERIFY2(cpu::bin(source, binning, ignoreProgress, options) == binByOracle(source, binning),
                     qPrintable(QString::number(seed)));
        }
    }

    void busyBinsOfAnyWeightsMatchTheOracle_data() { test::addSimdRows(); }
    /// Long enough for quick cells to spill, with the rare values that they cannot hold.
    void busyBinsOfAnyWeightsMatchTheOracle() {
        test::useRowTarget();
        const auto check = []<class T>(T scale, std::initializer_list<std::type_identity_t<T>> rare,
                                       std::size_t stride) {
            constexpr std::size_t rows = 12'000;
            std::mt19937_64 random(rare.size());
            std::vector<T> table(rows * stride);
            std::ranges::generate(
                table, [&] { return static_cast<T>(std::uniform_real_distribution(-0.1, 1.0)(random)); });
            for (std::size_t row = 0; row < rows; ++row) {
                table[row * stride + 2] *= scale;
            }
            for (const T value : rare) {
                table[random() % 2000 * stride + 2] = value;
            }
            const auto column = [&](std::size_t i) {
                return Values{.data = reinterpret_cast<const std::byte*>(&table[i]),
                              .count = rows,
                              .type = elementTypeOf<T>(),
                              .stride = static_cast<std::ptrdiff_t>(stride)};
            };
            const Source source({column(0), column(1)}, column(2), nullptr);
            const Binning binning({.x = {.lo = -0.099, .hi = 0.999}, .y = source.defaultRange()[1]},
                                  Shape(3, 2));
            const Binning oneBin({.x = {.lo = -1, .hi = 2}, .y = {.lo = -1, .hi = 2}}, Shape(1, 1));
            return cpu::bin(source, binning) == binByOracle(source, binning) &&
                   cpu::bin(source, oneBin) == binByOracle(source, oneBin);
        };
        QVERIFY(check(1.0F, {}, 3));
        QVERIFY(check(-3e30F, {1e-44F, -0.0F, std::nanf(""), 3e38F * 2}, 4));
        QVERIFY(check(1e-41F, {0.0F}, 3));
        QVERIFY(check(-1.0, {5e-324, -1e-200, qInf()}, 3));
        QVERIFY(check(1e250, {1e-300}, 5));
        QVERIFY(check(1e307, {}, 3));
        QVERIFY(check(1e-290, {1.0}, 3));
    }

    void sumsOnAGridPastTheCacheMatchTheOracle() {
        const auto check = []<class T>(T pace) {
            std::array<std::vector<T>, 3> columns;
            for (std::vector<T>& column : columns) {
                column.resize(80'000);
                std::ranges::generate(column, [&, at = T{}]() mutable { return std::sin(at += pace); });
                pace *= T{1.7F};
            }
            const Source source(columns[0], columns[1], columns[2]);
            const Binning binning = binningOf(planeSpec(Shape(600, 500)), source);
            return cpu::bin(source, binning) == binByOracle(source, binning);
        };
        QVERIFY(check(1.0F));
        QVERIFY(check(1.0));
    }

    void generatesTheDefinedSamples_data() { test::addSimdRows(); }
    void generatesTheDefinedSamples() {
        test::useRowTarget();
        const Gaussian gaussian({.seed = 0xfeed'0000'beef, .rho = -0.8});
        // Across the carry in Philox's counter, part of the way through a vector.
        const std::uint64_t start = (std::uint64_t{1} << 33U) - 50'006;
        for (std::uint64_t first = start; first < start + 100'000; first += cpu::blockRows) {
            cpu::Block<std::int32_t> x;
            cpu::Block<std::int32_t> y;
            cpu::generateBlock(gaussian, first, x, y);
            for (std::size_t i = 0; i < cpu::blockRows; ++i) {
                QVERIFY((gaussian.sample(first + i) == LatticePoint{.x = x[i], .y = y[i]}));
            }
        }
    }

    void threadsShareHotBinsAndLongAxes() {
        const Source source(Gaussian({.seed = 3}), 400'000);
        for (const Shape shape : {Shape(2, 2), Shape(1, 2'000'000), Shape(3'000'000, 1)}) {
            const Binning binning = binningOf(planeSpec(shape), source);
            QVERIFY(cpu::bin(source, binning) == binByOracle(source, binning));
        }
    }

    void progressCanCancel() {
        const Source endless(Gaussian({}), maxSamples);
        std::vector<std::uint64_t> reported;
        const auto progress = [&](std::uint64_t done, std::uint64_t total) {
            reported.insert(reported.end(), {done, total});
            if (done > 0) {
                throw Cancelled();
            }
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, std::ignore = cpu::bin(endless, Binning({}, Shape(1, 1)),
                                                                   progress, {.chunkRows = 5120}));
        QCOMPARE(reported, (std::vector<std::uint64_t>{0, maxSamples, 5120, maxSamples}));
    }
};

QTEST_APPLESS_MAIN(CpuEngineTest)
#include "cpu_engine_test.moc"
