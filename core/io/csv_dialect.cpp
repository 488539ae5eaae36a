#include "core/io/csv_dialect.h"

#include "core/error.h"
#include "core/io/csv_sample.h"
#include "core/text.h"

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
            if (sample_.numericColumns.empty() || hasWantedName(row)) {
                return index;
            }
            if (header && sample_.count(row, CellKind::Text) == 0 && !isTitle(row)) {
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
        if (!isData(row)) {
            return false;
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
        return row.cells.size() == sample_.width && sample_.count(row, CellKind::Text) == 0 &&
               sample_.count(row, CellKind::Number) >=
                   std::clamp<std::size_t>(sample_.numericColumns.size(), 1, 2);
    }

    [[nodiscard]] bool isTitle(const CsvRow& row) const {
        const bool restIsEmpty = std::ranges::all_of(std::span(row.cells).subspan(1), &std::string::empty);
        return kindOf(row.cells[0]) == CellKind::Text && (row.cells.size() != sample_.width || restIsEmpty);
    }

    [[nodiscard]] static bool isName(const std::string& cell) {
        const auto isLetter = [](unsigned char c) { return c >= 0x80 || std::isalpha(c) != 0; };
        return kindOf(cell) == CellKind::Text && std::ranges::any_of(cell, isLetter);
    }

    [[nodiscard]] std::size_t countNames(const CsvRow& row) const {
        return static_cast<std::size_t>(std::ranges::count_if(
            sample_.numericColumns, [&](std::size_t column) { return isName(row.cells[column]); }));
    }

    [[nodiscard]] bool hasWantedName(const CsvRow& row) const {
        return !isTitle(row) && std::ranges::any_of(wanted_, [&](const std::optional<std::string>& name) {
            return name && isName(*name) && std::ranges::any_of(row.cells, [&](const std::string& cell) {
                       return equalIgnoringCase(cell, *name);
                   });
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
        } else if (!names[column].empty() && sample.isEmpty(column, firstRow)) {
            kind = ColumnKind::Empty;
        }
        columns.push_back({.name = std::move(names[column]), .kind = kind});
    }
    return columns;
}

std::size_t startOfLine(std::string_view text, std::size_t line) {
    std::size_t offset = 0;
    for (std::size_t passed = 1; passed < line; ++passed) {
        offset = text.find_first_of("\r\n", offset);
        if (offset == std::string_view::npos) {
            throw InputError(std::format("--header {} is past its last line", line));
        }
        offset += text.substr(offset).starts_with("\r\n") ? 2U : 1U;
    }
    return offset;
}

CsvSample bestSample(std::string_view text, std::size_t start) {
    // On a tie the comma loses, since it also appears inside numbers.
    const std::array samples{CsvSample(text, start, '\t'), CsvSample(text, start, ';'),
                             CsvSample(text, start, '|'), CsvSample(text, start, ',')};
    const CsvSample& best = *std::ranges::max_element(samples, {}, &CsvSample::merit);
    if (best.unendedRow) {
        refuseUnendedRow(text, *best.unendedRow);
    }
    if (best.rows.empty()) {
        throw InputError("its first rows are all blank");
    }
    if (best.width == 1) {
        throw InputError("a heatmap needs two columns, and no comma, semicolon, tab or | separates any");
    }
    if (best.width > maxColumns) {
        throw InputError(std::format("its {} are past the limit of {}", counted(best.width, "column"),
                                     grouped(maxColumns)));
    }
    return best;
}

} // namespace

CsvDialect detectDialect(std::string_view text, const ReadOptions& options) {
    if (const std::size_t zero = text.substr(0, 1024).find('\0'); zero != std::string_view::npos) {
        throw InputError(
            std::format("byte {}: this is not UTF-8 text; if it is UTF-16, save it as UTF-8", zero));
    }
    constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
    const std::size_t linesAbove = std::max<std::size_t>(options.headerLine.value_or(1), 1) - 1;
    const CsvSample sample =
        bestSample(text, std::max(startOfLine(text, linesAbove + 1),
                                  text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0));

    const HeaderFinder finder(sample, options.columns);
    const std::optional<std::size_t> header = options.headerLine ? 0 : finder.header();
    if (header && options.headerLine != noHeader) {
        return {.separator = sample.separator,
                .columns = columnsOf(sample, sample.rows[*header].cells, *header + 1),
                .titleLines = linesAbove + *header,
                .dataOffset = sample.rows[*header].end};
    }
    const std::size_t first = finder.firstRow();
    if (!options.headerLine && finder.mayBeNumberedHeader(sample.rows[first])) {
        throw InputError(std::format("line {0}: these numbers may be column names or data; say which with "
                                     "--header {0} or --header none",
                                     lineAt(text, sample.rows[first].offset)));
    }
    return {.separator = sample.separator,
            .columns = columnsOf(sample, {}, first),
            .titleLines = first,
            .dataOffset = sample.rows[first].offset};
}

} // namespace segscope::io
