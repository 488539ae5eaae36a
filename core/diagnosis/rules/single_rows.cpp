#include "core/diagnosis/rules/single_rows.h"

#include <Eigen/Core>

#include <numbers>

namespace segscope::diagnosis::rules {
namespace {

constexpr double fitSigmas = 5;
constexpr int mostMatches = 16; ///< where more choices fit, none tells anything

constexpr double mostTrials = 3e8; ///< over all the bins, which is about a second

/// Rows that were each added once less, or each once more.
struct Choice {
    std::vector<Eigen::Index> places;
    int extra = -1;
    double bits = 0; ///< of evidence
    bool rivalled = false;
};

/// The equations of one bin, or those of a segment's columns, which share their rows. All are in units of
/// their sigmas.
class Bundle {
public:
    explicit Bundle(const Equations& system)
        : columns_(std::ssize(system.equations)),
          length_(std::ssize(system.terms) / columns_),
          rows_(columns_, length_),
          residual_(columns_),
          grain_(columns_),
          mustKeepOf_(system.equations.front().mustKeepOf) {
        for (Eigen::Index column = 0; column < columns_; ++column) {
            const Equation& equation = system.equations[static_cast<std::size_t>(column)];
            residual_[column] = equation.residual / equation.sigma;
            grain_[column] = equation.quantum / equation.sigma;
        }
        for (const Term& term : system.terms) {
            rows_(term.equation, term.member.place) =
                term.coefficient / system.equations[term.equation].sigma;
        }
    }

    std::optional<Choice> explain(double& trials) {
        constexpr Eigen::Index mostForPairs = 256;
        constexpr Eigen::Index mostForTriples = 48;
        std::vector<Eigen::Index> all(static_cast<std::size_t>(length_));
        std::iota(all.begin(), all.end(), 0);
        consider(all, -1, 0);
        for (std::size_t count = 1;
             !best_ && count <= 3 && length_ <= std::array{length_, mostForPairs, mostForTriples}[count - 1];
             ++count) {
            const double ways = std::exp(
                logChoose(static_cast<double>(length_), static_cast<double>(std::min(count, all.size()))));
            trials += ways;
            std::vector<Eigen::Index> places(count);
            tryAll(places, 0, 0, 0, std::log2(2 * ways));
        }
        if (!best_ && columns_ > 1) {
            trials += static_cast<double>(rows_.size() * std::min(columns_, length_));
            pursue(-1);
            pursue(1);
        }
        return matches_ <= mostMatches ? best_ : std::nullopt;
    }

private:
    // NOLINTNEXTLINE(misc-no-recursion): at most three deep
    void tryAll(std::vector<Eigen::Index>& places, std::size_t depth, Eigen::Index from, double sum,
                double cost) {
        for (Eigen::Index place = from; place < length_ && matches_ <= mostMatches; ++place) {
            places[depth] = place;
            const double total = sum + rows_(0, place);
            if (depth + 1 < places.size()) {
                tryAll(places, depth + 1, place + 1, total, cost);
            } else if (std::abs(std::abs(total) - std::abs(residual_[0])) <= fitSigmas) {
                consider(places, -1, cost);
                consider(places, 1, cost);
            }
        }
    }

    /// With many columns, the row that goes best with the residual is usually one of the right ones.
    void pursue(int extra) {
        const Eigen::VectorXd norms = rows_.colwise().squaredNorm();
        Eigen::VectorXd left = residual_ * extra;
        Eigen::VectorXd steps = Eigen::VectorXd::Ones(length_); // 1 takes a row, and -1 gives it back
        for (Eigen::Index round = 0; round < 2 * columns_; ++round) {
            Eigen::Index place = 0;
            if ((2 * steps.cwiseProduct(rows_.transpose() * left) - norms).maxCoeff(&place) <= 0) {
                break;
            }
            left -= steps[place] * rows_.col(place);
            steps[place] = -steps[place];
        }
        std::vector<Eigen::Index> places;
        for (Eigen::Index place = 0; place < length_; ++place) {
            if (steps[place] < 0) {
                places.push_back(place);
            }
        }
        consider(places, extra,
                 2 + logChoose(static_cast<double>(length_), static_cast<double>(places.size())) /
                         std::numbers::ln2);
    }

