#include "core/analysis/analysis.h"

#include "core/audit/judge.h"

#include "core/scatter/segment_sum.h"
#include "tests/support/arrays.h"
#include "tests/support/checks.h"
#include "tests/support/faulty.h"

using namespace segscope;
using test::causesOf;

namespace {

Judgement judged(const Array& ids, const std::optional<Array>& data, const Array& observed,
                 const Tolerance& tolerance = {}) {
    const Result result = analyze(scatterFor({.array = observed}, {.data = data, .ids = ids}),
                                  ObservedArray{.array = observed}, {.tolerance = tolerance});
    return {.reference = result.primary().answer,
            .observed = result.observed.value_or(Side{}).answer,
            .difference = result.difference.value_or(Difference{.bins = -1}),
            .tolerated = result.foreign.value_or(Foreign{}).tolerated,
            .diagnosis = result.diagnosis};
}

/// "pass", or the causes.
QString verdictOf(const Judgement& judgement) {
    return judgement.difference.any() ? causesOf(judgement.diagnosis) : "pass";
}

/// One segment, summed in order in a T.
template <class T>
Judgement summedIn(const std::vector<double>& values, std::size_t used, const Tolerance& tolerance = {}) {
    T sum = 0;
    for (const double value : std::span(values).first(used)) {
        sum = static_cast<T>(static_cast<double>(sum) + static_cast<double>(static_cast<T>(value)));
    }
    const Array observed =
        Array::holding(std::vector{sum}, {1},
                       sizeof(T) == 2 ? ElementType::Float16
                                      : elementTypeOf<std::conditional_t<sizeof(T) == 8, double, float>>());
    return judged(arrayOf(std::vector<std::int32_t>(values.size())), arrayOf(values), observed, tolerance);
}

} // namespace

class AuditTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void precisionsRoundAsTheProcessorDoes() {
        test::Dice dice(1);
        for (int i = 0; i < 100'000; ++i) {
            // Few digits make ties common.
            const double value =
                std::ldexp(static_cast<double>(dice.between(-(1 << 26), 1 << 26) >> dice.between(0, 15)),
                           static_cast<int>(dice.between(-180, 60)));
            QCOMPARE(std::bit_cast<std::uint64_t>(precisions::float32.round(value) + 0.0),
                     std::bit_cast<std::uint64_t>(static_cast<float>(value) + 0.0));
            QCOMPARE(std::bit_cast<std::uint64_t>(precisions::float16.round(value) + 0.0),
                     std::bit_cast<std::uint64_t>(static_cast<double>(static_cast<_Float16>(value)) + 0.0));
        }
        QCOMPARE(precisions::bfloat16.round(257), 256);
        QCOMPARE(precisions::bfloat16.round(259), 260);
    }

    void dropsAndCountsBadIds() {
        const auto result = judged(arrayOf<double>({0, 2, -1, 3, 2, qQNaN(), 1e300}),
                                   arrayOf<float>({1, 2, 4, 8, 16, 32, 64}), arrayOf<float>({1, 0, 18}));
        QCOMPARE(verdictOf(result), "pass");
        QCOMPARE(result.reference.ledger[Skip::BadId], 4);
        QCOMPARE(result.observed.ledger.binned, 3);
        QCOMPARE(result.reference.weights.value_or(WeightLedger{}).skipped.back(), 108);
        VERIFY_CONTAINS(test::refusalOf([] { return ops::pairArrays(arrayOf<float>({1, 2.5}), {}); }),
                        "ids[1] = 2.5 is not a whole number");
    }

    void theWeightLedgerBalancesWhereSumsAreRounded() {
        const auto judgement =
            judged(arrayOf<std::int32_t>({0, 0, 1, 2, 2, 9}),
                   arrayOf<double>({1e16, 1, -1e16, qQNaN(), 4, 8}), arrayOf<double>({1e16, -1e16, qQNaN()}));
        QCOMPARE(verdictOf(judgement), "pass");
        WeightLedger expected{.input = 13, .binned = 5};
        expected.skipped[static_cast<std::size_t>(Skip::BadId)] = 8;
        QVERIFY(judgement.reference.weights == expected);
        QVERIFY(judgement.observed.weights == expected);
    }

    /// More than one reading of the rows can judge.
    void everyOneOfManySegmentsIsJudged() {
        constexpr std::size_t segments = 1'200'000;
        const std::vector<std::int32_t> ids{0, 0, 600'000, 600'000, segments - 1, segments - 1};
        const Array data = arrayOf<float>({0.1F, 0.7F, 0.1F, 0.7F, 0.1F, 0.7F});
        std::vector<float> sums(segments);
        sums[0] = sums[600'000] = sums.back() = 0.1F + 0.7F;
        const auto explained = [&] { return !judged(arrayOf(ids), data, arrayOf(sums)).difference.any(); };
        QVERIFY(explained());
        sums.back() = 0.7F;
        QVERIFY(!explained());
    }

    void aNanSpoilsOnlyItsSegment() {
        const Array ids = arrayOf<int>({0, 0, 1, 2});
        const Array data = arrayOf<double>({qQNaN(), 1, 2.5, qInf()});
        QCOMPARE(verdictOf(judged(ids, data, arrayOf<double>({-qQNaN(), 2.5, qInf()}))), "pass");
        QCOMPARE(judged(ids, data, arrayOf<double>({1, 2.5, qInf()})).difference.bins, 1);
        QCOMPARE(
            judged(ids, data, arrayOf<double>({qQNaN(), qQNaN(), 0}), {.absolute = 1e300}).difference.bins,
            2);
    }

    void lengthsThatDifferAreAFinding() {
        const Array ids = arrayOf<int>({0, 1, 1, 0, 1});
        const auto constant = judged(ids, arrayOf<float>({2, 2}), arrayOf<float>({2, 2}));
        QCOMPARE(verdictOf(constant), "short-data exact | overwrite exact");
        QCOMPARE(test::listArray(constant.reference.shown()), "float64 (2,): 4 6");
        QCOMPARE(constant.observed.ledger.unaccounted(), 3);

        const auto varied = judged(ids, arrayOf<float>({2, 3}), arrayOf<float>({2, 3}));
        QCOMPARE(verdictOf(varied), "short-data exact");
        QCOMPARE(varied.difference.bins, 0);
        QCOMPARE(varied.reference.ledger.noValue, 3);
        QCOMPARE(varied.reference.ledger.unaccounted(), 0);

        QCOMPARE(verdictOf(judged(ids, arrayOf<float>({1, 2, 3, 4, 5, 6}), arrayOf<float>({5, 10}))),
                 "long-data exact");
        QCOMPARE(verdictOf(judged(ids, arrayOf<float>({2}, Dimensions{}), arrayOf<float>({4, 6}))), "pass");
    }

    void takesARowOfValuesForEachId() {
        const Array data = arrayOf<int>({1, 2, 3, 4, 5, 6}, Dimensions{3, 2});
        QCOMPARE(verdictOf(judged(arrayOf<int>({1, 0, 1}), data, arrayOf<int>({3, 4, 6, 8}))), "pass");
        QCOMPARE(verdictOf(judged(arrayOf<int>({1, 0, 1}), data, arrayOf<int>({3, 4, 5, 6}))),
                 "overwrite exact");
    }

    void wholeNumbersMustBeExact() {
        constexpr std::int64_t large = (std::int64_t{1} << 60U) + 1;
        const Array ids = arrayOf<int>({0, 0});
        QCOMPARE(
            verdictOf(judged(ids, arrayOf<std::int64_t>({large, 2}), arrayOf<std::int64_t>({large + 2}))),
            "pass");
        QVERIFY(judged(ids, arrayOf<std::int64_t>({large, 2}), arrayOf<std::int64_t>({large + 1}))
                    .difference.any());
        // One rounding to the output's type is no fault, and one the wrong way is.
        const auto inFloat16 = [&](double second, double sum, const Tolerance& tolerance) {
            return verdictOf(
                judged(arrayOf<int>({0, 0, 0}), arrayOf<double>({1000, 1000, second}),
                       Array::holding(std::vector{static_cast<_Float16>(sum)}, {1}, ElementType::Float16),
                       tolerance));
        };
        for (const bool exact : {false, true}) {
            QCOMPARE(inFloat16(739, 2740, {.exact = exact}), "pass");
            QVERIFY(inFloat16(739, 2738, {.exact = exact}) != "pass");
            QVERIFY(inFloat16(740, 2742, {.exact = exact}) != "pass");
        }
        QVERIFY(judged(ids, {}, arrayOf<double>({2.000001})).difference.any());
    }

    void honestRoundingPassesAndALostRowDoesNot() {
        test::Dice dice(2);
        for (const std::size_t rows : {2U, 30U, 1000U, 20'000U}) {
            for (int style = 0; style < 3; ++style) {
                std::vector<double> values(rows);
                std::ranges::generate(values, [&] {
                    return std::array{0.1, dice.uniform(), dice.bell()}[static_cast<std::size_t>(style)];
                });
                std::ranges::sort(values);
                QCOMPARE(verdictOf(summedIn<double>(values, rows)), "pass");
                QCOMPARE(verdictOf(summedIn<float>(values, rows)), "pass");
                QVERIFY(rows > 1000 || !summedIn<_Float16>(values, rows).difference.any());
                QVERIFY(summedIn<double>(values, rows - 1).difference.any());
                QVERIFY(summedIn<float>(values, rows - 1 - rows / 1000).difference.any());
            }
        }
    }

    void aLossInHalfPrecisionDoesNotPass() {
        test::Dice dice(3);
        for (const auto& [weights, rows] :
             {std::pair{test::Weights::Signed, 160'000U}, {test::Weights::Positive, 20'000U}}) {
            const test::Job job = test::Job::ofIds(dice, rows, 100, weights);
            const auto passes = [&](std::size_t used) {
                std::vector<_Float16> sums(100);
                for (std::size_t row = 0; row < used; ++row) {
                    _Float16& sum = sums[static_cast<std::size_t>(job.ids[row])];
                    sum = static_cast<_Float16>(static_cast<float>(sum) + job.values[row]);
                }
                return !judged(arrayOf(job.ids), arrayOf(job.values),
                               Array::holding(sums, {100}, ElementType::Float16))
                            .difference.any();
            };
            QVERIFY(passes(rows));
            QVERIFY(!passes(0));
            QVERIFY(!passes(rows - rows / 50));
        }
    }

    void saturationNeverPassesAsRounding() {
        for (const std::size_t rows : {2054U, 2100U, 9000U}) {
            QVERIFY(
                verdictOf(summedIn<_Float16>(std::vector(rows, 0.5), rows)).startsWith("saturation exact"));
        }
        std::vector<double> values(400'000, 0.5);
        values.front() = 0x1p24;
        QVERIFY(verdictOf(summedIn<float>(values, values.size())).startsWith("saturation exact"));
    }

    void flagsOverrideTheRule() {
        const std::vector values(1000, 0.1);
        const auto honest = summedIn<float>(values, 1000);
        QVERIFY(honest.tolerated);
        QCOMPARE_LT(std::abs(honest.tolerated.value_or(Tolerated{}).error - 0.000953674), 1e-8);
        QCOMPARE(verdictOf(summedIn<float>(values, 1000, {.exact = true})), "rounding likely");
        QCOMPARE(verdictOf(summedIn<float>({0.1}, 1, {.exact = true})), "pass");
        QCOMPARE(verdictOf(summedIn<float>(values, 1000, {.relative = 1e-7})), "rounding likely");
        QCOMPARE(verdictOf(summedIn<float>(values, 995, {.relative = 0.01})), "pass");
        QCOMPARE(verdictOf(summedIn<float>(values, 995, {.absolute = 0.6})), "pass");
        QVERIFY(summedIn<float>(values, 995, {.absolute = 0.4}).difference.any());
    }
};

QTEST_APPLESS_MAIN(AuditTest)
#include "audit_test.moc"
