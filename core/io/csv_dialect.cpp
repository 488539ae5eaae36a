#include "core/io/csv_dialect.h"

#include "core/error.h"
#include "core/io/csv_number.h"
#include "core/io/csv_separator.h"
#include "core/text.h"
#include "core/time.h"

#include <algorithm>
#include <format>

namespace segscope::io {
namespace {

/// Tells the header of a sample from the titles above it and the data below.
class HeaderFinder {
public:
    HeaderFinder(const CsvSample& sample, const ColumnChoice& wanted)
        : sample_(sample),
          rows_(sample.rows),
          wanted_(wanted),
          firstData_(static_cast<std::size_t>(
              std::ranges::find_if(rows_, [&](const CsvRow& row) { return isData(row); }) - rows_.begin())) {}

    /// Of the rows above the data, the one that has the wanted names, or else the last that has the most.
    [[nodiscard]] std::optional<std::size_t> header() const {
        std::optional<std::size_t> header;
        std::size_t mostNames = 1;
        for (std::size_t index = 0; index < firstData_; ++index) {
            const CsvRow& row = rows_[index];
            if (row.cells.size() != sample_.width || kindOf(row.cells[0]) == CellKind::Number) {
                continue;
            }
            if ((sample_.numericColumns.empty() && sample_.timeColumns.empty()) || hasWantedName(row)) {
                return index;
            }
            if (header && !sample_.numericColumns.empty() && sample_.count(row, CellKind::Text) == 0 &&
                !isTitle(row)) {
                break; // a row of missing values: the table has begun
            }
            if (const std::size_t names = countNames(row); names >= mostNames) {
                mostNames = names;
                header = index;
            }
        }
        return header ? header : shortHeader();
    }

    /// With no header. Whatever is no title is a row with gaps or damage, for the reader to count or report.
    [[nodiscard]] std::size_t firstRow() const {
        std::size_t first = 0;
        while (first < firstData_ && firstData_ < rows_.size() && isTitle(rows_[first])) {
            ++first;
        }
        return first;
    }

    /// Whether the row's numbers count up from 0, as pandas names columns, or are consecutive years.
    [[nodiscard]] bool mayBeNumberedHeader(const CsvRow& row) const {
        // A table with row labels leaves its corner empty, whatever its columns are called.
        const auto unlabelled =
            std::ranges::count_if(rows_, [](const CsvRow& each) { return each.cells[0].empty(); });
        if (row.cells.size() == sample_.width && row.cells[0].empty() && unlabelled == 1 &&
            rows_.size() > 1 && std::ranges::all_of(row.cells, isWholeText) &&
            (sample_.numericColumns.empty() || sample_.numericColumns[0] != 0 || row.cells[1] == "0")) {
            return true;
        }
        if (!isData(row) || sample_.separator == ' ' || sample_.numericColumns.empty()) {
            return false;
        }
        // Among integers, a lone 0 is one of them.
        if (sample_.width == 1) {
            return row.cells[0] == "0" && rows_.size() > 1 &&
                   std::ranges::count_if(rows_,
                                         [](const CsvRow& each) { return isWholeText(each.cells[0]); }) == 1;
        }
        std::vector<std::string> cells;
        for (const std::size_t column : sample_.numericColumns) {
            if (!row.cells[column].empty()) {
                cells.push_back(row.cells[column]);
            }
        }
        const bool year = cells[0].size() == 4 && cells[0] >= "1800" && cells[0] < "2200";
        int next = year ? std::stoi(cells[0]) : 0;
        return std::ranges::all_of(cells,
                                   [&](const std::string& cell) { return cell == std::to_string(next++); });
    }

private:
    [[nodiscard]] bool isData(const CsvRow& row) const {
        if (sample_.numericColumns.empty() && row.cells.size() == sample_.width) {
            return std::ranges::any_of(sample_.timeColumns, [&](std::size_t column) {
                return parseTime(row.cells[column]).has_value();
            });
        }
        return row.cells.size() == sample_.width && sample_.count(row, CellKind::Text) == 0 &&
               sample_.count(row, CellKind::Number) >=
                   std::clamp<std::size_t>(sample_.numericColumns.size(), 1, 2);
    }

