#pragma once

#include "app/run/result.h"
#include "core/analysis/wording.h"

/// A run in words, the same in the terminal, the window and figures.
namespace segscope {

/// A `Spelling`: "--quotes none".
[[nodiscard]] std::string asFlag(std::string_view name, std::string_view value);

/// These add what the application knows of a GPU's failure, of a merge, and of a second data set.
[[nodiscard]] std::string headline(const RunResult& result);
[[nodiscard]] std::string evidence(const RunResult& result);

/// The first file's name without its folder, and how many follow. Empty unless the points are a file's.
[[nodiscard]] std::string nameOfFiles(const RunResult& result);
/// An expression, cut short where it would swamp a caption.
[[nodiscard]] std::string abridged(std::string_view expression);

/// What a bin holds: "rows per bin", "mean of price".
[[nodiscard]] std::string describeQuantity(const RunResult& result);

[[nodiscard]] std::string describeSource(const RunResult& result);
/// A sentence for each reason why rows were dropped or could not be read, with the first of them; and for a
/// row of totals.
[[nodiscard]] std::vector<std::string> remarksOnRows(const RunResult& result);
[[nodiscard]] std::string describeGrid(const Binning& binning, std::array<bool, 2> times = {});

[[nodiscard]] std::string describeGrid(const RunResult& result);
/// The device and kernel, or the audited array; empty where there was neither.
[[nodiscard]] std::string describeSubject(const RunResult& result);
/// The findings' titles, in a line.
[[nodiscard]] std::string listCauses(const Diagnosis& diagnosis);
/// A line for each finding, with its fix.
[[nodiscard]] std::string explain(const Diagnosis& diagnosis);
[[nodiscard]] std::array<std::string, 2> axisLabels(const RunResult& result);

[[nodiscard]] std::string duration(double seconds);

struct LedgerLine {
    std::string_view label;
    std::int64_t rows = 0;
    double weight = 0;
    bool rowsAreKnown = true; ///< an audited array of sums does not tell how many rows it took
    bool weighed = true;      ///< the weights of filtered rows are never worked out
    bool rare = false;        ///< the window shows it only where it has rows
};

/// Input first, then binned, and unaccounted last. The lines after the first add up to it.
[[nodiscard]] std::array<LedgerLine, skipCount + 8> ledgerLines(const Answer& answer = {},
                                                                const Ledger& ledger = {});
[[nodiscard]] inline auto ledgerLines(const Result& result, const Side& side) {
    return ledgerLines(side.answer, result.rowLedger(side));
}

inline constexpr std::string_view gpuAdvice =
    "Choose another backend or device, or install a Vulkan or OpenGL 4.3 driver.";

} // namespace segscope
