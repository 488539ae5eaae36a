#pragma once

#include "core/data/shape.h"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace segscope {

/// One Gaussian of a mixture.
struct Component {
    std::array<double, 2> mean{0, 0};
    std::array<double, 2> sigma{1, 1};
    double rho = 0;
    double weight = 1; ///< its share of the samples, relative to the other weights

    bool operator==(const Component&) const = default;
};

inline constexpr std::size_t maxComponents = 8;

/// One Gaussian. For a mixture, these fields are the first component, and `others` has the rest.
struct GaussianParameters {
    std::uint64_t seed = 0;
    std::array<double, 2> mean{0, 0};
    std::array<double, 2> sigma{1, 1};
    double rho = 0;
    double weight = 1;
    std::vector<Component> others{};

    [[nodiscard]] std::vector<Component> components() const;
    /// `all` must not be empty.
    void setComponents(std::span<const Component> all);

    bool operator==(const GaussianParameters&) const = default;
};

/// Generated coordinates are integers, in steps of σ / 2^27 from the mean. The engines compare them with bin
/// edges converted to the same steps, so mean and σ need no GPU arithmetic.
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

/// Scales and shifts a standard sample into one component, on the mixture's lattice. Factors are in Q30. The
/// shader has the same layout.
struct Placement {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::uint32_t xFromX = 0;
    std::uint32_t yFromX = 0;
    std::uint32_t yFromY = 0;
    std::uint32_t negative = 0;   ///< 1 where `yFromX` is to be subtracted
    std::uint32_t lastChoice = 0; ///< the highest index hash that picks this component or an earlier one
    std::uint32_t padding = 0;
};

/// A bivariate normal distribution, or a mixture of them, whose sample i depends only on the seed and i.
class Gaussian {
public:
    /// Throws InputError unless σ > 0, |ρ| < 1 and every sample is finite.
    explicit Gaussian(const GaussianParameters& parameters);

    [[nodiscard]] std::uint64_t seed() const { return seed_; }
    [[nodiscard]] Correlation correlation() const { return correlation_; }
    [[nodiscard]] Lattice latticeX() const { return x_; }
    [[nodiscard]] Lattice latticeY() const { return y_; }

    /// None for a single Gaussian.
    [[nodiscard]] std::span<const Placement> placements() const { return placements_; }
    /// Picks the mixture's component for sample `index`, and moves a standard sample into it.
    [[nodiscard]] LatticePoint place(LatticePoint standard, std::uint64_t index) const;

    /// Covers the mean ± 4σ of every component.
    [[nodiscard]] Range defaultRange() const { return range_; }

    /// The definition that the SIMD and shader generators must match. Samples 2c and 2c + 1 share the
    /// Philox block with counter c.
    [[nodiscard]] LatticePoint sample(std::uint64_t index) const;

private:
    void mix(std::span<const Component> components);

    std::uint64_t seed_;
    Lattice x_;
    Lattice y_;
    Correlation correlation_;
    Range range_;
    std::vector<Placement> placements_;
};

} // namespace segscope
