#pragma once

#include "core/analysis/problem.h"
#include "core/audit/judge.h"
#include "core/histogram/moments.h"

namespace segscope {

enum class Verdict : std::uint8_t { Match, Mismatch, Unchecked };
enum class Role : bool { Reference, Observed };

/// One engine's answer, or another program's.
struct Side {
    Answer answer;
    std::optional<Moments> fit{};
    double seconds = 0; ///< 0 where it is not known
};

/// What is known of an output that segscope's own engines did not make.
struct Foreign {
    std::string type;
    Dimensions shape;
    std::optional<Tolerated> tolerated;
    OutputOrder order{};
    std::optional<double> sensitivity{}; ///< of a pass, as `Report::sensitivity`
    std::vector<std::string> notes{};    ///< sentences on what a pass rests on
};

/// The reference for a problem, what the subject made of it, and why they differ. A side that did not run is
/// absent.
struct Result {
    std::optional<Problem> problem{}; ///< none where it was merged from parts
    std::optional<Binning> binning{}; ///< of a histogram
    std::string_view operatorName{};  ///< of an operator

    std::optional<Side> reference{};
    std::optional<Side> observed{};
    bool onGpu = false;    ///< the subject ran there, and is no saved output
    std::string failure{}; ///< why the subject has no side
    std::optional<Foreign> foreign{};

    std::optional<Difference> difference{};
    Diagnosis diagnosis{}; ///< of a mismatch

    [[nodiscard]] Verdict verdict() const {
        if (!difference) {
            return Verdict::Unchecked;
        }
        return difference->any() ? Verdict::Mismatch : Verdict::Match;
    }

    /// The reference, or the observed side where that ran alone.
    [[nodiscard]] const Side& primary() const {
        const std::optional<Side>& side = reference ? reference : observed;
        return side ? *side : throw std::logic_error("a result has no side");
    }

    /// A side's values or counts. The sums of an audited scatter lie as the output did.
    [[nodiscard]] Array arrayOf(const Side& side) const {
        return foreign && !binning ? foreign->order.fromOwn(side.answer.shown()) : side.answer.shown();
    }

    /// Null unless the problem is a scatter whose rows can be replayed.
    [[nodiscard]] const ops::SegmentArrays* arrays() const {
        return operation() != nullptr && operation()->arrays ? &*operation()->arrays : nullptr;
    }
    /// The ledger of such a scatter counts values. This is how many of them make a row, or 1 where they are
    /// not treated as one.
    [[nodiscard]] std::int64_t valuesPerRow() const;
    /// A side's ledger as people count: in rows, where `valuesPerRow` allows.
    [[nodiscard]] Ledger rowLedger(const Side& side) const;
    /// "row" or "value", for that ledger.
    [[nodiscard]] std::string_view ledgerUnit() const {
        return arrays() != nullptr && !isOperator() && arrays()->width != valuesPerRow() ? "value" : "row";
    }

    /// Empty where the bins are segments.
    [[nodiscard]] std::vector<Axis> axes() const {
        return binning ? binning->spanAxes() : std::vector<Axis>();
    }
    [[nodiscard]] bool isOperator() const { return !operatorName.empty(); }
    /// Null for a histogram, and for a result that was merged.
    [[nodiscard]] const ops::Operation* operation() const {
        return problem ? std::get_if<ops::Operation>(&*problem) : nullptr;
    }

    [[nodiscard]] const char* nameOf(Role role) const {
        if (role == Role::Reference) {
            return problem ? "CPU" : "Merged";
        }
        return onGpu ? "GPU" : "Observed";
    }

    /// Calls `use(role, side)` for those that ran.
    void forEachSide(const auto& use) const {
        if (reference) {
            use(Role::Reference, *reference);
        }
        if (observed) {
            use(Role::Observed, *observed);
        }
    }
};

} // namespace segscope
