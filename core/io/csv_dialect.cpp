#include "core/io/csv_dialect.h"

#include "core/error.h"
#include "core/io/csv_number.h"
#include "core/io/csv_row.h"
#include "core/text.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>

namespace segscope::io {
namespace {

constexpr std::size_t sampleRows = 200;

enum class Cell : std::uint8_t { Missing, Number, Text };

Cell kindOf(std::string_view cell) {
    auto value = parseCell(cell, DecimalMark::Point);
    value = value ? value : parseCell(cell, DecimalMark::Comma);
    if (!value) {
        return Cell::Text;
    }
    return std::isnan(*value) ? Cell::Missing : Cell::Number;
}

/// The file's first rows that are not blank, as one separator splits them.
class Sample {
public:
    Sample(std::string_view text, std::size_t start, char separator) : separator_(separator) {
        // The second bound keeps a long run of blank rows from being slow.
        for (std::size_t read = 0;
             rows_.size() < sampleRows && read < 10 * sampleRows && start < 4 * maxCsvRowBytes; ++read) {
            auto row = rowAt(text, start, separator);
            if (!row) {
                if (text.find_first_not_of("\r\n", start) != std::string_view::npos) {
                    unendedRow_ = start;
                }
                break;
            }
            start = row->end;
            if (!row->blank()) {
                rows_.push_back(std::move(*row));
            }
        }
        findWidth();
        findNumericColumns();
    }

    [[nodiscard]] bool empty() const { return rows_.empty(); }

    /// Larger for the separator that the file really uses: it splits the most rows alike, and where the
    /// comma ties as a decimal mark, it leaves the most numbers whole.
    [[nodiscard]] auto merit() const { return std::tuple(numericColumns_.size() >= 2, fullRows_, numbers_); }

    /// Where the sample met a row that has no end.
    [[nodiscard]] std::optional<std::size_t> unendedRow() const { return unendedRow_; }

    [[nodiscard]] std::size_t width() const { return width_; }

    [[nodiscard]] CsvDialect dialect() const {
        CsvDialect dialect{.separator = separator_, .columns = std::vector<ColumnInfo>(width_)};
        for (const std::size_t column : numericColumns_) {
            dialect.columns[column].numeric = true;
        }
        const auto firstData = static_cast<std::size_t>(
            std::ranges::find_if(rows_, [&](const CsvRow& row) { return isData(row); }) - rows_.begin());
        if (const auto header = findHeader(firstData)) {
            for (std::size_t column = 0; column < width_; ++column) {
                dialect.columns[column].name = rows_[*header].cells[column];
            }
            dialect.titleLines = *header;
            dialect.dataOffset = rows_[*header].end;
        } else {
            // Anything else above is a row with gaps or damage, which is the reader's to count or report.
            std::size_t first = 0;
            while (first < firstData && firstData < rows_.size() && isTitle(rows_[first])) {
                ++first;
            }
            dialect.titleLines = first;
            dialect.dataOffset = rows_[first].offset;
        }
        return dialect;
    }

private:
    /// The commonest number of cells. Titles seldom hold a separator, so single cells do not vote.
    void findWidth() {
        std::map<std::size_t, std::size_t> votes;
        for (const CsvRow& row : rows_) {
            const std::size_t cells = row.cells.size();
            if (cells > 1 && ++votes[cells] > fullRows_) {
                fullRows_ = votes[cells];
                width_ = cells;
            }
        }
    }

    /// A column is numeric where its numbers are not outnumbered by text below the first of them.
    void findNumericColumns() {
        for (std::size_t column = 0; column < width_; ++column) {
            std::size_t numbers = 0;
            std::size_t texts = 0;
            for (const CsvRow& row : rows_) {
                const Cell kind = row.cells.size() == width_ ? kindOf(row.cells[column]) : Cell::Missing;
                numbers += kind == Cell::Number ? 1 : 0;
                texts += kind == Cell::Text ? 1 : 0;
            }
            constexpr std::size_t titleAndHeader = 3;
            if (numbers > 0 && numbers + titleAndHeader >= texts) {
                numericColumns_.push_back(column);
                numbers_ += numbers;
            }
        }
    }

