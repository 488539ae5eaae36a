#pragma once

#include "core/axis.h"

#include <array>
#include <cstdint>

namespace segscope {

struct GaussianParameters {
    std::uint64_t seed = 0;
    std::array<double, 2> mean{0, 0};
    std::array<double, 2> sigma{1, 1};
    double rho = 0;

    bool operator==(const GaussianParameters&) const = default;
};

/// Generated coordinates are integers, in steps of σ / 2^27 from the mean. The engines bin those
/// integers against edges carried onto the same lattice, so mean and σ need no GPU arithmetic.
struct Lattice {
    static constexpr double step = 0x1p-27;

    double mean = 0;
    double sigma = 1;

    /// The float64 coordinate that `steps` stands for. It never decreases as `steps` grows.
    [[nodiscard]] double value(std::int32_t steps) const { return mean + sigma * (steps * step); }
};

struct LatticePoint {
    std::int32_t x = 0;
    std::int32_t y = 0;

    bool operator==(const LatticePoint&) const = default;
};

/// The second row of the correlation matrix's Cholesky factor, in Q31: y = ±shared * z0 + own * z1.
struct Correlation {
    std::uint32_t shared = 0;
    std::uint32_t own = 0;
    bool negative = false;
};

/// A bivariate normal distribution whose sample i depends only on the seed and i.
class Gaussian {
public:
    /// Throws InputError unless σ > 0, |ρ| < 1 and every sample is finite.
    explicit Gaussian(const GaussianParameters& parameters);

    [[nodiscard]] std::uint64_t seed() const { return seed_; }
    [[nodiscard]] Correlation correlation() const { return correlation_; }
    [[nodiscard]] Lattice latticeX() const { return x_; }
    [[nodiscard]] Lattice latticeY() const { return y_; }

    /// The mean ± 4σ.
    [[nodiscard]] Range defaultRange() const;

    /// The definition that the SIMD and shader generators must match. Samples 2c and 2c + 1 share the
    /// Philox block with counter c.
    [[nodiscard]] LatticePoint sample(std::uint64_t index) const;

private:
    std::uint64_t seed_;
    Lattice x_;
    Lattice y_;
    Correlation correlation_;
};

} // namespace segscope
