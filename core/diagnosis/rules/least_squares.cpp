// Gives each class of a key an unknown of its own: how often its rows were added.
#include "core/diagnosis/rules/classes.h"

#include <Eigen/Cholesky>
#include <tbb/parallel_for.h>

namespace segscope::diagnosis::rules {
namespace {

std::optional<Fit> solveFor(const Equations& sample, Key key) {
    constexpr std::size_t mostClasses = 400;
    constexpr double ridge = 1e-9; // keeps a class that no equation sees at "added once"
    constexpr double mostRepeats = 64;
    const Classes classes(sample, key);
    // With nearly as many unknowns as equations, anything fits.
    const auto count =
        static_cast<Eigen::Index>(std::min(sample.equations.size(), 3 * classes.size() + mostClasses / 2));
    const auto unknowns = static_cast<Eigen::Index>(classes.size());
    if (unknowns < 3 || classes.size() > mostClasses || count < 2 * unknowns) {
        return std::nullopt;
    }
    Eigen::MatrixXd weights = Eigen::MatrixXd::Zero(count, unknowns);
    for (Eigen::Index column = 0; column < unknowns; ++column) {
        for (const Classes::Entry& entry : classes.entriesOf(static_cast<std::size_t>(column))) {
            if (entry.equation < count) {
                weights(entry.equation, column) += entry.weight;
            }
        }
    }
    const Eigen::VectorXd residuals = Eigen::VectorXd::NullaryExpr(count, [&](Eigen::Index i) {
        const Equation& equation = sample.equations[static_cast<std::size_t>(i)];
        return equation.residual / equation.scale;
    });
    Eigen::MatrixXd normal = weights.transpose() * weights;
    normal.diagonal().array() += ridge;
    const Eigen::VectorXd extra = normal.llt().solve(weights.transpose() * residuals);

    std::vector<Run> runs;
    for (std::size_t index = 0; index < classes.size(); ++index) {
        const double times = std::round(extra[static_cast<Eigen::Index>(index)]) + 1;
        if (!(times >= 0 && times <= mostRepeats)) {
            return std::nullopt;
        }
        if (!runs.empty() && runs.back().end == index && runs.back().times == times) {
            ++runs.back().end;
        } else if (times != 1) {
            runs.push_back({.first = index, .end = index + 1, .times = static_cast<int>(times)});
        }
    }
    return classes.fitOf(runs);
}

} // namespace

std::optional<Fit> fitClasses(const Equations& sample) {
    const std::vector<Key> keys = coarseKeysFor(sample.inquiry.rows());
    std::vector<std::optional<Fit>> found(keys.size());
    tbb::parallel_for(std::size_t{0}, keys.size(),
                      [&](std::size_t i) { found[i] = solveFor(sample, keys[i]); });
    std::vector<Fit> fits;
    for (std::optional<Fit>& fit : found) {
        if (fit) {
            fits.push_back(std::move(*fit));
        }
    }
    return bestOf(std::move(fits));
}

} // namespace segscope::diagnosis::rules
