#pragma once

#include "app/run/result.h"

/// A result in words, the same in the terminal, the window and figures.
namespace segscope {

/// The verdict in a sentence.
[[nodiscard]] std::string headline(const Result& result);

/// The evidence for the headline, or what to do about a missing GPU. It may be empty.
[[nodiscard]] std::string evidence(const Result& result);

/// The headline where one engine ran.
[[nodiscard]] std::string notCompared(bool onCpu);

[[nodiscard]] std::string describeWorst(const DifferingBin& worst);

/// What a bin holds: "rows per bin", "mean of price".
[[nodiscard]] std::string describeQuantity(const Result& result);

[[nodiscard]] std::string describeSource(const Result& result);
/// A sentence for each reason why rows of text could not be read, with their first lines; and for a row of
/// totals.
[[nodiscard]] std::vector<std::string> remarksOnRows(const Result& result);
[[nodiscard]] std::string describeGrid(const Binning& binning, std::array<bool, 2> times = {});

[[nodiscard]] std::string describeGrid(const Result& result);
/// The device and kernel, or the audited array; empty where there was neither.
[[nodiscard]] std::string describeSubject(const Result& result);
/// The findings' titles, in a line.
[[nodiscard]] std::string listCauses(const Diagnosis& diagnosis);
/// A line for each finding, with its fix.
[[nodiscard]] std::string explain(const Diagnosis& diagnosis);
/// "Cause: race (likely)".
[[nodiscard]] std::string titleOf(const Finding& finding);

[[nodiscard]] std::array<std::string, 2> axisLabels(const Result& result);

/// "93.4%". It is never 0% or 100% unless exactly so.
[[nodiscard]] std::string share(std::int64_t part, std::int64_t whole);

[[nodiscard]] std::string duration(double seconds);

struct LedgerLine {
    std::string_view label;
    std::int64_t rows = 0;
    double weight = 0;
    bool rare = false; ///< shown only where it has rows
};

/// Input first and unaccounted last; the lines after the first add up to it.
[[nodiscard]] std::array<LedgerLine, skipCount + 6> ledgerLines(const Ledger& ledger,
                                                                const WeightLedger& weights = {});

inline constexpr std::string_view gpuAdvice =
    "Choose another backend or device, or install a Vulkan or OpenGL 4.3 driver.";

} // namespace segscope
