#pragma once

#include "app/run/result.h"
#include "core/diagnosis/trace.h"

/// A closer look at single bins.
namespace segscope {

/// "Bin [3, 4]   x 0.5 to 0.75   y 1 to 2   CPU 12   GPU 9   difference −3".
[[nodiscard]] std::string describeBin(const RunResult& result, std::size_t bin);

/// Up to `most` of the bins that differ, the worst first.
[[nodiscard]] std::vector<std::size_t> worstBins(const RunResult& result, std::size_t most);

struct NumberedRow {
    std::uint64_t position = 0;
    diagnosis::Row row;
};

/// The first `most` input rows that belong in a bin.
[[nodiscard]] std::vector<NumberedRow> rowsInBin(const RunResult& result, std::size_t bin, std::size_t most,
                                                 const Progress& progress = ignoreProgress);

/// Why a result cannot tell which rows went wrong, or nothing where it can.
[[nodiscard]] std::string whyNoWrongedRows(const RunResult& result);

struct RowTable {
    std::vector<std::string> headings;
    std::vector<std::vector<std::string>> lines;
};

/// The first of those rows, for people. It has none of the user's text.
[[nodiscard]] RowTable wrongedRowTable(const RunResult& result, std::size_t most,
                                       const Progress& progress = ignoreProgress);

/// Those rows in order, for as long as `use` returns true.
void forEachWrongedRow(const RunResult& result, const Progress& progress,
                       const std::function<bool(const diagnosis::WrongedRow&)>& use);

} // namespace segscope
