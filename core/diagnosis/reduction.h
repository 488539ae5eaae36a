#pragma once

#include "core/data/array.h"

#include <cmath>
#include <functional>

namespace segscope::diagnosis {

struct Running {
    double sum = 0;  ///< or the minimum, the maximum or the product
    double rows = 0; ///< that came before
};

/// What is made of the values that share a bin. A count is a sum of ones.
struct Reduction {
    Reduce reduce = Reduce::Sum;
    std::optional<Array> initial{}; ///< a value for each bin
    bool excludesInitial = false;
    double empty = 0; ///< what a bin with no rows and no initial value holds

    // Only a faulty kernel has these.
    std::optional<double> start{};                                  ///< in place of the identity
    std::function<double(std::size_t bin, double terms)> divisor{}; ///< of a mean

    [[nodiscard]] bool adds() const { return reduce <= Reduce::Mean; }
    [[nodiscard]] bool picks() const { return reduce == Reduce::Min || reduce == Reduce::Max; }
    [[nodiscard]] bool isPlainSum() const { return reduce == Reduce::Sum && !initial; }

    /// The bin's initial value, where it takes part beside so many rows.
    [[nodiscard]] std::optional<double> initialOf(std::size_t bin, double rows) const {
        return initial && (!excludesInitial || rows == 0)
                   ? std::optional(numberOf(initial->values[bin], initial->values.type))
                   : std::nullopt;
    }

    /// 1 unless it is a mean.
    [[nodiscard]] double divisorOf(std::size_t bin, double terms) const {
        if (reduce != Reduce::Mean) {
            return 1;
        }
        return divisor ? divisor(bin, terms) : terms;
    }

    /// Whether `value` would replace `best` in a minimum or a maximum. NaN replaces all.
    [[nodiscard]] bool beats(double value, double best) const {
        return !std::isnan(best) &&
               (std::isnan(value) || (reduce == Reduce::Min ? value < best : value > best));
    }

    /// Takes one more value, in plain float64.
    void fold(Running& cell, double value) const {
        if (adds()) {
            cell.sum += value;
        } else if (cell.rows == 0 || (picks() && beats(value, cell.sum))) {
            cell.sum = value;
        } else if (!picks()) {
            cell.sum *= value;
        }
        cell.rows += 1;
    }

    /// What the bin holds once its rows have been folded.
    [[nodiscard]] double finish(Running cell, std::size_t bin) const {
        if (const std::optional<double> before = initialOf(bin, cell.rows)) {
            fold(cell, *before);
        }
        if (cell.rows == 0) {
            return empty;
        }
        if (start) {
            fold(cell, *start);
        }
        return reduce == Reduce::Mean ? cell.sum / divisorOf(bin, cell.rows) : cell.sum;
    }
};

} // namespace segscope::diagnosis
