// Each form of scatter, against a loop over the data's places, as an audit and as an operator.
#include "core/analysis/analysis.h"
#include "core/analysis/wording.h"
#include "core/scatter/operators.h"
#include "tests/support/arrays.h"
#include "tests/support/checks.h"
#include "tests/support/faulty.h"

using namespace segscope;
using ops::Arguments;
using test::Dice;

namespace {

using Ids = std::vector<std::int64_t>;
using Numbers = std::vector<double>;

Result audited(const Array& observed, const Arguments& arguments, const Tolerance& tolerance = {}) {
    return analyze(scatterFor({.array = observed}, arguments), ObservedArray{.array = observed},
                   {.tolerance = tolerance});
}

/// "pass", or the causes.
QString verdictOn(const Array& observed, const Arguments& arguments, const Tolerance& tolerance = {}) {
    const Result result = audited(observed, arguments, tolerance);
    return result.verdict() == Verdict::Match ? "pass" : test::causesOf(result.diagnosis);
}

QString verdictOn(const Numbers& observed, const Arguments& arguments, const Tolerance& tolerance = {}) {
    return verdictOn(arrayOf(observed), arguments, tolerance);
}

QString textOf(const Result& result) {
    return QString::fromStdString(conclusionOf(result));
}

std::uint64_t positionOf(const Dimensions& place, const Dimensions& shape) {
    std::uint64_t position = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        position = position * shape[axis] + place[axis];
    }
    return position;
}

double reduced(const Numbers& values, Reduce reduce) {
    switch (reduce) {
    case Reduce::Min:
        return std::ranges::min(values);
    case Reduce::Max:
        return std::ranges::max(values);
    case Reduce::Prod:
        return std::reduce(values.begin(), values.end(), 1.0, std::multiplies());
    default:
        return std::reduce(values.begin(), values.end()) /
               (reduce == Reduce::Mean ? static_cast<double>(values.size()) : 1);
    }
}

/// A scatter along an axis with every option drawn at random. Its values are quarters, so that sums are
/// exact.
struct AlongAnAxis {
    explicit AlongAnAxis(Dice& dice)
        : shape{2 + dice.below(3), 2 + dice.below(3), 2 + dice.below(3)}, axis(dice.below(3)) {
        const auto quarters = [&](const Dimensions& lengths) {
            Numbers values(elementCount(lengths));
            std::ranges::generate(values, [&] { return static_cast<double>(dice.between(-30, 30)) / 4; });
            return arrayOf(values, lengths);
        };
        const auto perhaps = [&](const auto& value) {
            return dice.below(2) == 0 ? std::optional(value) : std::nullopt;
        };
        shape[axis] = 12;
        output = shape;
        output[axis] = 7;
        Dimensions idShape = dice.below(2) == 0 ? Dimensions{12} : shape;
        idShape.back() -= idShape.size() > 1 && dice.below(3) == 0 ? 1U : 0U;
        Ids ids(elementCount(idShape));
        std::ranges::generate(ids, [&] { return dice.between(-3, 7); });
        arguments = {.data = quarters(shape),
                     .ids = arrayOf(ids, idShape),
                     .initial = perhaps(quarters(output)),
                     .factor = perhaps(quarters({12})),
                     .reduce =
                         dice.oneOf({Reduce::Sum, Reduce::Mean, Reduce::Min, Reduce::Max, Reduce::Prod}),
                     .rules = {.dim = static_cast<std::int64_t>(axis) - dice.oneOf({0, 3}),
                               .ignoreId = perhaps(std::int64_t{2}),
                               .wrapNegativeIds = dice.below(2) == 0}};
        arguments.rules.excludeInitial = arguments.initial && dice.below(2) == 0;
    }

    [[nodiscard]] Numbers byLoop() const {
        const auto numbers = [](const std::optional<Array>& array) {
            return array ? numbersOf<double>(array->values) : Numbers();
        };
        const Numbers data = numbers(arguments.data);
        const Numbers factors = numbers(arguments.factor);
        const Array ids = arguments.ids.value_or(Array{});
        const Dimensions& covered = ids.shape.size() > 1 ? ids.shape : shape;
        std::vector<Numbers> bins(elementCount(output));
        for (std::uint64_t i = 0; i < elementCount(covered); ++i) {
            Dimensions place = placeOf(i, covered);
            const double value =
                data[positionOf(place, shape)] * (factors.empty() ? 1 : factors[place[axis]]);
            std::int64_t id = ids.values.integerAt(ids.shape.size() > 1 ? i : place[axis]);
            id += id < 0 && arguments.rules.wrapNegativeIds ? 7 : 0;
            if (place[axis] = static_cast<std::uint64_t>(id);
                place[axis] < 7 && id != arguments.rules.ignoreId) {
                bins[positionOf(place, output)].push_back(value);
            }
        }
        const Numbers initial = numbers(arguments.initial);
        Numbers result(bins.size());
        for (std::size_t bin = 0; bin < bins.size(); ++bin) {
            if (!initial.empty() && (bins[bin].empty() || !arguments.rules.excludeInitial)) {
                bins[bin].push_back(initial[bin]);
            }
            result[bin] = bins[bin].empty() ? 0 : reduced(bins[bin], arguments.reduce.value_or(Reduce::Sum));
        }
        return result;
    }

