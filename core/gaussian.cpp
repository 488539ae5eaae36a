#include "core/gaussian.h"

#include "core/error.h"
#include "core/normal_quantile.h"
#include "core/philox.h"

#include <Eigen/Cholesky>

#include <cmath>
#include <format>
#include <limits>

namespace segscope {
namespace {

constexpr std::uint32_t oneQ31 = 1U << 31U;

Lattice checkedLattice(double mean, double sigma, char name) {
    if (!std::isfinite(mean)) {
        throw InputError(std::format("the mean of {} must be finite, not {}", name, mean));
    }
    if (!std::isfinite(sigma) || sigma <= 0) {
        throw InputError(std::format("sigma of {} must be finite and above 0, not {}", name, sigma));
    }
    const Lattice lattice{.mean = mean, .sigma = sigma};
    if (std::isinf(lattice.value(std::numeric_limits<std::int32_t>::min())) ||
        std::isinf(lattice.value(std::numeric_limits<std::int32_t>::max()))) {
        throw InputError(
            std::format("samples of {} with mean {} and sigma {} overflow float64", name, mean, sigma));
    }
    return lattice;
}

Correlation checkedCorrelation(double rho) {
    if (std::isnan(rho) || std::abs(rho) >= 1) {
        throw InputError(std::format("rho must be above -1 and below 1, not {}", rho));
    }
    const Eigen::Matrix2d factor = Eigen::Matrix2d{{1, rho}, {rho, 1}}.llt().matrixL();
    const auto toQ31 = [](double value) { return static_cast<std::uint32_t>(std::llround(value * oneQ31)); };
    return {.shared = toQ31(std::abs(factor(1, 0))), .own = toQ31(factor(1, 1)), .negative = rho < 0};
}

/// A random word as a standard normal times a Q31 factor, in lattice steps.
std::int32_t scaledNormal(std::uint32_t word, std::uint32_t factor) {
    const auto magnitude =
        static_cast<std::int32_t>(philox::high(std::uint64_t{normalMagnitude(word)} * factor));
    return (word & 1U) != 0 ? -magnitude : magnitude;
}

} // namespace

Gaussian::Gaussian(const GaussianParameters& parameters)
    : seed_(parameters.seed),
      x_(checkedLattice(parameters.mean[0], parameters.sigma[0], 'x')),
      y_(checkedLattice(parameters.mean[1], parameters.sigma[1], 'y')),
      correlation_(checkedCorrelation(parameters.rho)) {}

Range Gaussian::defaultRange() const {
    const auto around = [](Lattice axis) {
        return Interval{.lo = axis.mean - 4 * axis.sigma, .hi = axis.mean + 4 * axis.sigma};
    };
    return {.x = around(x_), .y = around(y_)};
}

LatticePoint Gaussian::sample(std::uint64_t index) const {
    const philox::Block words =
        philox::generate({philox::low(index / 2), philox::high(index / 2), 0, 0}, seed_);
    const std::uint32_t first = words[2 * (index % 2)];
    const std::uint32_t second = words[2 * (index % 2) + 1];
    const std::int32_t shared = scaledNormal(first, correlation_.shared);
    return {.x = scaledNormal(first, oneQ31),
            .y = (correlation_.negative ? -shared : shared) + scaledNormal(second, correlation_.own)};
}

} // namespace segscope
