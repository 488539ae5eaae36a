#include "core/audit/sensitivity.h"

#include "core/diagnosis/scan.h"

#include <map>
#include <numbers>

namespace segscope {
namespace {

/// Where this many failures are expected, there is none half the time.
constexpr double evenOdds = std::numbers::ln2;

/// The positive f for which linear × f + quadratic × f² = room.
double rootOf(double linear, double quadratic, double room) {
    const double root = 2 * room / (linear + std::sqrt(linear * linear + 4 * quadratic * room));
    return std::isfinite(root) ? root : 1;
}

/// Less than one of the rows that reach a bin is none. `values` counts their values.
double inWholeRows(const diagnosis::Rows& rows, double values, double share) {
    const double count = rows.sharesIds() ? values / static_cast<double>(rows.width()) : values;
    return count == 0 ? 0 : std::floor(std::clamp(share, 0.0, 1.0) * count) / count;
}

/// The share at which the loss of one of so many values is as likely as not.
double shareFor(const diagnosis::Rows& rows, double telling) {
    return evenOdds / std::min(telling, static_cast<double>(rows.sharesIds() ? rows.dataRows() : rows.count));
}

/// A minimum or a maximum changes only once every row that is as good has been lost.
double sensitivityOfExtremes(const diagnosis::Rows& rows, const Values& expected,
                             const std::function<double(double)>& allowance, const Progress& progress) {
    constexpr int halvings = 50;
    std::vector<std::uint32_t> ties(expected.count);
    fill(ties, 0, rows, {}, progress, [&](std::uint32_t& count, double value, std::uint32_t bin) {
        const double best = numberOf(expected[bin], expected.type);
        count += diagnosis::within(allowance(best), best, value) ? 1U : 0U;
    });
    std::map<std::uint32_t, double> bins;
    for (const std::uint32_t count : ties) {
        if (count != 0) {
            bins[count] += 1;
        }
    }
    Interval share;
    for (int i = 0; i < halvings; ++i) {
        const double middle = std::midpoint(share.lo, share.hi);
        double failures = 0;
        for (const auto& [count, number] : bins) {
            failures += number * std::pow(middle, count);
        }
        (failures < evenOdds ? share.lo : share.hi) = middle;
    }
    return share.hi;
}

} // namespace

void SumSensitivity::add(const diagnosis::Terms& terms, const diagnosis::Expectation& expected) {
    constexpr double medianSigmas = 0.67;
    // How far the worst of the bins strays, taking it that few of them are as large as this one.
    const double strayingSigmas = medianSigmas + std::sqrt(std::log(rows_.extent.bins()) / 2);
    const double count = terms.count();
    values_ += count;
    // The rows that are left have much the same mean, so only their spread shows.
    const bool mean = rows_.reduction.reduce == Reduce::Mean;
    const double scale = mean ? count : 1;
    const double sum = mean ? 0 : std::abs(terms.sum());
    const double squares = terms.squares() - (mean && count > 1 ? terms.sum() * terms.sum() / count : 0);
    if (!(squares > 0) || !std::isfinite(squares)) {
        return;
    }
    const double sigma = expected.sigma * scale;
    const double limit = diagnosis::JointErrors::sigmaLimit(rows_.extent.bins());
    const double allowance =
        sigma > 0 ? std::min(expected.allowance * scale, limit * sigma) : expected.allowance * scale;
    // Zeros hide their loss. This is the number of values, were all the others equally large.
    const double telling = mean ? count : terms.magnitude() * terms.magnitude() / squares;
    const double typical = std::sqrt(squares / telling);
    telling_ += telling * std::exp(-std::pow(allowance / typical, 2));
    const double root = rootOf(strayingSigmas * std::sqrt(squares), sum, allowance);
    bySingleBin_ = std::min(bySingleBin_, std::max(root * root, 1 / telling));
    if (sigma > 0) {
        mass_ += sum;
        linear_ += squares / sigma / sigma;
        quadratic_ += std::pow(sum / sigma, 2);
    }
}

double SumSensitivity::share(const diagnosis::JointErrors* joint) const {
    double share = std::min(bySingleBin_, shareFor(rows_, telling_));
    if (joint != nullptr && linear_ > 0) {
        share = std::min({share, rootOf(linear_, quadratic_, joint->spareSquares()),
                          mass_ > 0 ? joint->spareBias() / mass_ : 1});
    }
    return inWholeRows(rows_, values_, share);
}

double sensitivityOf(const diagnosis::Rows& rows, const Values& expected,
                     const std::function<double(double)>& allowance, const Progress& progress) {
    if (rows.reduction.picks()) {
        return inWholeRows(rows, static_cast<double>(rows.count),
                           sensitivityOfExtremes(rows, expected, allowance, progress));
    }
    double values = rows.weighted ? static_cast<double>(rows.count) : 0;
    double telling = 0;
    double bySingleBin = 1;
    if (rows.weighted) {
        scan(rows, {}, progress, [&](std::span<const std::uint32_t> bins, std::span<const double> values) {
            for (std::size_t i = 0; i < bins.size(); ++i) {
                const double product =
                    bins[i] == diagnosis::nowhere ? 0 : numberOf(expected[bins[i]], expected.type);
                telling += std::abs(product / values[i] - product) > allowance(product) ? 1 : 0;
            }
        });
    }
    for (std::size_t bin = 0; !rows.weighted && bin < expected.count; ++bin) {
        const double count = numberOf(expected[bin], expected.type);
        values += count > 0 ? count : 0;
        if (count > 0 && allowance(count) < 1) {
            telling += count;
        } else if (count > 0) {
            bySingleBin = std::min(bySingleBin, allowance(count) / count);
        }
    }
    return inWholeRows(rows, values, std::min(bySingleBin, shareFor(rows, telling)));
}

} // namespace segscope
