#include "core/data/gaussian.h"
#include "core/data/normal_quantile.h"
#include "core/data/philox.h"
#include "tests/support/checks.h"

#include <numbers>

using namespace segscope;
using test::refusalOf;

class GaussianTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aMixtureHasEachComponentInItsShare() {
        const Gaussian mixture({.seed = 5,
                                .mean = {-50, 1},
                                .sigma = {2, 0.5},
                                .rho = -0.6,
                                .others = {{.mean = {40, 0}, .weight = 3}}});
        std::array<double, 6> sums{}; // of 1, x, y, xx, yy and xy, about the first mean
        for (std::uint64_t i = 0; i < 200'000; ++i) {
            const double x = mixture.latticeX().value(mixture.sample(i).x) + 50;
            const double y = mixture.latticeY().value(mixture.sample(i).y) - 1;
            const std::array terms{1.0, x, y, x * x, y * y, x * y};
            for (std::size_t k = 0; k < sums.size() && x < 45; ++k) {
                sums[k] += terms[k] / 50'000;
            }
        }
        const std::array expected{1.0, 0.0, 0.0, 4.0, 0.25, -0.6};
        for (std::size_t k = 0; k < sums.size(); ++k) {
            QCOMPARE_LT(std::abs(sums[k] - expected[k]), 0.03 * std::max(expected[k], 1.0));
        }
        QCOMPARE(mixture.defaultRange().x, (Interval{.lo = -58, .hi = 44}));
    }

    /// The known-answer vectors of Random123.
    void philoxGivesThePublishedWords() {
        using philox::Block;
        QCOMPARE(philox::generate({}, 0), (Block{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
        QCOMPARE(philox::generate({~0U, ~0U, ~0U, ~0U}, ~0ULL),
                 (Block{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
        QCOMPARE(philox::generate({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0'a4093822),
                 (Block{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
    }

    void quantilesInvertErfc() {
        double worst = 0;
        for (std::uint64_t word = 1; word < (1ULL << 32U); word += 2 * (word / 4001) + 2) {
            const double z = normalMagnitude(static_cast<std::uint32_t>(word)) * 0x1p-28;
            const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
            const double tail = std::erfc(z / std::numbers::sqrt2) / 2;
            worst = std::max(worst, std::abs(tail - static_cast<double>(word) * 0x1p-33) / density);
        }
        QCOMPARE_LT(worst, 5e-8);
        QCOMPARE(normalMagnitude(~0U) / 4, 0U);
    }

    void samplesHaveTheAskedMoments() {
        const Gaussian gaussian({.seed = 7, .mean = {10, -3}, .sigma = {2, 0.5}, .rho = -0.7});
        constexpr int count = 400'000;
        std::array<double, 7> moments{};
        for (std::uint64_t i = 0; i < count; ++i) {
            const LatticePoint point = gaussian.sample(i);
            const double x = (gaussian.latticeX().value(point.x) - 10) / 2;
            const double y = (gaussian.latticeY().value(point.y) + 3) / 0.5;
            const std::array terms{x, y, x * x, y * y, x * y, x * x * x * x / 3, y * y * y * y / 3};
            std::ranges::transform(moments, terms, moments.begin(),
                                   [](double sum, double term) { return sum + term / count; });
        }
        const std::array expected{0.0, 0.0, 1.0, 1.0, -0.7, 1.0, 1.0};
        for (std::size_t i = 0; i < moments.size(); ++i) {
            QCOMPARE_LT(std::abs(moments[i] - expected[i]), i < 5 ? 0.008 : 0.02);
        }
    }

    /// A seed names the same samples in every release, so this sum may never change.
    void samplesAreStable() {
        const Gaussian gaussian({.seed = 1, .rho = 0.5});
        std::uint64_t hash = 0;
        for (std::uint64_t i = 0; i < 100'000; ++i) {
            const LatticePoint point = gaussian.sample(i);
            hash =
                (hash * 31 + static_cast<std::uint32_t>(point.x)) * 31 + static_cast<std::uint32_t>(point.y);
        }
        for (const QuantilePiece piece : quantileTable()) {
            hash = (hash * 31 + piece.start) * 31 + piece.slopeAndCurve;
        }
        QCOMPARE(hash, 2148441457595986749ULL);
    }

    void refusesBadParameters() {
        VERIFY_CONTAINS(refusalOf([] { return Gaussian({.sigma = {1, 0}}); }), "sigma of y");
        VERIFY_CONTAINS(refusalOf([] { return Gaussian({.sigma = {-1, 1}}); }), "sigma of x");
        VERIFY_CONTAINS(refusalOf([] { return Gaussian({.sigma = {1e308, 1}}); }), "overflow");
        VERIFY_CONTAINS(refusalOf([] { return Gaussian({.mean = {qQNaN(), 0}}); }), "mean of x");
        for (const double rho : {1.0, -1.0, qQNaN()}) {
            VERIFY_CONTAINS(refusalOf([&] { return Gaussian({.rho = rho}); }), "rho");
        }
    }
};

QTEST_APPLESS_MAIN(GaussianTest)
#include "gaussian_test.moc"