    /// `cost` is the bits that it takes to pick these among all that were tried.
    void consider(const std::vector<Eigen::Index>& places, int extra, double cost) {
        constexpr double finestSigmas = 0.02; // an error may be 0 by luck
        constexpr double spreadRoots = 2.5;   // √(2π): a normal density's peak
        constexpr double rivalRatio = 30;
        Eigen::ArrayXd left = residual_;
        for (const Eigen::Index place : places) {
            left -= extra * rows_.col(place).array();
        }
        const double squares = left.square().sum();
        if (places.empty() || (extra < 0 && static_cast<double>(places.size()) == mustKeepOf_) ||
            left.abs().maxCoeff() > 2 * fitSigmas ||
            squares > fitSigmas * fitSigmas + 2 * static_cast<double>(columns_ - 1)) {
            return;
        }
        ++matches_;
        // The chance that so many rows come this near by luck.
        const Eigen::ArrayXd spread =
            spreadRoots * (rows_.rowwise().squaredNorm().array() * static_cast<double>(places.size()) /
                           static_cast<double>(length_))
                              .sqrt();
        const Eigen::ArrayXd window = (2 * left.abs().max(finestSigmas)).max(grain_);
        const bool equal = (rows_.colwise() - rows_.col(0)).isZero() && std::ssize(places) != length_;
        Choice choice{.places = places,
                      .extra = extra,
                      .bits =
                          (equal ? 0 : (spread / window).max(1.0).log().sum() / std::numbers::ln2) - cost};
        const double error = std::max(squares, finestSigmas * finestSigmas);
        if (!best_ || error < error_) {
            choice.rivalled = best_ && error_ < rivalRatio * rivalRatio * error;
            best_ = std::move(choice);
            error_ = error;
        } else {
            best_->rivalled = best_->rivalled || error < rivalRatio * rivalRatio * error_;
        }
    }

    Eigen::Index columns_;
    Eigen::Index length_;
    Eigen::MatrixXd rows_; ///< a column of the matrix for each row of the data
    Eigen::VectorXd residual_;
    Eigen::ArrayXd grain_;
    double mustKeepOf_;
    std::optional<Choice> best_;
    double error_ = 0;
    int matches_ = 0;
};

/// `width` bins make a bundle.
std::optional<SingleRows> findIn(Equations& system, std::uint32_t width) {
    const Inquiry& inquiry = system.inquiry;
    const Groups& groups = system.groups;
    SingleRows found;
    double trials = 0;
    std::uint32_t next = 0;
    for (const std::uint32_t wrong : inquiry.replay.wrong) {
        if (wrong < next) {
            continue;
        }
        const std::uint32_t first = wrong / width * width;
        next = first + width;
        system.clear();
        for (std::uint32_t bin = first; bin < next; ++bin) {
            if (groups.sizeOf(bin) != groups.sizeOf(wrong) || !system.add(bin)) {
                return std::nullopt;
            }
        }
        const std::optional<Choice> choice =
            system.terms.empty() || trials > mostTrials ? std::nullopt : Bundle(system).explain(trials);
        if (!choice) {
            return std::nullopt;
        }
        for (std::uint32_t bin = first; bin < next; ++bin) {
            for (const Eigen::Index place : choice->places) {
                found.times.emplace_back(groups.positionsIn(bin)[static_cast<std::size_t>(place)],
                                         1 + choice->extra);
            }
        }
        found.evidence += choice->bits / (inquiry.statistics.constant() ? width : 1);
        // One bin that matches by luck is enough to put wrong rows on the list.
        found.rivalled = found.rivalled || choice->rivalled ||
                         (choice->bits < 2 && choice->places.size() != groups.sizeOf(wrong));
    }
    std::ranges::sort(found.times);
    return found;
}

} // namespace

std::optional<SingleRows> findSingleRows(Equations system) {
    const Inquiry& inquiry = system.inquiry;
    if (inquiry.reduction().picks()) {
        return std::nullopt;
    }
    if (auto whole = inquiry.rows().sharesIds() ? findIn(system, inquiry.rows().extent.ny()) : std::nullopt) {
        return whole;
    }
    return findIn(system, 1);
}

} // namespace segscope::diagnosis::rules