    [[nodiscard]] std::size_t numericCells(const CsvRow& row, Cell kind) const {
        return static_cast<std::size_t>(std::ranges::count_if(
            numericColumns_, [&](std::size_t column) { return kindOf(row.cells[column]) == kind; }));
    }

    [[nodiscard]] bool isData(const CsvRow& row) const {
        return row.cells.size() == width_ && numericCells(row, Cell::Text) == 0 &&
               numericCells(row, Cell::Number) >= std::min<std::size_t>(2, numericColumns_.size()) &&
               !numericColumns_.empty();
    }

    [[nodiscard]] bool isTitle(const CsvRow& row) const {
        const bool restIsEmpty = std::ranges::all_of(std::span(row.cells).subspan(1), &std::string::empty);
        return kindOf(row.cells[0]) == Cell::Text && (row.cells.size() != width_ || restIsEmpty);
    }

    /// pandas names unnamed columns 0, 1, ... Above a row that has decimals, those are no data.
    [[nodiscard]] bool isNumberedHeader(std::size_t index) const {
        const auto& cells = rows_[index].cells;
        const std::size_t first = cells[0].empty() ? 1 : 0;
        for (std::size_t column = first; column < width_; ++column) {
            const auto hasDecimals = [&](const CsvRow& row) {
                return row.cells.size() != width_ || row.cells[column].empty() ||
                       row.cells[column].find_first_of(".,") != std::string::npos;
            };
            if (cells[column] != std::to_string(column - first) || index + 1 == rows_.size() ||
                !std::ranges::all_of(std::span(rows_).subspan(index + 1), hasDecimals)) {
                return false;
            }
        }
        return true;
    }

    /// Of the full rows above the data that start with no number, the last that names the most numeric
    /// columns.
    [[nodiscard]] std::optional<std::size_t> findHeader(std::size_t firstData) const {
        std::optional<std::size_t> header;
        std::size_t mostNames = 1;
        for (std::size_t index = 0; index < firstData; ++index) {
            if (rows_[index].cells.size() != width_ || kindOf(rows_[index].cells[0]) == Cell::Number) {
                continue;
            }
            if (numericColumns_.empty()) {
                return index;
            }
            if (const std::size_t names = numericCells(rows_[index], Cell::Text); names >= mostNames) {
                mostNames = names;
                header = index;
            }
        }
        return firstData < rows_.size() && isNumberedHeader(firstData) ? firstData : header;
    }

    char separator_;
    std::vector<CsvRow> rows_;
    std::optional<std::size_t> unendedRow_;
    std::size_t width_ = 1;
    std::size_t fullRows_ = 0;
    std::vector<std::size_t> numericColumns_;
    std::size_t numbers_ = 0;
};

} // namespace

CsvDialect detectDialect(std::string_view text) {
    if (const std::size_t zero = text.substr(0, 1024).find('\0'); zero != std::string_view::npos) {
        throw InputError(
            std::format("byte {}: this is not UTF-8 text; if it is UTF-16, save it as UTF-8", zero));
    }
    constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
    const std::size_t start = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;

    // On a tie the comma loses, since it also appears inside numbers.
    const std::array samples{Sample(text, start, '\t'), Sample(text, start, ';'), Sample(text, start, '|'),
                             Sample(text, start, ',')};
    const Sample& best = *std::ranges::max_element(samples, {}, &Sample::merit);
    if (const auto offset = best.unendedRow()) {
        refuseUnendedRow(text, *offset);
    }
    if (best.empty()) {
        throw InputError("its first rows are all blank");
    }
    if (best.width() == 1) {
        throw InputError("a heatmap needs two columns, and no comma, semicolon, tab or | separates any");
    }
    if (best.width() > maxColumns) {
        throw InputError(std::format("its {} are past the limit of {}", counted(best.width(), "column"),
                                     grouped(maxColumns)));
    }
    return best.dialect();
}

} // namespace segscope::io
