#include "core/io/csv_separator.h"

#include "core/io/csv_number.h"
#include "core/support/error.h"

#include <algorithm>

namespace segscope::io {
namespace {

/// Spaces also occur inside titles and cells, so they are the separator only if that is clearly better.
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

/// Whether rows such as "1,5" or "$1,200.50" may each be one number with this mark. Every row must parse that
/// way, and either they are prices, or the header or some row has no comma.
bool mayBeOneColumn(const CsvSample& sample, DecimalMark mark) {
    const auto isNumber = [&](const CsvRow& row) {
        return !row.cells.back().empty() && parseCell(sample.textOf(row), mark).has_value();
    };
    const CsvRow& first = sample.rows.front();
    const bool named =
        first.cells.size() == 1 && first.cells[0].find(' ') == std::string::npos && isName(first.cells[0]);
    const auto rows = std::span(sample.rows).subspan(named ? 1 : 0);
    const auto lone = std::ranges::count(rows, 1U, [](const CsvRow& row) { return row.cells.size(); });
    return sample.syntax.separator == ',' && sample.width >= 2 && std::ranges::all_of(rows, isNumber) &&
           (named || lone > 0 || isPrice(sample.textOf(first)));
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
    const auto hasSpaceInDigits = [](const CsvRow& row) {
        const std::string& cell = row.cells[0];
        return cell.find(' ', cell.find_first_of("0123456789")) < cell.find_last_of("0123456789");
    };
    return std::ranges::any_of(rows, hasSpaceInDigits) && (rows.size() < lone.rows.size() || have(',')) &&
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
        throw InputError(
            "its spaces may separate columns, or the thousands of one; say which with " PARAMETER(
                "separator space") " or " PARAMETER("separator semicolon"));
    }
    if (CsvSample bySpaces = sampleBy(' '); spacesSeparate(bySpaces, best)) {
        return bySpaces;
    }
    if (best.rows.empty() || options.headerLine) {
        return best;
    }
    if (options.decimalMark && mayBeOneColumn(best, *options.decimalMark)) {
        return samples[1];
    }
    if (mayBeOneColumn(best, DecimalMark::Comma)) {
        throw InputError("its commas may separate two columns, or be the decimal marks of one; say which "
                         "with " PARAMETER("separator comma") " or " PARAMETER("decimal comma"));
    }
    if (mayBeOneColumn(best, DecimalMark::Point)) {
        throw InputError(
            "its commas may separate columns, or the thousands of one; say which with " PARAMETER(
                "separator comma") " or " PARAMETER("decimal point"));
    }
    return best;
}

} // namespace segscope::io
