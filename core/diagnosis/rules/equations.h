#pragma once

#include "core/diagnosis/inquiry.h"
#include "core/diagnosis/rules/rule.h"

namespace segscope::diagnosis::rules {

/// Says that residual = Σ (times − 1) × coefficient over its terms, where `times` is how often a term's row
/// was added.
struct Equation {
    double residual = 0;
    double sigma = 0;   ///< of honest rounding
    double quantum = 0; ///< the step between the residuals that there can be, or 0
    double scale = 1;   ///< the root of its coefficients' squares
    /// Of a mean whose divisor follows its rows: how many terms it has. Losing them all would satisfy the
    /// equation, though not the bin.
    double mustKeepOf = 0;
};

struct Term {
    Member member;
    std::uint32_t equation = 0;
    double coefficient = 0;
};

/// What some bins tell of their rows. A sum, a mean or a product gives one equation. A minimum or a maximum
/// gives one for each row whose fate it shows: those that would have beaten it were lost, and the one that it
/// holds was not.
class Equations {
public:
    Equations(const Inquiry& asked, const Groups& grouped, bool keeps);

    static constexpr std::size_t mostAlikeRows = 512;

    /// About how many terms a bin brings.
    [[nodiscard]] std::size_t sizeOf(std::uint32_t bin) const {
        return inquiry.reduction().picks() ? std::min(groups.sizeOf(bin), mostAlikeRows) : groups.sizeOf(bin);
    }
    /// False where no choice of the bin's rows could give what it holds.
    bool add(std::uint32_t bin);
    void clear();

    /// What a rule leaves of each residual. `timesOf(term)` is given each term's index.
    [[nodiscard]] std::vector<double> residualsUnder(const auto& timesOf) const {
        std::vector<double> left(equations.size());
        std::ranges::transform(equations, left.begin(), &Equation::residual);
        for (std::size_t i = 0; i < terms.size();) {
            const std::uint32_t equation = terms[i].equation;
            double extra = 0;
            for (; i < terms.size() && terms[i].equation == equation; ++i) {
                const int more = timesOf(i) - 1;
                left[equation] -= more * terms[i].coefficient;
                extra += more;
            }
            if (const double count = equations[equation].mustKeepOf; count != 0) {
                left[equation] = count + extra == 0 ? std::numeric_limits<double>::infinity()
                                                    : left[equation] * count / (count + extra);
            }
        }
        return left;
    }

    const Inquiry& inquiry;
    const Groups& groups;
    bool keepsDivisor; ///< as `Selection::keepsDivisor`

    std::vector<Equation> equations;
    std::vector<Term> terms; ///< those of an equation lie together

private:
    bool addSum(std::uint32_t bin);
    bool addProduct(std::uint32_t bin);
    bool addExtreme(std::uint32_t bin);
    bool addLinear(std::uint32_t bin, Equation equation, const auto& coefficientOf);

    Arithmetic arithmetic_;
};

} // namespace segscope::diagnosis::rules
