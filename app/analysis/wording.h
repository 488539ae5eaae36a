#pragma once

#include "app/analysis/result.h"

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
[[nodiscard]] std::string describeGrid(const Binning& binning);

/// The device and kernel; empty where the GPU did not run.
[[nodiscard]] std::string describeGpu(const Result& result);

[[nodiscard]] std::array<std::string, 2> axisLabels(const Result& result);

/// "93.4%". It is never 0% or 100% unless exactly so.
[[nodiscard]] std::string share(std::int64_t part, std::int64_t whole);

/// With every digit that tells it from its neighbours, and commas in the whole part.
[[nodiscard]] std::string formatWeight(double weight);

[[nodiscard]] std::string duration(double seconds);

struct LedgerLine {
    std::string_view label;
    std::int64_t rows = 0;
    double weight = 0;
};

/// Input first and unaccounted last; the lines after the first add up to it.
[[nodiscard]] std::array<LedgerLine, skipCount + 3> ledgerLines(const Ledger& ledger,
                                                                const WeightLedger& weights = {});

inline constexpr std::string_view gpuAdvice =
    "Choose another backend or device, or install a Vulkan or OpenGL 4.3 driver.";

} // namespace segscope
