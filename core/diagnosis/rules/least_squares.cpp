// Gives each class of a key an unknown of its own: how often its rows were added.
#include "core/diagnosis/rules/classes.h"

#include <Eigen/Cholesky>
#include <tbb/parallel_for.h>

namespace segscope::diagnosis::rules {
namespace {

std::optional<Fit> solveFor(const Equations& sample, Key key) {
    constexpr std::size_t mostClasses = 400;
    constexpr double ridge = 1e-6; // keeps a class that no equation sees at "added once"
    constexpr double mostRepeats = 64;
    constexpr std::size_t mostProducts = 100'000'000;
    const Classes classes(sample, key);
    // With nearly as many unknowns as equations, anything fits.
    if (classes.size() < 3 || classes.size() > mostClasses || sample.equations.size() < 2 * classes.size()) {
        return std::nullopt;
    }
    // Where there are many, neighbouring equations are added up.
    const std::size_t together =
        sample.equations.size() /
            std::max(mostProducts / classes.size() / classes.size(), 2 * classes.size()) +
        1;
    const auto rowOf = [together](std::size_t equation) {
        return static_cast<Eigen::Index>(equation / together);
    };
    Eigen::MatrixXd weights =
        Eigen::MatrixXd::Zero(rowOf(sample.equations.size()) + 1, static_cast<Eigen::Index>(classes.size()));
    for (std::size_t index = 0; index < classes.size(); ++index) {
        for (const Classes::Entry& entry : classes.entriesOf(index)) {
            weights(rowOf(entry.equation), static_cast<Eigen::Index>(index)) += entry.weight;
        }
    }
    if (!weights.cwiseAbs().colwise().sum().all() && sample.inquiry.reduction().picks()) {
        return std::nullopt;
    }
    Eigen::VectorXd residuals = Eigen::VectorXd::Zero(weights.rows());
    for (std::size_t i = 0; i < sample.equations.size(); ++i) {
        residuals[rowOf(i)] += sample.equations[i].residual / sample.equations[i].scale;
    }
    Eigen::MatrixXd normal = weights.transpose() * weights;
    normal.diagonal().array() += ridge;
    Eigen::ArrayXd solved = normal.llt().solve(weights.transpose() * residuals).array() + 1;
    // A mean is the same if all its rows count twice, or half, so the most usual weight is taken for 1.
    if (std::ranges::any_of(sample.equations, [](const Equation& each) { return each.mustKeepOf != 0; }) &&
        solved.allFinite()) {
        std::vector<double> sorted(solved.begin(), solved.end());
        std::ranges::sort(sorted);
        solved /= sorted[sorted.size() * 2 / 3];
    }

    std::vector<Run> runs;
    for (std::size_t index = 0; index < classes.size(); ++index) {
        const double times = std::round(solved[static_cast<Eigen::Index>(index)]);
        if (std::isnan(times) || times < 0 || times > mostRepeats) {
            return std::nullopt;
        }
        if (!runs.empty() && runs.back().end == index && runs.back().times == times) {
            ++runs.back().end;
        } else if (times != 1) {
            runs.push_back({.first = index, .end = index + 1, .times = static_cast<int>(times)});
        }
    }
    // Among equal values, one row that is lost and another that is repeated may stand for anything.
    const auto isLoss = [](const Run& run) { return run.times == 0; };
    const bool mixed = std::ranges::any_of(runs, isLoss) && !std::ranges::all_of(runs, isLoss);
    return mixed && sample.inquiry.statistics.constant() ? std::nullopt : classes.fitOf(runs);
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
