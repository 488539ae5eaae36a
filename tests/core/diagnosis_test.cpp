#include "tests/support/checks.h"
#include "tests/support/faulty.h"

#include <numeric>

using namespace segscope;
using test::causesOf;
using test::Dice;
using test::Job;
using test::Weights;

namespace {

using Ids = std::vector<std::int64_t>;
using Sums = std::vector<double>;

struct Injected {
    Job job;
    Sums observed;
    std::int64_t parameter = 0; ///< 0 where there is none
};

using Injector = Injected (*)(Dice& dice, Weights weights);

std::size_t someRows(Dice& dice) {
    return 3000 + dice.below(6000);
}

Job idJob(Dice& dice, Weights weights, double spill = 0) {
    return Job::ofIds(dice, someRows(dice), 40 + dice.below(600), weights, spill);
}

Job pointJob(Dice& dice, Weights weights, bool spills = false) {
    return Job::ofPoints(dice, someRows(dice), Shape(10 + dice.below(20), 10 + dice.below(20)), weights,
                         spills);
}

Job anyJob(Dice& dice, Weights weights) {
    return dice.below(2) == 0 ? idJob(dice, weights, 0.05) : pointJob(dice, weights, true);
}

Ids changed(Ids ids, const std::function<std::int64_t(std::int64_t)>& change) {
    std::ranges::transform(ids, ids.begin(), change);
    return ids;
}

Ids first(Ids ids, std::size_t count) {
    ids.resize(count);
    return ids;
}

Injected onIds(const Job& job,
               const std::function<std::int64_t(std::int64_t id, std::int64_t segments)>& change) {
    return {.job = job,
            .observed =
                job.sum(changed(job.bins(), [&](std::int64_t id) { return change(id, job.shape.bins()); }))};
}

Injected onPoints(const Job& job,
                  const std::function<double(double value, const Interval& limits, double bins)>& position) {
    Ids ids;
    for (std::size_t row = 0; row < job.rows(); ++row) {
        const double ix = std::floor(position(job.x[row], job.range.x, job.shape.nx()));
        const double iy = std::floor(position(job.y[row], job.range.y, job.shape.ny()));
        ids.push_back(ix >= 0 && ix < job.shape.nx() && iy >= 0 && iy < job.shape.ny()
                          ? static_cast<std::int64_t>(ix * job.shape.ny() + iy)
                          : -1);
    }
    return {.job = job, .observed = job.sum(ids)};
}

double along(double value, const Interval& limits, double bins) {
    return (value - limits.lo) / (limits.hi - limits.lo) * bins;
}

Sums inFloat16(const Job& job) {
    std::vector<_Float16> sums(job.shape.bins());
    for (std::size_t row = 0; row < job.rows(); ++row) {
        _Float16& sum = sums[static_cast<std::size_t>(job.ids[row])];
        sum = static_cast<_Float16>(static_cast<double>(sum) +
                                    static_cast<double>(static_cast<_Float16>(job.values[row])));
    }
    return {sums.begin(), sums.end()};
}

/// Of the rows that share a bin within a wave of threads, only the last counts.
Ids raced(Ids ids, std::size_t wave) {
    for (std::size_t row = 0; row < ids.size(); ++row) {
        const auto rest =
            std::span(ids).subspan(row + 1, std::min(wave - 1 - row % wave, ids.size() - row - 1));
        ids[row] = std::ranges::count(rest, ids[row]) != 0 ? -1 : ids[row];
    }
    return ids;
}

Injected shortData(Dice& dice, Weights weights) {
    Job job = idJob(dice, weights);
    const std::size_t length = 500 + dice.below(2000);
    if (job.weighted || dice.below(2) == 0) {
        job.data.emplace(job.values.begin(), job.values.begin() + static_cast<std::ptrdiff_t>(length));
    }
    return {.job = job,
            .observed = job.sum(first(job.ids, length)),
            .parameter = static_cast<std::int64_t>(length)};
}

Injected longData(Dice& dice, Weights weights) {
    Job job = idJob(dice, weights);
    const std::size_t length = job.rows();
    const Sums observed = [&] {
        Ids ids = job.ids;
        job.ids.resize(length - 1 - dice.below(1000));
        std::fill(ids.begin() + std::ssize(job.ids), ids.end(),
                  dice.oneOf<std::int64_t>({0, job.ids.back()}));
        return job.sum(ids);
    }();
    job.data = job.values;
    return {.job = job, .observed = observed, .parameter = static_cast<std::int64_t>(length)};
}

Injected dispatchLimit(Dice& dice, Weights weights) {
    const auto group = dice.oneOf<std::size_t>({1, 2});
    const Job job = Job::ofIds(dice, 65'535 * group + 5000 + dice.below(9000), 300, weights);
    return {.job = job,
            .observed = job.sum(first(job.ids, 65'535 * group)),
            .parameter = static_cast<std::int64_t>(group)};
}

/// The tail is over half a group, so that no smaller group leaves it, and the groups are odd, so that no
/// larger does.
std::size_t rowsWithTail(Dice& dice, std::size_t group, std::size_t least) {
    return (5 + 2 * dice.below(5)) * group + least + dice.below(group / 2 - 1);
}

Injected droppedTail(Dice& dice, Weights weights) {
    const auto group = dice.oneOf<std::size_t>({32, 64, 128, 256, 512, 1024});
    const std::size_t rows = rowsWithTail(dice, group, group / 2 + 1);
    const Job job = dice.below(2) == 0 ? Job::ofIds(dice, rows, 200, weights)
                                       : Job::ofPoints(dice, rows, Shape(20, 12), weights);
    return {.job = job,
            .observed = job.sum(first(job.bins(), rows / group * group)),
            .parameter = static_cast<std::int64_t>(group)};
}

Injected paddedTail(Dice& dice, Weights /*weights*/) {
    const auto group = dice.oneOf<std::size_t>({32, 64, 128, 256, 512, 1024});
    const std::size_t rows = rowsWithTail(dice, group, 1) + group;
    const Job job = dice.below(2) == 0 ? Job::ofIds(dice, rows, 200, Weights::None)
                                       : Job::ofPoints(dice, rows, Shape(20, 12), Weights::None);
    Sums sums = job.sum();
    sums[0] += static_cast<double>(group - rows % group);
    return {.job = job, .observed = sums, .parameter = static_cast<std::int64_t>(group)};
}

Injected race(Dice& dice, Weights weights) {
    const Job job = anyJob(dice, weights);
    return {.job = job, .observed = job.sum(raced(job.bins(), dice.oneOf<std::size_t>({8, 32, 256})))};
}

Injected overwrite(Dice& dice, Weights weights) {
    const Job job = idJob(dice, weights);
    Sums sums(job.shape.bins());
    const std::size_t start = dice.below(job.rows());
    for (std::size_t i = 0; i < job.rows(); ++i) {
        const std::size_t row = (start + i) % job.rows();
        sums[static_cast<std::size_t>(job.ids[row])] = job.values[row];
    }
    return {.job = job, .observed = sums};
}

Injected saturation(Dice& dice, Weights weights) {
    const Job job = Job::ofIds(dice, 30'000 + dice.below(9000), 5 + dice.below(10),
                               weights == Weights::Signed ? Weights::None : weights);
    return {.job = job, .observed = inFloat16(job), .parameter = 11};
}

Injected rounding(Dice& dice, Weights weights) {
    const bool fractions = weights >= Weights::Positive;
    const Job job = fractions ? idJob(dice, weights) : Job::ofIds(dice, 60'001, 9, weights);
    Sums sums = job.sum();
    std::ranges::transform(sums, sums.begin(), [](double sum) {
        return static_cast<double>(static_cast<_Float16>(sum / 16)) * 16;
    });
    if (!fractions) {
        std::ranges::transform(job.sum(), sums.begin(), [](double sum) {
            const double ulp = std::exp2(std::ilogb(sum) - 7);
            return std::nearbyint(sum / ulp) * ulp;
        });
    }
    return {.job = job, .observed = fractions ? inFloat16(job) : sums, .parameter = fractions ? 11 : 8};
}

Injected integerWrap(Dice& dice, Weights weights) {
    const Job job = Job::ofIds(dice, 20'000, 30, weights == Weights::None ? weights : Weights::Whole);
    const bool isSigned = dice.below(2) == 0;
    Sums sums = job.sum();
    for (double& sum : sums) {
        const auto whole = static_cast<std::int64_t>(sum);
        sum = isSigned ? int{static_cast<std::int8_t>(whole)} : int{static_cast<std::uint8_t>(whole)};
    }
    return {.job = job, .observed = sums, .parameter = 8};
}

Injected indexOverflow(Dice& dice, Weights weights) {
    const auto cast = dice.oneOf<std::int64_t (*)(std::int64_t)>(
        {[](std::int64_t id) -> std::int64_t { return static_cast<std::int16_t>(id); },
         [](std::int64_t id) -> std::int64_t { return static_cast<std::uint16_t>(id); },
         [](std::int64_t id) -> std::int64_t { return static_cast<std::uint8_t>(id); },
         [](std::int64_t id) {
             return static_cast<std::int64_t>(static_cast<_Float16>(std::min<std::int64_t>(id, 65'000)));
         },
         [](std::int64_t /*id*/) -> std::int64_t { return 0; }});
    const Job job =
        Job::ofIds(dice, someRows(dice), cast(4097) == 4096 ? 9000 : 70'000 + dice.below(9000), weights);
    return {.job = job, .observed = job.sum(changed(job.ids, cast))};
}

Injected negativeWrap(Dice& dice, Weights weights) {
    return onIds(idJob(dice, weights, 0.1),
                 [](std::int64_t id, std::int64_t k) { return id < 0 ? id + k : id; });
}

Injected idModulo(Dice& dice, Weights weights) {
    if (dice.below(3) == 0) {
        return onPoints(pointJob(dice, weights, true), [](double value, const Interval& limits, double n) {
            return along(value, limits, n) - n * std::floor(along(value, limits, n) / n);
        });
    }
    const bool bothSides = dice.below(2) == 0;
    return onIds(idJob(dice, weights, 0.1),
                 [=](std::int64_t id, std::int64_t k) { return (id + (bothSides ? k : 0)) % k; });
}

Injected idClamp(Dice& dice, Weights weights) {
    if (dice.below(2) == 0) {
        return onPoints(pointJob(dice, weights, true), [](double value, const Interval& limits, double n) {
            return std::clamp(along(value, limits, n), 0.0, n - 1);
        });
    }
    const auto lowest = dice.oneOf<std::int64_t>({0, -1});
    return onIds(idJob(dice, weights, 0.1),
                 [=](std::int64_t id, std::int64_t k) { return std::clamp(id, lowest, k - 1); });
}

Job clipped(Job job) {
    for (std::size_t row = 0; row < job.rows(); ++row) {
        job.x[row] = std::min(job.x[row], job.range.x.hi);
        job.y[row] = std::min(job.y[row], job.range.y.hi);
    }
    return job;
}

Injected openUpperEdge(Dice& dice, Weights weights) {
    return onPoints(clipped(pointJob(dice, weights, true)), along);
}

Injected edgeRounding(Dice& dice, Weights weights) {
    Job job = Job::ofPoints(dice, someRows(dice), Shape(dice.oneOf({40U, 80U}), 80), weights);
    for (std::vector<double>* column : {&job.x, &job.y}) {
        std::ranges::transform(*column, column->begin(),
                               [](double value) { return std::round(value * 50) / 50; });
    }
    if (dice.below(2) == 0) {
        return onPoints(job, along);
    }
    return onPoints(job, [](double value, const Interval& limits, double n) {
        return (static_cast<float>(value) - static_cast<float>(limits.lo)) /
               static_cast<float>((limits.hi - limits.lo) / n);
    });
}

Injected nanBinned(Dice& dice, Weights weights) {
    Job job = pointJob(dice, weights);
    for (std::int64_t i = dice.between(3, 200); i > 0; --i) {
        (dice.below(2) == 0 ? job.x : job.y)[dice.below(job.rows())] = qQNaN();
    }
    if (dice.below(2) == 0) {
        return onIds(job, [](std::int64_t id, std::int64_t /*k*/) { return std::max<std::int64_t>(id, 0); });
    }
    return onPoints(job, [](double value, const Interval& limits, double n) {
        return std::isnan(value) ? 0 : along(value, limits, n);
    });
}

Injected notCleared(Dice& dice, Weights weights) {
    const Job job = anyJob(dice, weights);
    const std::int64_t runs = dice.between(2, 12);
    Job repeated = job;
    Ids ids = job.bins();
    for (std::size_t i = 0; i < job.rows() * static_cast<std::size_t>(runs - 1); ++i) {
        repeated.values.push_back(job.values[i % job.rows()]);
        ids.push_back(ids[i % job.rows()]);
    }
    return {.job = job, .observed = repeated.sum(ids), .parameter = runs};
}

Injected transposed(Dice& dice, Weights weights) {
    const Job job = pointJob(dice, weights);
    return onIds(job, [shape = job.shape](std::int64_t id, std::int64_t /*k*/) {
        return id % shape.ny() * shape.nx() + id / shape.ny();
    });
}

Injected flipped(Dice& dice, Weights weights) {
    const Job job = pointJob(dice, weights);
    const std::int64_t ny = job.shape.ny();
    const bool alongX = dice.below(2) == 0;
    return onIds(job, [=](std::int64_t id, std::int64_t k) {
        return alongX ? k - ny - id / ny * ny + id % ny : id / ny * ny + ny - 1 - id % ny;
    });
}

Injected shifted(Dice& dice, Weights weights) {
    const auto by = dice.oneOf<std::int64_t>({-1, 1});
    if (dice.below(2) == 0) {
        return onPoints(pointJob(dice, weights, true), [=](double value, const Interval& limits, double n) {
            return along(value, limits, n) + static_cast<double>(by);
        });
    }
    return onIds(idJob(dice, weights, 0.05), [=](std::int64_t id, std::int64_t /*k*/) { return id + by; });
}

constexpr std::array<std::pair<Cause, Injector>, 21> injectors{{
    {Cause::ShortData, shortData},
    {Cause::LongData, longData},
    {Cause::DispatchLimit, dispatchLimit},
    {Cause::DroppedTail, droppedTail},
    {Cause::PaddedTail, paddedTail},
    {Cause::Race, race},
    {Cause::Overwrite, overwrite},
    {Cause::Saturation, saturation},
    {Cause::Rounding, rounding},
    {Cause::IntegerWrap, integerWrap},
    {Cause::IndexOverflow, indexOverflow},
    {Cause::NegativeWrap, negativeWrap},
    {Cause::IdModulo, idModulo},
    {Cause::IdClamp, idClamp},
    {Cause::OpenUpperEdge, openUpperEdge},
    {Cause::EdgeRounding, edgeRounding},
    {Cause::NanBinned, nanBinned},
    {Cause::NotCleared, notCleared},
    {Cause::Transposed, transposed},
    {Cause::Flipped, flipped},
    {Cause::Shifted, shifted},
}};

/// SEGSCOPE_SEEDS asks for a longer search.
std::uint64_t seeds() {
    return static_cast<std::uint64_t>(qEnvironmentVariableIntegerValue("SEGSCOPE_SEEDS").value_or(16));
}

Weights weightsFor(std::uint64_t seed) {
    return static_cast<Weights>(seed % 4);
}

} // namespace

#define VERIFY_FOR_SEED(condition, found)                                                                    \
    QVERIFY2(condition, qUtf8Printable(QString("seed %1: %2").arg(seed).arg(found)))

class DiagnosisTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void namesEachFault_data() {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t i = 0; i < injectors.size(); ++i) {
            QTest::newRow(std::string(nameOf(injectors[i].first)).c_str()) << i;
        }
    }
    void namesEachFault() {
        QFETCH(const std::size_t, index);
        const auto [cause, inject] = injectors[index];
        for (std::uint64_t seed = 0; seed < seeds(); ++seed) {
            Dice dice(seed * 100 + index);
            const Injected fault = inject(dice, weightsFor(seed));
            const Diagnosis found = fault.job.diagnose(fault.observed);
            VERIFY_FOR_SEED(!found.findings.empty() && found.findings.front().cause == cause,
                            causesOf(found));
            const Finding& best = found.findings.front();
            VERIFY_FOR_SEED(best.confidence ==
                                (cause == Cause::Race ? Confidence::Likely : Confidence::Exact),
                            causesOf(found));
            VERIFY_FOR_SEED(!causesOf(found).remove("race likely + rows-skipped exact").contains('+'),
                            causesOf(found));
            VERIFY_FOR_SEED(fault.parameter == 0 || best.parameter.value == fault.parameter,
                            best.explanation);
        }
    }

    void findsNothingInARightAnswer() {
        for (std::uint64_t seed = 0; seed < 4 * seeds(); ++seed) {
            Dice dice(seed);
            const Job job = anyJob(dice, weightsFor(seed));
            const QString found = causesOf(job.diagnose(job.sum()));
            VERIFY_FOR_SEED(found.isEmpty(), found);
        }
    }

    void isNeverSureOfNoise() {
        for (std::uint64_t seed = 0; seed < 15 * seeds(); ++seed) {
            Dice dice(seed);
            const Job job = anyJob(dice, weightsFor(seed));
            const double share = dice.oneOf({0.002, 0.05, 0.5, 0.9});
            Sums sums = job.sum();
            switch (seed / 4 % 5) {
            case 0: // rows lost at random
                sums = job.sum(changed(job.bins(), [&](std::int64_t id) {
                    return dice.uniform() < std::max(share, 0.01) ? -1 : id;
                }));
                break;
            case 1: // or sent anywhere
                sums = job.sum(changed(job.bins(), [&](std::int64_t id) {
                    return dice.uniform() < share ? dice.between(0, job.shape.bins() - 1) : id;
                }));
                break;
            case 2:
                std::ranges::transform(sums, sums.begin(), [&](double sum) {
                    return std::max(sum + static_cast<double>(dice.between(-2, 2)), 0.0);
                });
                break;
            case 3:
                std::ranges::generate(sums, [&] { return static_cast<double>(dice.between(0, 40)); });
                break;
            default:
                for (std::int64_t i = dice.between(1, 3); i > 0; --i) {
                    sums[dice.below(sums.size())] += static_cast<double>(dice.oneOf({-7, -2, -1, 1, 3}));
                }
            }
            const QString found = causesOf(job.diagnose(sums));
            // Rows that are lost at random may well be found.
            VERIFY_FOR_SEED(!found.contains("exact") || (seed / 4 % 5 == 0 && found == "rows-skipped exact"),
                            found);
        }
    }

    void anEvenLossIsNotARace() {
        for (std::uint64_t seed = 0; seed < seeds(); ++seed) {
            Dice dice(seed);
            const Job job = Job::ofIds(dice, 50'000, 100, Weights::None);
            const QString found = causesOf(job.diagnose(
                job.sum(changed(job.ids, [&](std::int64_t id) { return dice.below(4) == 0 ? -1 : id; }))));
            VERIFY_FOR_SEED(found == "unexplained", found);
        }
    }

    void namesTwoFaults() {
        for (std::uint64_t seed = 0; seed < seeds(); ++seed) {
            Dice dice(seed);
            const Job job = Job::ofIds(dice, rowsWithTail(dice, 256, 129) + 4096, 300, weightsFor(seed), 0.1);
            const Ids clamped =
                changed(job.ids, [](std::int64_t id) { return std::clamp<std::int64_t>(id, 0, 299); });
            const auto expect = [&](const Job& input, const Sums& observed, const QString& causes) {
                const QString found = causesOf(input.diagnose(observed));
                VERIFY_FOR_SEED(found.startsWith(causes), found + " in place of " + causes);
            };
            expect(job, job.sum(first(clamped, job.rows() / 256 * 256)),
                   "dropped-tail exact + id-clamp exact");
            expect(job,
                   job.sum(changed(
                       job.ids,
                       [](std::int64_t id) { return std::min<std::int64_t>(id < 0 ? id + 300 : id, 299); })),
                   "negative-wrap exact + id-clamp exact");

            const Job points = clipped(Job::ofPoints(dice, 6000, Shape(16, 16), weightsFor(seed), true));
            const Sums open = onPoints(points, along).observed;
            Sums image(open.size());
            for (std::size_t bin = 0; bin < open.size(); ++bin) {
                image[(15 - bin % 16) * 16 + bin / 16] = open[bin];
            }
            expect(points, image, "open-upper-edge exact + transposed exact + flipped exact");

            const Job counts = Job::ofIds(dice, 9000, 300, Weights::None, 0.1);
            const Ids wrapped = changed(counts.ids, [](std::int64_t id) { return id % 300; });
            expect(counts, counts.sum(raced(wrapped, 16)), "id-modulo likely + race likely");
            Sums stray = counts.sum(wrapped);
            stray[100 + dice.below(100)] += 777;
            expect(counts, stray, "id-modulo likely + unexplained");
        }
    }

    /// 65,535 × 256 is only 256 below 2^24, and one bin shows nothing but its total.
    void tellsLookAlikesApartInOneBin() {
        const auto causesFor = [](std::uint64_t rows, double observed) {
            const diagnosis::Rows zeros{.count = rows,
                                        .read = [](std::uint64_t, std::span<diagnosis::Row> block) {
                                            std::ranges::fill(block, diagnosis::Row{});
                                        }};
            return causesOf(
                diagnose({.rows = zeros, .observed = {observed}, .precision = precisions::float32}));
        };
        QCOMPARE(causesFor(17'000'000, 16'777'216), "saturation exact");
        QCOMPARE(causesFor(17'000'000, 16'776'960), "dispatch-limit exact");
        QCOMPARE(causesFor(300, 44), "integer-wrap exact");
        QCOMPARE(causesFor(100'000, 12'345), "race likely");
        QCOMPARE(causesFor(2100, 2048), "saturation exact | dropped-tail exact");
        QCOMPARE(causesFor(100'000, 0), "never-written likely");
        QVERIFY(!causesFor(128, 127).contains("exact"));
        QVERIFY(!causesFor(301, 300).contains("exact"));
    }

    void doubtsWhatManyFaultsLeave() {
        Dice dice(1);
        Job job = Job::ofIds(dice, 1000, 1024, Weights::None);
        std::iota(job.ids.begin(), job.ids.end(), 0);
        QCOMPARE(causesOf(job.diagnose(Sums(1024))), "never-written exact");
        QCOMPARE(causesOf(job.diagnose(Sums(1024, qQNaN()))), "never-written likely");
        QCOMPARE(causesOf(job.diagnose(job.sum(first(job.ids, 701)))), "rows-skipped exact");
        job.data.emplace(50, 1);
        QCOMPARE(causesOf(job.diagnose(Sums(1024, -3))), "short-data likely + unexplained");
    }

    void findsPartialSumsThatSaturate() {
        Dice dice(1);
        const Job job = Job::ofIds(dice, 100'000, 12, Weights::None);
        Sums sums(12);
        for (std::size_t thread = 0; thread < 4; ++thread) {
            Job part = job;
            part.ids.assign(job.ids.begin() + static_cast<std::ptrdiff_t>(thread * 25'000),
                            job.ids.begin() + static_cast<std::ptrdiff_t>((thread + 1) * 25'000));
            part.values.resize(25'000);
            std::ranges::transform(inFloat16(part), sums, sums.begin(), std::plus());
        }
        const Diagnosis found = job.diagnose(sums);
        QVERIFY2(causesOf(found).startsWith("saturation"), qUtf8Printable(causesOf(found)));
        VERIFY_CONTAINS(QString::fromStdString(found.findings.front().explanation),
                        "Each of 4 partial sums in float16 stopped growing at 2,048");
    }

    void tracesTheRows() {
        Job job;
        job.shape = Shape(3, 1);
        job.ids = {0, 6, 1, -3, 1, 2, 1, 1};
        job.values.assign(8, 1);
        job.data.emplace(6, 1);
        const Diagnosis found = job.diagnose({2, 2, 2});
        QCOMPARE(causesOf(found), "short-data exact + id-clamp exact");
        QCOMPARE(found.findings.front().explanation,
                 "Only the first 6 of 8 ids were read, which is the length of `data`.");
        QString fates;
        found.trace->forEachWronged(ignoreProgress, [&](const diagnosis::WrongedRow& row) {
            const diagnosis::Fate& fate = row.fate;
            fates += QString("%1:%2>%3 ")
                         .arg(fate.position)
                         .arg(static_cast<int>(fate.from))
                         .arg(static_cast<int>(fate.to));
            return true;
        });
        QCOMPARE(fates, "1:-1>2 3:-1>0 6:1>-1 7:1>-1 ");
        QCOMPARE(found.trace->total().kept, 4);
        QCOMPARE(found.trace->profile().stretches.back().lost, 1);
    }

    void canBeCancelled() {
        Dice dice(1);
        const Job job = idJob(dice, Weights::None);
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, std::ignore = diagnose({.rows = job.asRows(), .observed = job.sum()},
                                              [](std::uint64_t, std::uint64_t) { throw Cancelled(); }));
    }
};

QTEST_APPLESS_MAIN(DiagnosisTest)
#include "diagnosis_test.moc"
