#pragma once

#include "core/diagnosis/groups.h"
#include "core/diagnosis/replay.h"

namespace segscope::diagnosis {

inline constexpr std::size_t minTellingBins = 3; ///< fewer bins could match a fault by chance
inline constexpr std::uint64_t warpLanes = 32;
inline constexpr std::uint64_t maxGroupThreads = 1024;
inline constexpr double maxRuns = 1100; ///< into one output, as in a benchmark of 1,000 with a warm-up
inline constexpr double exactIntegerLimit = precisions::float64.plateau();

/// The question put to each suspect: what might account for the bins that this model still gets wrong?
struct Inquiry {
    const Evidence& evidence;
    const RowStatistics& statistics;
    const Model& model;
    const Replay& replay; ///< the model's; at least one bin is wrong
    const Progress& progress;
    /// Replays the model with these faults too, and tells whether every bin then fits.
    std::function<bool(std::span<const Fault>)> tryTogether;

    /// Whether another suspect already explains all or nearly all the wrong bins, so only a tie matters.
    std::function<bool()> proved;
    /// The model's rows by bin, grouped on first use. Null where there are too many, or the model adds
    /// wrongly.
    std::function<const Groups*()> groups;

    // NOLINTNEXTLINE(modernize-use-nodiscard): a suspect with nothing else to try need not ask
    bool offer(const Fault& fault) const { return tryTogether({&fault, 1}); }

    /// A quick test of a fault that changes only values, or how they are reduced.
    [[nodiscard]] bool mendsAFewBins(const Fault& fault) const;
    // NOLINTNEXTLINE(modernize-use-nodiscard): as for `offer`
    bool offerScreened(const Fault& fault) const { return mendsAFewBins(fault) && offer(fault); }

    [[nodiscard]] const Reduction& reduction() const { return model.reductionOf(evidence.rows); }
    /// Whether the observed bin is as if no row had reached it.
    [[nodiscard]] bool isEmpty(std::size_t bin) const {
        return within(0, observed(bin), reduction().finish({}, bin));
    }
    [[nodiscard]] const Rows& rows() const { return evidence.rows; }
    [[nodiscard]] double observed(std::size_t bin) const { return evidence.observed[bin]; }
    [[nodiscard]] double expected(std::size_t bin) const { return replay.sums[bin]; }
    [[nodiscard]] double excess(std::size_t bin) const { return observed(bin) - expected(bin); }
    [[nodiscard]] bool isWrong(std::size_t bin) const { return !replay.fits(bin, observed(bin)); }
    /// Whether the model adds properly, so that its sums still tell what was added.
    [[nodiscard]] bool addsPlainly() const {
        return model.find<Addition>() == nullptr && model.find<Store>() == nullptr;
    }
    [[nodiscard]] bool sumsPlainly() const { return addsPlainly() && reduction().reduce == Reduce::Sum; }
    /// Whether rows that the model leaves out may have been added.
    [[nodiscard]] bool mayHaveGained() const {
        return replay.surplus > 0 || statistics.leastValue < 0 || replay.missing == 0 ||
               reduction().reduce != Reduce::Sum;
    }

    [[nodiscard]] std::uint32_t worstBin() const;
    /// "bin 17", or "bin [3, 4]".
    [[nodiscard]] std::string nameOf(std::uint32_t bin) const;
    /// "bin 17 holds 44 in place of 300".
    [[nodiscard]] std::string example(std::uint32_t bin) const;
};

/// The sizes that groups of threads have, the most usual first.
[[nodiscard]] std::vector<std::uint64_t> groupSizes();
[[nodiscard]] bool isUsualGroupSize(std::uint64_t size);

[[nodiscard]] double logChoose(double n, double k);

/// A plain loop in a narrow type.
[[nodiscard]] Addition addingIn(const Precision& precision);

// The suspects, each in the file of its name in faults/.
void suspectPrefix(const Inquiry& inquiry);
void suspectOverrun(const Inquiry& inquiry);
void suspectBadIds(const Inquiry& inquiry);
void suspectIndexOverflow(const Inquiry& inquiry);
void suspectUpperEdge(const Inquiry& inquiry);
void suspectEdgeRounding(const Inquiry& inquiry);
void suspectNan(const Inquiry& inquiry);
void suspectOverwrite(const Inquiry& inquiry);
void suspectSaturation(const Inquiry& inquiry);
void suspectRounding(const Inquiry& inquiry);
void suspectIntegerWrap(const Inquiry& inquiry);
void suspectNotCleared(const Inquiry& inquiry);
void suspectLayout(const Inquiry& inquiry);
void suspectRace(const Inquiry& inquiry);
void suspectNeverWritten(const Inquiry& inquiry);
void suspectScaled(const Inquiry& inquiry);
void suspectReduction(const Inquiry& inquiry);
void suspectIdRules(const Inquiry& inquiry);
void suspectMisread(const Inquiry& inquiry);
void suspectWrongType(const Inquiry& inquiry);
void suspectOffByOne(const Inquiry& inquiry);
void suspectCancellation(const Inquiry& inquiry);

/// The second stage, in rules/: finds rows that were skipped or repeated, and the simplest rule that
/// describes them.
void findRows(const Inquiry& inquiry);

/// Where the losses grow with the threads' chances to collide.
[[nodiscard]] std::optional<Finding> signsOfRace(const Inquiry& inquiry);
/// For a race that is known by other means.
[[nodiscard]] Finding raceThat(std::string explanation);

/// Whether a sample of a long input shows that `model` moves rows to bins that fit the output no better, so
/// that a full replay can be skipped.
[[nodiscard]] bool sampleRefutes(const Inquiry& inquiry, const Model& model);

/// Describes the wrong bins, which no suspect explains.
[[nodiscard]] Finding remainderOf(const Inquiry& inquiry);

} // namespace segscope::diagnosis
