#include "core/io/csv_dialect.h"

#include "core/io/csv_header.h"
#include "core/io/csv_number.h"
#include "core/io/csv_quotes.h"
#include "core/io/csv_separator.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <format>
#include <set>

namespace segscope::io {
namespace {

/// Whether the column has more distinct texts than numbers below the header: names, a few of which happen to
/// be numbers. The sample's own count allows for titles, so it cannot tell this in a short file.
bool holdsNames(const CsvSample& sample, std::size_t column, std::size_t firstRow) {
    std::set<std::string_view> texts;
    std::size_t numbers = 0;
    for (const CsvRow& row : std::span(sample.rows).subspan(firstRow)) {
        if (row.cells.size() == sample.width && !row.comment()) {
            const std::string& cell = row.cells[column];
            const CellKind kind = kindOf(cell);
            numbers += kind == CellKind::Number ? 1U : 0U;
            if (kind == CellKind::Text && !isPlaceholder(cell)) {
                texts.insert(cell);
            }
        }
    }
    return texts.size() > numbers;
}

bool holdsCodes(const CsvSample& sample, std::size_t column, std::size_t firstRow) {
    return std::ranges::any_of(std::span(sample.rows).subspan(firstRow), [&](const CsvRow& row) {
        if (row.cells.size() != sample.width || row.comment()) {
            return false;
        }
        const std::string& cell = row.cells[column];
        const std::string_view digits = trimmed(cell);
        return (kindOf(cell) == CellKind::Text && !isPlaceholder(cell)) || isLongInteger(digits) ||
               (digits.size() > 1 && digits[0] == '0' && parseWhole<std::uint64_t>(digits));
    });
}

/// For a column that has neither numbers nor times. Dates whose year comes last are not taken for text, so
/// that an error can say what is wrong with them.
Content contentOf(const CsvSample& sample, std::size_t column, std::size_t firstRow) {
    std::size_t filled = 0;
    std::size_t truths = 0;
    std::size_t dates = 0;
    for (const CsvRow& row : std::span(sample.rows).subspan(firstRow)) {
        if (row.cells.size() == sample.width && !row.comment() && !isMissingCell(row.cells[column])) {
            ++filled;
            truths += isAnyOf(trimmed(row.cells[column]), {"true", "false"}) ? 1U : 0U;
            dates += isYearLastDate(row.cells[column]) ? 1U : 0U;
        }
    }
    if (dates == filled) {
        return Content::Numbers;
    }
    return truths == filled ? Content::Truths : Content::Text;
}

/// `names` may be empty. The rows from `firstRow` on are data.
std::vector<ColumnInfo> columnsOf(const CsvSample& sample, std::vector<std::string> names,
                                  std::size_t firstRow) {
    const bool named = !names.empty();
    names.resize(sample.width);
    if (names[0].starts_with("# ")) { // as numpy.savetxt writes a header
        names[0].erase(0, 2);
    }
    std::vector<ColumnInfo> columns;
    columns.reserve(sample.width);
    for (std::size_t column = 0; column < sample.width; ++column) {
        ColumnKind kind = ColumnKind::Other;
        const bool numeric = std::ranges::binary_search(sample.numericColumns, column);
        if (numeric && !holdsNames(sample, column, firstRow)) {
            const bool rowLabels =
                named && column == 0 && names[0].empty() && sample.numericColumns.size() > 2;
            kind = rowLabels ? ColumnKind::Other : ColumnKind::Numeric;
        } else if (std::ranges::binary_search(sample.timeColumns, column)) {
            kind = ColumnKind::Time;
        } else if (numeric || std::ranges::binary_search(sample.mixedColumns, column)) {
            kind = ColumnKind::Mixed;
        } else if (!names[column].empty() && sample.isEmpty(column, firstRow)) {
            kind = ColumnKind::Empty;
        }
        Content content = Content::Numbers;
        if (kind == ColumnKind::Other && !numeric) {
            content = contentOf(sample, column, firstRow);
        } else if (kind == ColumnKind::Numeric && holdsCodes(sample, column, firstRow)) {
            content = Content::Codes;
        }
        columns.push_back({.name = std::move(names[column]), .kind = kind, .content = content});
    }
    return columns;
}

/// The offset of a 1-based line, or the end of the text if there are fewer lines.
std::size_t startOfLine(std::string_view text, std::size_t line) {
    std::size_t offset = 0;
    for (std::size_t passed = 1; passed < line && offset < text.size(); ++passed) {
        offset = std::min(text.find_first_of("\r\n", offset), text.size() - 1);
        offset += text.substr(offset).starts_with("\r\n") ? 2U : 1U;
    }
    return offset;
}

void checkSample(const CsvSample& sample) {
    if (sample.unendedRow) {
        refuseUnendedRow(sample.text, *sample.unendedRow);
    }
    if (sample.rows.empty()) {
        throw InputError("its first rows are all blank");
    }
    checkColumnCount(sample.width);
}

/// numpy.savetxt writes its header as the last comment above the rows.
std::vector<std::string> namesInComment(std::string_view above, std::size_t width) {
    std::string line(trimmed(above));
    line.erase(0, line.find_last_of("\r\n") + 1);
    if (!line.starts_with('#')) {
        return {};
    }
    std::ranges::replace(line, ',', ' ');
    const std::optional<CsvRow> row =
        rowAt(squeezeSpaces(line.substr(1), /*quoted=*/true), 0, {.separator = ' '});
    return row && row->cells.size() == width ? row->cells : std::vector<std::string>();
}

/// The text with the lines above the header emptied, so that line numbers do not change.
std::string fromHeaderOn(std::string_view text, std::optional<std::size_t> headerLine) {
    const std::size_t line = std::max<std::size_t>(headerLine.value_or(1), 1);
    std::string_view rest = text.substr(startOfLine(text, line));
    if (line > 1 && rest.empty()) {
        throw InputError(
            std::format(PARAMETER("header {}") " is past its last line, or its first 5 MiB", line));
    }
    rest.remove_prefix(headerLine.value_or(noHeader) != noHeader && rest.starts_with("# ") ? 2 : 0);
    return std::string(line - 1, '\n').append(rest);
}

/// Checks the rows before `end` for stray quotes. The reader checks the rest.
void checkQuotesAbove(const CsvSample& sample, std::size_t end) {
    for (const CsvRow& row : std::span(sample.rows).first(end)) {
        if (const auto question =
                askOfStrayQuote(sample.textOf(row), sample.syntax.separator, sample.width)) {
            throw InputError(std::format("line {}{}", sample.lineOf(row), *question));
        }
    }
}

[[noreturn]] void askOfNumberedHeader(std::size_t line, Purpose purpose) {
    if (purpose == Purpose::Array) {
        throw InputError(std::format(
            "line {}: these numbers may be column names, as pandas writes them, or data; save it with no "
            "header, or say that they are data with a type, as in FILE:float64",
            line));
    }
    throw InputError(
        std::format("line {0}: these numbers may be column names or data; say which with " PARAMETER(
                        "header {0}") " or " PARAMETER("header none"),
                    line));
}

/// The decimal mark that the sample's numbers use, in any column, if they show exactly one.
std::optional<DecimalMark> markShownBy(const CsvSample& sample) {
    std::set<DecimalMark> shown;
    for (const CsvRow& row : sample.rows) {
        if (row.cells.size() != sample.width) {
            continue;
        }
        for (const std::size_t column : sample.numericColumns) {
            const std::string& cell = row.cells[column];
            const std::optional<DecimalMark> mark = onlyMarkThatReads(cell);
            if (mark && cell.find(static_cast<char>(*mark)) != std::string::npos) {
                shown.insert(*mark);
            }
        }
    }
    return shown.size() == 1 ? std::optional(*shown.begin()) : std::nullopt;
}

} // namespace

CsvDialect detectDialect(std::string_view text, const ReadOptions& options, Purpose purpose) {
    const std::size_t markBytes = byteOrderMarkSize(text);
    text.remove_prefix(markBytes);
    const std::string plain = fromHeaderOn(text, options.headerLine);
    const std::string spaced = squeezeSpaces(plain, options.quotes != Quotes::None, 2 * sampleRows);
    const CsvSample sample = bestSample(plain, spaced, options);
    checkSample(sample);

    HeaderFinder finder(sample, options.columns);
    const std::optional<std::size_t> header = options.headerLine ? 0 : finder.header();
    const bool named = header && options.headerLine != noHeader;
    const std::size_t first = named ? *header : finder.firstRow();
    const CsvRow& row = sample.rows[first];
    checkQuotesAbove(sample, options.quotes ? 0 : first + 1);
    CsvDialect dialect{.syntax = sample.syntax,
                       .columns = {},
                       .titleLines = std::max<std::size_t>(options.headerLine.value_or(1), 1) - 1 + first,
                       .dataLine = sample.lineOf(row),
                       .markShown = markShownBy(sample)};
    if (named) {
        dialect.dataLine += 1 + countLines(sample.textOf(row));
    } else if (!options.headerLine && finder.mayBeNumberedHeader(row, purpose)) {
        askOfNumberedHeader(dialect.dataLine, purpose);
    }
    if (const std::size_t bad = findNonUtf8(sample.text.substr(0, sample.rows.back().end));
        bad != std::string_view::npos) {
        dialect.warnings.push_back(
            {.line = lineAt(sample.text, bad), .cause = std::format(" {}", notUtf8Advice)});
    }
    const std::size_t start = startOfLine(text, dialect.dataLine);
    const bool commented = !named && !options.headerLine && sample.syntax.separator == ' ';
    const auto above =
        commented ? namesInComment(text.substr(0, start), sample.width) : std::vector<std::string>();
    dialect.columns = columnsOf(sample, named ? finder.namesIn(first) : above, named ? first + 1 : first);
    std::ranges::copy(finder.warnings(), std::back_inserter(dialect.warnings));
    dialect.dataOffset = markBytes + start;
    dialect.fewRows = !named && above.empty() && sample.rows.size() <= fewRows;
    return dialect;
}

} // namespace segscope::io
