#include "core/data/gaussian.h"

#include "core/data/normal_quantile.h"
#include "core/data/philox.h"
#include "core/support/error.h"

#include <Eigen/Cholesky>

#include <algorithm>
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

Interval reachOf(std::span<const Component> components, std::size_t axis, double sigmas) {
    Interval reach{.lo = std::numeric_limits<double>::infinity(),
                   .hi = -std::numeric_limits<double>::infinity()};
    for (const Component& each : components) {
        reach = {.lo = std::min(reach.lo, each.mean[axis] - sigmas * each.sigma[axis]),
                 .hi = std::max(reach.hi, each.mean[axis] + sigmas * each.sigma[axis])};
    }
    return reach;
}

/// A value in lattice steps times a Q30 factor.
std::int32_t scaled(std::int32_t value, std::uint32_t factor) {
    const auto magnitude = static_cast<std::int32_t>(
        philox::high(std::uint64_t{static_cast<std::uint32_t>(std::abs(value)) << 2U} * factor));
    return value < 0 ? -magnitude : magnitude;
}

} // namespace

std::vector<Component> GaussianParameters::components() const {
    std::vector<Component> all{{.mean = mean, .sigma = sigma, .rho = rho, .weight = weight}};
    all.insert(all.end(), others.begin(), others.end());
    return all;
}

void GaussianParameters::setComponents(std::span<const Component> all) {
    *this = {.seed = seed,
             .mean = all[0].mean,
             .sigma = all[0].sigma,
             .rho = all[0].rho,
             .weight = all[0].weight,
             .others = {all.begin() + 1, all.end()}};
}

Gaussian::Gaussian(const GaussianParameters& parameters) : seed_(parameters.seed) {
    const std::vector<Component> components = parameters.components();
    for (const Component& each : components) {
        x_ = checkedLattice(each.mean[0], each.sigma[0], 'x');
        y_ = checkedLattice(each.mean[1], each.sigma[1], 'y');
        correlation_ = checkedCorrelation(each.rho);
    }
    range_ = {.x = reachOf(components, 0, 4), .y = reachOf(components, 1, 4)};
    if (components.size() > 1) {
        mix(components);
    }
}

void Gaussian::mix(std::span<const Component> components) {
    if (components.size() > maxComponents) {
        throw InputError(
            std::format("a mixture has at most {} components, not {}", maxComponents, components.size()));
    }
    // All components share one lattice, scaled so that every sample is within 2^30 steps of its centre.
    const auto lattice = [&](std::size_t axis, char name) {
        const Interval reach = reachOf(components, axis, 7);
        return checkedLattice(
            reach.lo / 2 + reach.hi / 2,
            std::max(reach.hi / 16 - reach.lo / 16,
                     std::ranges::max(components, {}, [&](const Component& each) { return each.sigma[axis]; })
                         .sigma[axis]),
            name);
    };
    x_ = lattice(0, 'x');
    y_ = lattice(1, 'y');
    correlation_ = checkedCorrelation(0);

    double total = 0;
    for (const Component& each : components) {
        total += each.weight;
        if (!(each.weight > 0) || std::isinf(total)) {
            throw InputError(
                std::format("the weight of a component must be finite and above 0, not {}", each.weight));
        }
    }
    const auto steps = [](double mean, const Lattice& on) {
        return static_cast<std::int32_t>(std::llround((mean - on.mean) / on.sigma / Lattice::step));
    };
    const auto toQ30 = [](double value) { return static_cast<std::uint32_t>(std::llround(value * 0x1p30)); };
    double reached = 0;
    for (const Component& each : components) {
        reached += each.weight;
        const double alongY = each.sigma[1] / y_.sigma;
        placements_.push_back({.x = steps(each.mean[0], x_),
                               .y = steps(each.mean[1], y_),
                               .xFromX = toQ30(each.sigma[0] / x_.sigma),
                               .yFromX = toQ30(alongY * std::abs(each.rho)),
                               .yFromY = toQ30(alongY * std::sqrt(1 - each.rho * each.rho)),
                               .negative = each.rho < 0 ? 1U : 0U,
                               .lastChoice = static_cast<std::uint32_t>(reached / total * (0x1p32 - 1))});
    }
}

LatticePoint Gaussian::place(LatticePoint standard, std::uint64_t index) const {
    std::uint32_t choice = (philox::low(index) ^ philox::low(seed_)) * 0x9E3779B1U + philox::high(index);
    choice = (choice ^ choice >> 16U) * 0x85EBCA6BU;
    choice = (choice ^ choice >> 13U) * 0xC2B2AE35U;
    std::size_t chosen = 0;
    for (const Placement& each : placements_) {
        chosen += choice > each.lastChoice ? 1 : 0;
    }
    const Placement& to = placements_[chosen];
    return {.x = to.x + scaled(standard.x, to.xFromX),
            .y = to.y + scaled(to.negative != 0 ? -standard.x : standard.x, to.yFromX) +
                 scaled(standard.y, to.yFromY)};
}

LatticePoint Gaussian::sample(std::uint64_t index) const {
    const philox::Block words =
        philox::generate({philox::low(index / 2), philox::high(index / 2), 0, 0}, seed_);
    const std::uint32_t first = words[2 * (index % 2)];
    const std::uint32_t second = words[2 * (index % 2) + 1];
    const std::int32_t shared = scaledNormal(first, correlation_.shared);
    const LatticePoint point{.x = scaledNormal(first, oneQ31),
                             .y = (correlation_.negative ? -shared : shared) +
                                  scaledNormal(second, correlation_.own)};
    return placements_.empty() ? point : place(point, index);
}

} // namespace segscope
