#include "core/analysis/analysis.h"
#include "core/histogram/oracle.h"
#include "core/parts/part_file.h"
#include "core/probe/awkward.h"
#include "core/scatter/oracle.h"
#include "tests/support/arrays.h"
#include "tests/support/checks.h"
#include "tests/support/random_case.h"

#include <random>

using namespace segscope;

namespace {

std::string partFor(const Problem& problem) {
    return formatPart(partOf(analyze(problem, {}, {.keepsPartial = true})));
}

Part merged(std::span<const std::string> files) {
    Part total = parsePart(files.front());
    for (const std::string& file : files.subspan(1)) {
        total = merge(total, parsePart(file));
    }
    return total;
}

Answer answerFor(std::span<const std::string> files) {
    Answer answer = resultOf(merged(files)).primary().answer;
    answer.partial.reset();
    return answer;
}

/// Where each of four parts starts, and then the end. Some may be empty.
std::array<std::size_t, 5> cutsOf(std::size_t rows, std::mt19937_64& random) {
    std::array<std::size_t, 5> cuts{0, random() % (rows + 1), random() % (rows + 1),
                                    std::min<std::size_t>(rows, 1), rows};
    std::ranges::sort(cuts);
    return cuts;
}

Array rowsOf(Array array, std::size_t first, std::size_t end) {
    const std::size_t width = elementCount(std::span(array.shape).subspan(1));
    array.shape.front() = end - first;
    array.values = array.values.slice(first * width, (end - first) * width);
    return array;
}

template <class T>
std::string weighing(const std::vector<T>& weights, Reduce reduce, Interval range = {}) {
    const Source points({arrayOf(std::vector(weights.size(), 0.5))}, arrayOf(weights));
    return partFor(
        HistogramProblem{.points = points.reducedBy(reduce), .binning = Binning({UniformAxis(range, 1)})});
}

} // namespace

class PartsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void histogramsMergeToTheOraclesBitsInAnyOrder() {
        std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed)
        for (std::uint64_t seed = 0; seed < 300; ++seed) {
            const test::Case whole = test::randomCase(seed);
            const auto cuts = cutsOf(whole.source.rows(), random);
            std::vector<std::string> files;
            whole.source.visit([&]<class Chunk>(const Chunk& all) {
                if constexpr (!std::is_same_v<Chunk, GeneratedChunk>) {
                    for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
                        const Chunk some = all.slice(cuts[i], cuts[i + 1] - cuts[i]);
                        const Source points =
                            Source(some.coordinates, some.weights, nullptr).reducedBy(whole.source.reduce());
                        files.push_back(
                            partFor(HistogramProblem{.points = points, .binning = whole.binning}));
                    }
                }
            });
            if (!files.empty()) {
                const std::string inOrder = formatPart(merged(files));
                std::ranges::shuffle(files, random);
                QVERIFY2(answerFor(files) == binByOracle(whole.source, whole.binning),
                         qPrintable(QString::number(seed)));
                QVERIFY2(formatPart(merged(files)) == inOrder, qPrintable(QString::number(seed)));
            }
        }
    }

    void operatorsMergeToTheOraclesBits() {
        std::mt19937_64 random(2); // NOLINT(bugprone-random-generator-seed)
        int compared = 0;
        for (std::uint64_t seed = 0; seed < 240; ++seed) {
            const ops::Operator& op = ops::operators()[seed / 60];
            const ops::Arguments whole = ops::awkwardArguments(op, seed);
            const Array ids = whole.ids.value_or(Array{});
            const auto cuts = cutsOf(ids.shape.front(), random);
            std::vector<std::string> files;
            const QString refusal = test::refusalOf([&] {
                for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
                    files.push_back(
                        partFor(op.plan({.data = rowsOf(whole.data.value_or(Array{}), cuts[i], cuts[i + 1]),
                                         .ids = rowsOf(ids, cuts[i], cuts[i + 1]),
                                         .segments = whole.segments})));
                }
                return true;
            });
            if (std::optional<Answer> expected = ops::runByOracle(op.plan(whole));
                expected && !refusal.contains("does not fit")) {
                expected->dropped.firstBad =
                    IndexTally{}.firstBad; // a place within one part means nothing for the whole
                QVERIFY2(answerFor(files) == *expected, qPrintable(QString::number(seed)));
                ++compared;
            }
        }
        QCOMPARE_GT(compared, 200);
    }

    void partsOfAnyTypeAndSizeMerge() {
        const auto valueOf = [](Reduce reduce) {
            const std::array files{weighing<double>({1e300, -3}, reduce),
                                   weighing<float>({0x1p-149F}, reduce), weighing<float>({}, reduce),
                                   weighing<std::int32_t>({3}, reduce), weighing<double>({-1e300}, reduce)};
            return answerFor(files).shown().values.exactAt(0).rounded;
        };
        QVERIFY(valueOf(Reduce::Sum) == 0x1p-149);
        QVERIFY(valueOf(Reduce::Mean) == 0x1p-149 / 5);
        QVERIFY(valueOf(Reduce::Min) == -1e300);
        QVERIFY(valueOf(Reduce::Max) == 1e300);
    }

    void aPartMayBeAddedToItselfPast2To32Rows() {
        Part part = parsePart(weighing<double>({0x1.fffffffffffffp52, 1}, Reduce::Sum));
        for (int doubling = 0; doubling < 40; ++doubling) {
            part = parsePart(formatPart(merge(part, part)));
        }
        const Answer answer = resultOf(part).primary().answer;
        QCOMPARE(answer.rowCounts()[0], std::int64_t{1} << 41U);
        QVERIFY(answer.shown().values.exactAt(0).rounded == 0x1p93);
    }

    void differentWorkIsRefused() {
        const auto refusal = [](const std::string& other) {
            return test::refusalOf(
                [&] { return merged(std::array{weighing<double>({1}, Reduce::Sum), other}); });
        };
        VERIFY_CONTAINS(refusal(weighing<double>({1}, Reduce::Sum, {.lo = 0, .hi = 1 + 0x1p-52})),
                        "different grid: it has shape (1,), x from 0 to 1.0000000000000002, and");
        VERIFY_CONTAINS(refusal(weighing<double>({1}, Reduce::Max)), "it holds a max over points");
        VERIFY_CONTAINS(refusal(weighing<double>({1}, Reduce::Count)), "it holds a count of weighted points");
        const Array one = arrayOf(std::vector{0});
        VERIFY_CONTAINS(
            test::refusalOf(
                [&] { return partFor(ops::findOperator("lower-bound").plan({.data = one, .edges = one})); }),
            "no partial result");
    }

    void anyDamageIsRefused() {
        const std::string sound = weighing<double>({1, 2.5, qQNaN()}, Reduce::Min);
        const auto refused = [](const std::string& bytes) {
            return !test::refusalOf([&] { return parsePart(bytes); }).contains("nothing was thrown");
        };
        QVERIFY(!refused(sound));
        QVERIFY(refused(sound + sound));
        for (std::size_t place = 0; place < sound.size(); ++place) {
            QVERIFY(refused(sound.substr(0, place)));
            for (int bit = 0; bit < 8; ++bit) {
                std::string damaged = sound;
                damaged[place] = static_cast<char>(damaged[place] ^ (1 << bit));
                QVERIFY(refused(damaged));
            }
        }
    }

    /// With the checksum as docs/parts.md gives it. The sanitizers judge what is let through.
    void noHeaderLeadsTheReaderAstray() {
        const std::string sound = weighing<double>({1, 2.5}, Reduce::Mean);
        int accepted = 0;
        for (std::size_t place = 2; place + 1 < sound.size() / 8; ++place) {
            for (const std::int64_t value : {0LL, 1LL, 2LL, 3LL, 4LL, 34LL, -1LL, -1074LL, 1LL << 40U}) {
                std::vector<std::uint64_t> words(sound.size() / 8);
                std::memcpy(words.data(), sound.data(), sound.size());
                words[place] = static_cast<std::uint64_t>(value);
                words.back() =
                    std::accumulate(words.begin(), words.end() - 1, std::uint64_t{0},
                                    [](std::uint64_t sum, std::uint64_t word) {
                                        return std::rotl((sum ^ word) * 0x9E3779B97F4A7C15U, 32) + 1;
                                    });
                const std::string forged(reinterpret_cast<const char*>(words.data()), sound.size());
                const QString refusal =
                    test::refusalOf([&] { return answerFor(std::array{forged, forged, sound}); });
                QVERIFY2(!refusal.contains("checksum"), qPrintable(refusal));
                accepted += refusal.contains("nothing was thrown") ? 1 : 0;
            }
        }
        QCOMPARE_GT(accepted, 0);
    }
};

QTEST_APPLESS_MAIN(PartsTest)
#include "parts_test.moc"