    [[nodiscard]] bool isTitle(const CsvRow& row) const {
        const bool restIsEmpty = std::ranges::all_of(std::span(row.cells).subspan(1), &std::string::empty);
        return kindOf(row.cells[0]) == CellKind::Text && (row.cells.size() != sample_.width || restIsEmpty);
    }

    [[nodiscard]] std::size_t countNames(const CsvRow& row) const {
        return static_cast<std::size_t>(std::ranges::count_if(
            sample_.numericColumns.empty() ? sample_.timeColumns : sample_.numericColumns,
            [&](std::size_t column) { return isName(row.cells[column]); }));
    }

    [[nodiscard]] bool hasWantedName(const CsvRow& row) const {
        return (sample_.width == 1 || !isTitle(row)) &&
               std::ranges::any_of(wanted_, [&](const std::optional<std::string>& name) {
                   return name && isName(*name) &&
                          std::ranges::any_of(row.cells,
                                              [&](const std::string& cell) { return sameName(cell, *name); });
               });
    }

    /// R leaves out the name of its row labels, and some programs end only the data rows with a separator.
    [[nodiscard]] std::optional<std::size_t> shortHeader() const {
        if (firstData_ == 0 || sample_.width < 3) {
            return std::nullopt;
        }
        const auto& cells = rows_[firstData_ - 1].cells;
        return cells.size() + 1 == sample_.width && std::ranges::all_of(cells, isName)
                   ? std::optional(firstData_ - 1)
                   : std::nullopt;
    }

