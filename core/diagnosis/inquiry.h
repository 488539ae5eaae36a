#pragma once

#include "core/diagnosis/replay.h"

namespace segscope::diagnosis {

inline constexpr std::size_t minTellingBins = 3; ///< fewer bins could match a fault by chance
inline constexpr std::uint64_t warpLanes = 32;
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

    // NOLINTNEXTLINE(modernize-use-nodiscard): a suspect with nothing else to try need not ask
    bool offer(const Fault& fault) const { return tryTogether({&fault, 1}); }

    [[nodiscard]] const Rows& rows() const { return evidence.rows; }
    [[nodiscard]] double observed(std::size_t bin) const { return evidence.observed[bin]; }
    [[nodiscard]] double expected(std::size_t bin) const { return replay.sums[bin]; }
    [[nodiscard]] double excess(std::size_t bin) const { return observed(bin) - expected(bin); }
    [[nodiscard]] bool isWrong(std::size_t bin) const { return !replay.fits(bin, observed(bin)); }
    /// Whether the model adds properly, so that its sums still tell what was added.
    [[nodiscard]] bool addsPlainly() const {
        return model.find<Addition>() == nullptr && model.find<Store>() == nullptr;
    }
    /// Whether rows that the model leaves out may have been added.
    [[nodiscard]] bool mayHaveGained() const {
        return replay.surplus > 0 || statistics.leastValue < 0 || replay.missing == 0;
    }

    /// Whether each wrong bin holds its sum divided by its rows.
    [[nodiscard]] bool holdsMeans() const;
    [[nodiscard]] std::uint32_t worstBin() const;
    /// "bin 17", or "bin [3, 4]".
    [[nodiscard]] std::string nameOf(std::uint32_t bin) const;
    /// "bin 17 holds 44 in place of 300".
    [[nodiscard]] std::string example(std::uint32_t bin) const;
};

/// The sizes that groups of threads have, the most usual first.
[[nodiscard]] std::vector<std::uint64_t> groupSizes();
[[nodiscard]] bool isUsualGroupSize(std::uint64_t size);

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

/// Whether a sample of a long input shows that `model` moves rows to bins that fit the output no better, so
/// that a full replay can be skipped.
[[nodiscard]] bool sampleRefutes(const Inquiry& inquiry, const Model& model);

/// Describes the wrong bins, which no suspect explains.
[[nodiscard]] Finding remainderOf(const Inquiry& inquiry);

} // namespace segscope::diagnosis