    Dimensions shape;
    std::size_t axis;
    Dimensions output;
    Arguments arguments;
};

} // namespace

class ScatterTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anyAxisAndRulesAgreeWithALoop() {
        for (std::uint64_t seed = 0; seed < 300; ++seed) {
            Dice dice(seed);
            const AlongAnAxis job(dice);
            Numbers expected = job.byLoop();
            const Result right = audited(arrayOf(expected, job.output), job.arguments);
            QVERIFY2(right.verdict() == Verdict::Match,
                     qUtf8Printable(QString::number(seed) + textOf(right)));
            QCOMPARE(right.primary().answer.ledger.unaccounted(), 0);
            if (job.arguments.reduce != Reduce::Prod) {
                Arguments arguments = job.arguments;
                arguments.shape = job.output;
                arguments.empty = 0;
                const Array computed =
                    analyze(ops::findOperator("scatter").plan(arguments), {}).primary().answer.shown();
                QCOMPARE(computed.shape, job.output);
                QVERIFY2(numbersOf<double>(computed.values) == expected, qPrintable(QString::number(seed)));
            }
            const std::size_t spoilt = dice.below(expected.size());
            expected[spoilt] += 1 + std::abs(expected[spoilt]);
            const Difference difference =
                audited(arrayOf(expected, job.output), job.arguments).difference.value_or(Difference{});
            QCOMPARE(difference.bins, 1);
            QCOMPARE(difference.worst.value_or(DifferingBin{}).place, placeOf(spoilt, job.output));
        }
    }

    void takesOffsetsGathersAndIndices() {
        const Array data = arrayOf<double>({1, 2, 4, 8, 16});
        QCOMPARE(verdictOn({3, 0, 28}, {.data = data, .offsets = arrayOf(Ids{0, 2, 2, 5})}), "pass");
        QCOMPARE(verdictOn({3, 0, 28}, {.data = data, .offsets = arrayOf(Ids{0, 2, 2})}), "pass");
        QCOMPARE(audited(arrayOf<double>({2, 4}), {.data = data, .offsets = arrayOf(Ids{1, 2, 3})})
                     .primary()
                     .answer.ledger.ignored,
                 3);
        // An EmbeddingBag, whose padding is left out of its mean.
        const Arguments bag{.data = data,
                            .indices = arrayOf(Ids{4, 0, 1, 0, 3}),
                            .offsets = arrayOf(Ids{0, 3}),
                            .reduce = Reduce::Mean,
                            .rules = {.ignoreId = 0}};
        QCOMPARE(verdictOn({9, 8}, bag), "pass");
        QVERIFY(verdictOn({6, 4}, bag).startsWith("wrong-divisor"));
        const Array places = arrayOf(Ids{0, 1, 1, 0, 0, 1, 0, 3, 1, 2}, {{5, 2}});
        QCOMPARE(verdictOn(arrayOf<double>({0, 5, 0, 2, 0, 16}, {{2, 3}}), {.data = data, .indices = places}),
                 "pass");
        VERIFY_CONTAINS(test::refusalOf([&] {
                            return verdictOn({1, 2}, {.data = data, .offsets = arrayOf(Ids{0, 3, 2})});
                        }),
                        "offsets[2] = 2 follows 3");
    }

    void namesTheFlagThatWouldFit() {
        const Array wide = arrayOf(Numbers(10, 1.5), {{2, 5}});
        const auto refusal = [](const Array& observed, const Arguments& arguments) {
            return test::refusalOf([&] { return verdictOn(observed, arguments); });
        };
        const Array output = arrayOf<double>({3, 3, 1.5, 3, 3, 1.5}, {{2, 3}});
        VERIFY_CONTAINS(
            refusal(output, {.data = wide, .ids = arrayOf(Ids{0, 1, 2, 0, 1, 0, 1, 2, 0, 1}, {{2, 5}})}),
            "add --dim 1");
        VERIFY_CONTAINS(refusal(output, {.data = wide, .ids = arrayOf(Ids{0, 1, 2, 0, 1})}), "add --dim 1");
        VERIFY_CONTAINS(refusal(output, {.data = wide, .ids = arrayOf(Ids{0, 1}), .rules = {.dim = 2}}),
                        "--dim 2 is no axis");
        VERIFY_CONTAINS(refusal(arrayOf<double>({3, 12}),
                                {.data = arrayOf<double>({1, 2, 3, 4, 5}), .ids = arrayOf(Ids{0, 2, 5})}),
                        "--offsets");
        VERIFY_CONTAINS(refusal(output, {.data = arrayOf<double>({1, 2, 3}),
                                         .ids = arrayOf(Ids{0, 1, 1, 2, 0, 0}, {{3, 2}})}),
                        "--indices");
    }

    void emptyBinsKeepToOneValue() {
        const Arguments largest{
            .data = arrayOf<double>({-1.5, 2.5}), .ids = arrayOf(Ids{0, 0}), .reduce = Reduce::Max};
        for (const double empty : {0.0, qQNaN(), -qInf(), std::numeric_limits<double>::lowest()}) {
            QCOMPARE(verdictOn({2.5, empty, empty}, largest), "pass");
        }
        VERIFY_CONTAINS(textOf(audited(arrayOf<double>({2.5, 0, qQNaN()}), largest)),
                        "Only bins that have no rows differ");
        QVERIFY(verdictOn({2.5, qInf(), qInf()}, largest) != "pass");
        QVERIFY(verdictOn({2.5, 0, 0}, largest, {.empty = -7}) != "pass");
        QCOMPARE(verdictOn({2.5, -7, -7}, largest, {.empty = -7}), "pass");
        constexpr std::int64_t least = std::numeric_limits<std::int64_t>::min();
        QCOMPARE(verdictOn(arrayOf(Ids{4, least}),
                           {.data = arrayOf(Ids{4, 3}), .ids = arrayOf(Ids{0, 0}), .reduce = Reduce::Max}),
                 "pass");
        VERIFY_CONTAINS(textOf(audited(arrayOf<double>({2, qQNaN()}), {.ids = arrayOf(Ids{0, 0})})),
                        "Its empty bins hold NaN");
    }

    void judgesTheRulesForIds() {
        Arguments arguments{.data = arrayOf<double>({1.5, 2.25, 4.5, 8.5}), .ids = arrayOf(Ids{0, 1, -1, 0})};
        VERIFY_CONTAINS(textOf(audited(arrayOf<double>({10, 2.25}), arguments)),
                        "It passes with 1 negative id dropped");
        arguments.rules.wrapNegativeIds = true;
        QCOMPARE(verdictOn({10, 6.75}, arguments), "pass");
        QCOMPARE(verdictOn({10, 2.25}, arguments), "rows-skipped exact");
        arguments.rules.ignoreId = 0;
        QCOMPARE(verdictOn({0, 6.75}, arguments), "pass");
        QCOMPARE(verdictOn({10, 6.75}, arguments), "rows-repeated exact");
    }

    void judgesTheInitialOutput() {
        Arguments arguments{.data = arrayOf<double>({1.5, 2.25, 4.5, 0.75}),
                            .ids = arrayOf(Ids{0, 1, 2, 0}),
                            .initial = arrayOf<double>({10.5, 20.5, 30.5, 40.5})};
        QCOMPARE(verdictOn({12.75, 22.75, 35, 40.5}, arguments), "pass");
        QCOMPARE(verdictOn({2.25, 2.25, 4.5, 0}, arguments), "initial-ignored exact");
        QCOMPARE(verdictOn({2.25, 2.25, 4.5, 40.5}, arguments), "initial-ignored exact");
        QCOMPARE(verdictOn({10.5, 20.5, 30.5, 40.5}, arguments), "never-written exact");
        arguments.rules.excludeInitial = true;
        QCOMPARE(verdictOn({12.75, 22.75, 35, 40.5}, arguments), "not-cleared exact");
    }

    void aProductHasABound() {
        Dice dice(1);
        std::vector<float> values(300);
        std::ranges::generate(values, [&] { return static_cast<float>(0.6 + dice.uniform()); });
        const Arguments arguments{.data = arrayOf(values), .ids = arrayOf(Ids(300)), .reduce = Reduce::Prod};
        const float product = std::accumulate(values.begin(), values.end(), 1.0F, std::multiplies());
        QCOMPARE(verdictOn(arrayOf<float>({product}), arguments), "pass");
        QVERIFY(verdictOn(arrayOf<float>({product * 1.0001F}), arguments) != "pass");
        VERIFY_CONTAINS(test::refusalOf([&] { return ops::findOperator("scatter").plan(arguments); }),
                        "can only be audited");
    }

    void namesFaultsOfTypes() {
        Dice dice(2);
        const test::Job job = test::Job::ofIds(dice, 700, 50, test::Weights::Positive);
        const auto causesFor = [&](float scale, const auto& add, const auto& finish) {
            std::vector<float> data(job.rows());
            std::vector<std::uint32_t> words(50);
            for (std::size_t row = 0; row < job.rows(); ++row) {
                data[row] = job.values[row] * scale;
                words[static_cast<std::size_t>(job.ids[row])] += add(data[row]);
            }
            std::vector<float> output(words.size());
            std::ranges::transform(words, output.begin(), finish);
            return verdictOn(arrayOf(output), {.data = arrayOf(data), .ids = arrayOf(job.ids)});
        };
        const auto toFixed = [](float value) { return static_cast<std::uint32_t>(value * 4096); };
        const auto fromFixed = [](std::uint32_t word) {
            return static_cast<float>(static_cast<std::int32_t>(word)) / 4096;
        };
        QCOMPARE(causesFor(30'000, toFixed, fromFixed), "integer-wrap exact");
        QCOMPARE(causesFor(1, toFixed, fromFixed), "rounded-inputs exact");
        const auto bitsOf = [](float value) { return std::bit_cast<std::uint32_t>(value); };
        QCOMPARE(causesFor(1, bitsOf, [](std::uint32_t word) { return static_cast<float>(word); }),
                 "unexplained");
        // The bits of 1.0f, added as an integer.
        QCOMPARE(verdictOn(arrayOf<std::int32_t>({0x3f800000, 0x7f000000, 0, 0x3f800000}),
                           {.data = arrayOf<float>({1, 1, 1, 1}), .ids = arrayOf(Ids{0, 1, 1, 3})}),
                 "wrong-type exact");
    }

    void blamesNoReductionForEmptyBins() {
        QCOMPARE(
            verdictOn({1.5, 7, 2.5, 7, 7}, {.data = arrayOf<double>({1.5, 2.5}), .ids = arrayOf(Ids{0, 2})}),
            "unexplained");
        QCOMPARE(verdictOn({1, 2, 3}, {.data = arrayOf(Numbers()), .ids = arrayOf(Ids())}), "unexplained");
    }

    void valuesThatAlternateMayBeAddedInLanes() {
        Dice dice(5);
        Numbers values(4096);
        Ids ids(values.size());
        std::array<std::array<_Float16, 2>, 16> lanes{};
        for (std::size_t row = 0; row < values.size(); ++row) {
            ids[row] = static_cast<std::int64_t>(row / 256);
            values[row] = precisions::float16.round((3 + dice.uniform()) * (row % 2 == 0 ? 1 : -1));
            _Float16& lane = lanes[row / 256][row % 2];
            lane = static_cast<_Float16>(static_cast<double>(lane) + values[row]);
        }
        std::vector<_Float16> sums(lanes.size());
        std::ranges::transform(lanes, sums.begin(),
                               [](const auto& pair) { return static_cast<_Float16>(pair[0] + pair[1]); });
        QCOMPARE(verdictOn(Array::holding(sums, {16}, ElementType::Float16),
                           {.data = arrayOf(values), .ids = arrayOf(ids)}),
                 "pass");
    }

    void namesPaddingThatAddsAConstant() {
        Dice dice(3);
        const test::Job job = test::Job::ofIds(dice, 100, 9, test::Weights::Signed);
        Numbers sums = job.sum();
        sums[0] += 28 * 0.03;
        QCOMPARE(test::causesOf(job.diagnose(sums)), "padded-tail likely");
    }

    void saysWhereAnUnexplainedDifferenceLies() {
        Dice dice(4);
        const test::Job job = test::Job::ofIds(dice, 4000, 200, test::Weights::None);
        Numbers sums = job.sum();
        std::ranges::transform(sums, sums.begin(), [&](double count) {
            return count > 30 ? count + static_cast<double>(dice.between(1, 50)) : count;
        });
        VERIFY_CONTAINS(QString::fromStdString(job.diagnose(sums).findings.front().explanation),
                        "Only busy bins differ");

        const Numbers counts = job.sum();
        Numbers wide(800);
        for (std::size_t bin = 0; bin < wide.size(); ++bin) {
            wide[bin] = counts[bin / 4] / 2 + (bin % 4 == 2 ? dice.bell() : 0);
        }
        VERIFY_CONTAINS(
            textOf(audited(arrayOf(wide, {{200, 4}}),
                           {.data = arrayOf(Numbers(16'000, 0.5), {{4000, 4}}), .ids = arrayOf(job.ids)})),
            "All are in column 2, of 4.");
    }
};

QTEST_APPLESS_MAIN(ScatterTest)
#include "scatter_test.moc"
