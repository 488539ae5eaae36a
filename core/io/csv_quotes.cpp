#include "core/io/csv_quotes.h"

#include "core/io/csv_sample.h"
#include "core/io/time.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <format>
#include <utility>

namespace segscope::io {
namespace {

/// Whether text follows the quote that closes a cell of several lines, which no writer of CSV would do.
bool closesBadly(std::string_view row, char separator) {
    for (std::size_t start = 0; start < row.size();) {
        std::size_t close = start;
        if (row[start] == '"') {
            // A doubled quote stands for one.
            for (close = row.find('"', start + 1); close < row.size() - 1 && row[close + 1] == '"';) {
                close = row.find('"', close + 2);
            }
            close = std::min(close, row.size() - 1);
        }
        const std::size_t end = std::min(row.find(separator, close), row.size());
        if (countLines(row.substr(start, close - start)) != 0 &&
            trimmed(row.substr(close, end - close)) != "\"") {
            return true;
        }
        start = end + 1;
    }
    return false;
}

/// Whether the line would be a data row if its quotes were plain text.
bool isRowByItself(std::string_view line, char separator, std::size_t width) {
    if (std::cmp_not_equal(std::ranges::count(line, separator) + 1, width)) {
        return false;
    }
    for (std::size_t start = 0; start < line.size();) {
        std::string cell(line.substr(start, line.find(separator, start) - start));
        start += cell.size() + 1;
        std::erase(cell, '"');
        if (kindOf(cell) == CellKind::Number || parseTime(trimmed(cell))) {
            return true;
        }
    }
    return false;
}

} // namespace

std::optional<std::string> askOfStrayQuote(std::string_view row, char separator, std::size_t width) {
    const std::size_t lines = 1 + countLines(row);
    if (lines == 1) {
        return std::nullopt;
    }
    std::size_t rowsWithin = 0;
    for (std::size_t start = 0; start < row.size();) {
        const std::string_view line = row.substr(start, row.find_first_of("\r\n", start) - start);
        rowsWithin += isRowByItself(line, separator, width) ? 1U : 0U;
        start += line.size() + 1;
    }
    // A real multi-line cell usually has one such line: the one with the row's other cells.
    if (rowsWithin < 2 && !closesBadly(row, separator)) {
        return std::nullopt;
    }
    return std::format(
        ": a quote makes one row of {} lines, which may be rows of their own; say which with " PARAMETER(
            "quotes double") " or " PARAMETER("quotes none"),
        grouped(lines));
}

} // namespace segscope::io
