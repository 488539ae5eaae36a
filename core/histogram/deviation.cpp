#include "core/histogram/deviation.h"

#include "core/histogram/cells.h"
#include "core/sum/spread.h"

#include <cmath>
#include <tbb/parallel_for.h>

namespace segscope {
namespace {

/// The square of a float64 may overflow or underflow. So the values are taken in bands of this many binary
/// exponents, and each band is scaled to lie about 1.
constexpr int bandExponents = 700;
constexpr std::size_t deviationChunkRows = std::size_t{1} << 22U;

/// How many terms of `termOfSquare` may be other than 0.
int termsFor(ElementType type) {
    if (type <= ElementType::Float32) {
        return 1;
    }
    return type == ElementType::Int64 ? 5 : 2;
}

/// Five terms add up to the square of a + b: a² and 2ab, each with its rounding error, and b², which is
/// small.
double termOfSquare(double a, double b, int term) {
    if (term < 2) {
        return term == 0 ? a * a : std::fma(a, a, -(a * a));
    }
    if (term < 4) {
        return term == 2 ? 2 * a * b : std::fma(2 * a, b, -(2 * a * b));
    }
    return b * b;
}

/// For the band -1, 0 or 1. The other values, and those that are not finite, give 0.
std::vector<double> termsOfSquares(const Values& weights, int band, int term) {
    const double least = band < 0 ? 0 : std::ldexp(1.0, band * bandExponents - bandExponents / 2);
    const double beyond = std::ldexp(1.0, band * bandExponents + bandExponents / 2);
    const double scale = std::ldexp(1.0, -band * bandExponents);
    std::vector<double> terms = largeVector<double>(weights.count);
    withElementType(weights.type, [&]<ElementType Type> {
        tbb::parallel_for(std::size_t{0}, terms.size(), [&](std::size_t i) {
            const double value = weights.numberAt<Type>(i);
            if (std::abs(value) >= least && std::abs(value) < beyond) {
                terms[i] = termOfSquare(value * scale,
                                        Type == ElementType::Int64 ? weights.exactAt(i).rest : 0, term);
            }
        });
    });
    return terms;
}

/// The exact sum of the squares in each bin.
class Squares {
public:
    Squares(const CellLayout& ofWeights, const Binning& binning, const SumSolver& solve)
        : weights_(ofWeights),
          binning_(binning),
          solve_(solve),
          limbs_(2 * std::size_t{ofWeights.sumLimbs}),
          sums_(largeVector<Limb>(binning.extent().bins() * limbs_)) {}

    void add(const std::vector<Values>& coordinates, const Values& weights) {
        for (const int band : {-1, 0, 1}) {
            const int middle = band * bandExponents;
            const bool used = (band > 0 || weights_.lowExponent < middle + bandExponents / 2) &&
                              (band < 0 || weights_.highExponent > middle - bandExponents / 2);
            for (int term = 0; used && term < termsFor(weights.type); ++term) {
                addTerms(coordinates, termsOfSquares(weights, band, term), 2 * middle);
            }
        }
    }

    [[nodiscard]] std::span<Limb> of(std::size_t bin) {
        return std::span(sums_).subspan(bin * limbs_, limbs_);
    }

private:
    /// Each term stands for itself times 2^exponent.
    void addTerms(const std::vector<Values>& coordinates, std::vector<double> terms, int exponent) {
        if (std::ranges::all_of(terms, [](double term) { return term == 0; })) {
            return;
        }
        const Array array = arrayOf(std::move(terms));
        const Source points(coordinates, array.values, nullptr);
        CellPlan plan = planCells(points, binning_);
        plan.keepsPartial = true;
        plan.rounds = false;
        const std::shared_ptr<const Partial> partial = solve_(points, plan).partial;
        const CellLayout& layout = plan.layout;
        tbb::parallel_for(std::size_t{0}, std::size_t{plan.bins()}, [&](std::size_t bin) {
            addSum(of(bin), 2 * weights_.lowExponent,
                   std::span(partial->cells).subspan(bin * layout.limbs() + 1, layout.sumLimbs),
                   layout.lowExponent + exponent);
        });
    }

    CellLayout weights_;
    const Binning& binning_;
    const SumSolver& solve_;
    std::size_t limbs_;
    std::vector<Limb> sums_;
};

} // namespace

Answer binDeviation(const Source& points, const Binning& binning, const SumSolver& solve) {
    const Source summed = points.reducedBy(Reduce::Sum);
    CellPlan plan = planCells(summed, binning);
    plan.keepsPartial = true;
    plan.rounds = false;
    Answer answer = solve(summed, plan);
    const std::shared_ptr<const Partial> sums = std::exchange(answer.partial, nullptr);
    const CellLayout& layout = plan.layout;

    Squares squares(layout, binning, solve);
    forEachChunk(points.rows(), deviationChunkRows, ignoreProgress,
                 [&](std::size_t first, std::size_t count) {
                     std::vector<Values> coordinates = points.coordinates();
                     for (Values& column : coordinates) {
                         column = column.slice(first, count);
                     }
                     squares.add(coordinates, points.weights().value_or(Values{}).slice(first, count));
                 });

    std::vector<double> deviations(plan.bins());
    tbb::parallel_for(std::size_t{0}, deviations.size(), [&](std::size_t bin) {
        const std::span cell = std::span(sums->cells).subspan(bin * layout.limbs(), 1 + layout.sumLimbs);
        deviations[bin] = cell[0] == 0
                              ? std::numeric_limits<double>::quiet_NaN()
                              : deviationFrom(cell[0], cell.subspan(1), squares.of(bin), layout.lowExponent);
    });
    answer.reduce = Reduce::Std;
    answer.values = arrayOf(std::move(deviations), binning.shape());
    return answer;
}

} // namespace segscope
