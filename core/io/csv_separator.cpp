#include "core/io/csv_separator.h"

#include "core/error.h"
#include "core/io/csv_number.h"

#include <algorithm>

namespace segscope::io {
namespace {

/// Spaces also lie within titles and cells, so they separate only where that is plainly better.
bool spacesSeparate(const CsvSample& spaced, const CsvSample& best) {
    const auto allNumbers = [](const CsvSample& sample) {
        return sample.numericColumns.size() == sample.width;
    };
    if (spaced.axes() != best.axes() || spaced.axes() < 2) {
        // "Room 12" in a table with commas is no second number.
        return spaced.axes() > best.axes() && (best.width == 1 || best.axes() == 0 || allNumbers(spaced));
    }
    return allNumbers(spaced) &&
           (best.syntax.separator == ','
                ? !allNumbers(best) && best.width > spaced.width
                : spaced.fullRows > best.fullRows + std::min<std::size_t>(best.fullRows, 3));
}

/// Whether "1,5" may be one number: every row is like it or like "1", and some row or a name has no comma.
bool mayBeOneColumn(const CsvSample& sample) {
    const auto isNumber = [](const CsvRow& row) {
        return row.cells.size() <= 2 && !row.cells.back().empty() &&
               std::ranges::all_of(row.cells, isWholeText) &&
               (row.cells.size() == 1 || std::isdigit(static_cast<unsigned char>(row.cells[1][0])) != 0);
    };
    const CsvRow& first = sample.rows.front();
    const bool named =
        first.cells.size() == 1 && first.cells[0].find(' ') == std::string::npos && isName(first.cells[0]);
    const auto rows = std::span(sample.rows).subspan(named ? 1 : 0);
    const auto lone = std::ranges::count(rows, 1U, [](const CsvRow& row) { return row.cells.size(); });
    return sample.syntax.separator == ',' && sample.width == 2 && std::ranges::all_of(rows, isNumber) &&
           (named || lone > 0);
}

/// Whether "1 234,5" may be one number. Plain pairs such as "100 200", with no name above them, are two.
bool mayBeSpacedThousands(const CsvSample& lone) {
    if (lone.width != 1 || lone.rows.empty()) {
        return false;
    }
    const auto rows =
        std::span(lone.rows).subspan(isName(lone.rows[0].cells[0]) && !lone.rows[0].comment() ? 1 : 0);
    const auto have = [&](char c) {
        return std::ranges::any_of(
            rows, [c](const CsvRow& row) { return row.cells[0].find(c) != std::string::npos; });
    };
    return have(' ') && (rows.size() < lone.rows.size() || have(',')) &&
           std::ranges::all_of(rows,
                               [](const CsvRow& row) { return kindOf(row.cells[0]) != CellKind::Text; });
}

} // namespace

CsvSample bestSample(std::string_view text, std::string_view spaced, const ReadOptions& options) {
    const auto sampleBy = [&](char separator) {
        return CsvSample(separator == ' ' ? spaced : text,
                         {.separator = separator, .quoted = options.quotes != Quotes::None});
    };
    if (options.separator) {
        return sampleBy(*options.separator);
    }
    // On a tie the comma loses, since it also appears inside numbers.
    const std::array samples{sampleBy('\t'), sampleBy(';'), sampleBy('|'), sampleBy(',')};
    const CsvSample& best = *std::ranges::max_element(samples, {}, &CsvSample::merit);
    if (mayBeSpacedThousands(samples[1])) {
        throw InputError("its spaces may separate columns, or the thousands of one; say which with "
                         "--separator space or --separator semicolon");
    }
    if (CsvSample bySpaces = sampleBy(' '); spacesSeparate(bySpaces, best)) {
        return bySpaces;
    }
    if (best.rows.empty() || options.headerLine || !mayBeOneColumn(best)) {
        return best;
    }
    if (options.decimalMark != DecimalMark::Comma) {
        throw InputError("its commas may separate two columns, or be the decimal marks of one; say which "
                         "with --separator comma or --decimal comma");
    }
    return samples[1];
}

} // namespace segscope::io