    const CsvSample& sample_;
    const std::vector<CsvRow>& rows_;
    const ColumnChoice& wanted_;
    std::size_t firstData_;
};

/// `names` may be empty. The rows from `firstRow` on are data.
std::vector<ColumnInfo> columnsOf(const CsvSample& sample, std::vector<std::string> names,
                                  std::size_t firstRow) {
    const bool named = !names.empty();
    if (names.size() + 1 == sample.width && !sample.isEmpty(names.size(), firstRow)) {
        names.insert(names.begin(), "");
    }
    names.resize(sample.width);
    if (names[0].starts_with("# ")) { // as numpy.savetxt writes a header
        names[0].erase(0, 2);
    }
    std::vector<ColumnInfo> columns;
    columns.reserve(sample.width);
    for (std::size_t column = 0; column < sample.width; ++column) {
        ColumnKind kind = ColumnKind::Other;
        if (std::ranges::binary_search(sample.numericColumns, column)) {
            const bool rowLabels =
                named && column == 0 && names[0].empty() && sample.numericColumns.size() > 2;
            kind = rowLabels ? ColumnKind::Other : ColumnKind::Numeric;
        } else if (std::ranges::binary_search(sample.timeColumns, column)) {
            kind = ColumnKind::Time;
        } else if (std::ranges::binary_search(sample.mixedColumns, column)) {
            kind = ColumnKind::Mixed;
        } else if (!names[column].empty() && sample.isEmpty(column, firstRow)) {
            kind = ColumnKind::Empty;
        }
        columns.push_back({.name = std::move(names[column]), .kind = kind});
    }
    return columns;
}

/// The end of the text where there are fewer lines.
std::size_t startOfLine(std::string_view text, std::size_t line) {
    std::size_t offset = 0;
    for (std::size_t passed = 1; passed < line && offset < text.size(); ++passed) {
        offset = std::min(text.find_first_of("\r\n", offset), text.size() - 1);
        offset += text.substr(offset).starts_with("\r\n") ? 2U : 1U;
    }
    return offset;
}

void checkSample(const CsvSample& sample, std::string_view text) {
    if (sample.unendedRow) {
        refuseUnendedRow(text, *sample.unendedRow);
    }
    if (sample.rows.empty()) {
        throw InputError("its first rows are all blank");
    }
    if (sample.width > maxColumns) {
        throw InputError(std::format("its {} are past the limit of {}", counted(sample.width, "column"),
                                     grouped(maxColumns)));
    }
}

/// numpy.savetxt writes its header as the last comment above the rows.
std::vector<std::string> namesInComment(std::string_view above, std::size_t width) {
    std::string line(trimmed(above));
    line.erase(0, line.find_last_of("\r\n") + 1);
    if (!line.starts_with('#')) {
        return {};
    }
    std::ranges::replace(line, ',', ' ');
    const std::optional<CsvRow> row = rowAt(squeezeSpaces(line.substr(1)), 0, ' ');
    return row && row->cells.size() == width ? row->cells : std::vector<std::string>();
}

/// With empty lines in place of those above the header, so that lines keep their numbers.
std::string fromHeaderOn(std::string_view text, std::optional<std::size_t> headerLine) {
    const std::size_t line = std::max<std::size_t>(headerLine.value_or(1), 1);
    std::string_view rest = text.substr(startOfLine(text, line));
    if (line > 1 && rest.empty()) {
        throw InputError(std::format("--header {} is past its last line, or its first 5 MiB", line));
    }
    rest.remove_prefix(headerLine.value_or(noHeader) != noHeader && rest.starts_with("# ") ? 2 : 0);
    return std::string(line - 1, '\n').append(rest);
}

} // namespace

CsvDialect detectDialect(std::string_view text, const ReadOptions& options, Purpose purpose) {
    if (const std::size_t zero = text.substr(0, 1024).find('\0'); zero != std::string_view::npos) {
        throw InputError(
            std::format("byte {}: this is not UTF-8 text; if it is UTF-16, save it as UTF-8", zero));
    }
    const std::size_t markBytes = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
    text.remove_prefix(markBytes);
    const std::string plain = fromHeaderOn(text, options.headerLine);
    const std::string spaced = squeezeSpaces(plain, 2 * sampleRows);
    const CsvSample sample = bestSample(plain, spaced, options);
    const std::string_view sampled = sample.separator == ' ' ? spaced : plain;
    checkSample(sample, sampled);

    const HeaderFinder finder(sample, options.columns);
    const std::optional<std::size_t> header = options.headerLine ? 0 : finder.header();
    const bool named = header && options.headerLine != noHeader;
    const std::size_t first = named ? *header : finder.firstRow();
    const CsvRow& row = sample.rows[first];
    CsvDialect dialect{.separator = sample.separator,
                       .columns = {},
                       .titleLines = std::max<std::size_t>(options.headerLine.value_or(1), 1) - 1 + first,
                       .dataLine = lineAt(sampled, row.offset)};
    if (named) {
        dialect.dataLine += 1 + countLines(trimmed(sampled.substr(row.offset, row.end - row.offset)));
    } else if (!options.headerLine && purpose != Purpose::TypedArray && finder.mayBeNumberedHeader(row)) {
        if (purpose == Purpose::Array) {
            throw InputError(std::format(
                "line {}: these numbers may be column names, as pandas writes them, or data; save it with no "
                "header, or say that they are data with a type, as in FILE:float64",
                dialect.dataLine));
        }
        throw InputError(std::format("line {0}: these numbers may be column names or data; say which with "
                                     "--header {0} or --header none",
                                     dialect.dataLine));
    }
    const std::size_t start = startOfLine(text, dialect.dataLine);
    const bool commented = !named && !options.headerLine && sample.separator == ' ';
    const auto above =
        commented ? namesInComment(text.substr(0, start), sample.width) : std::vector<std::string>();
    dialect.columns = columnsOf(sample, named ? row.cells : above, named ? first + 1 : first);
    dialect.dataOffset = markBytes + start;
    dialect.fewRows = !named && above.empty() && sample.rows.size() <= 4;
    return dialect;
}

} // namespace segscope::io
