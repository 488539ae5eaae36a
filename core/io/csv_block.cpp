#include "core/io/csv_block.h"

#include "core/io/arrow_support.h"
#include "core/io/csv_number.h"
#include "core/io/csv_plain.h"
#include "core/io/csv_quotes.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <arrow/csv/options.h>
#include <arrow/csv/parser.h>

#include <cmath>
#include <format>
#include <map>

namespace segscope::io {
namespace {

bool isTotalLabel(std::string_view cell) {
    std::string label(trimmed(cell));
    std::erase_if(label, [](char c) { return c == '"' || c == ':'; });
    return isAnyOf(label, {"total", "totals", "grand total", "sum"});
}

/// Arrow splits the rows into cells. This reads the numbers, and accounts for every line.
class BlockReader {
public:
    BlockReader(std::string_view text, const CsvJob& job) : job_(job), dialect_(job.dialect) {
        if (dialect_.syntax.separator == ' ') {
            squeezed_ = squeezeSpaces(text, dialect_.syntax.quoted);
        }
        text_ = dialect_.syntax.separator == ' ' ? squeezed_ : text;
    }

    [[nodiscard]] CsvBlock read() && {
        if (auto columns = readPlainNumbers(text_, job_)) {
            block_.columns = std::move(*columns);
            block_.lines = block_.rows = block_.columns.front().size();
        } else {
            readCells();
        }
        const std::string_view filled = trimmed(text_);
        const std::string_view last = filled.substr(filled.find_last_of("\r\n") + 1);
        if (dialect_.columns[0].kind >= ColumnKind::Mixed &&
            isTotalLabel(last.substr(0, last.find(dialect_.syntax.separator)))) {
            block_.endsWithTotals =
                countLines(text_.substr(0, static_cast<std::size_t>(last.data() - text_.data())));
        }
        return std::move(block_);
    }

private:
    void readCells() {
        arrow::csv::ParseOptions options = dialect_.syntax.parseOptions();
        options.invalid_row_handler = [this](const arrow::csv::InvalidRow& row) {
            ragged_.emplace(static_cast<std::size_t>(row.number),
                            static_cast<std::size_t>(row.actual_columns));
            return arrow::csv::InvalidRowResult::Skip;
        };
        arrow::csv::BlockParser cells(options, static_cast<std::int32_t>(dialect_.columns.size()),
                                      /*first_row=*/0, std::numeric_limits<std::int32_t>::max());
        std::uint32_t parsed = 0;
        if (!cells.Parse(text_, &parsed).ok() || parsed < text_.size()) {
            block_.fatal = {.line = countLines(text_.substr(0, text_.find_first_not_of("\r\n", parsed))),
                            .cause = ": " + whyUnended(text_.size() - parsed)};
            text_ = text_.substr(0, parsed);
        }
        const auto rows = static_cast<std::size_t>(cells.num_rows());
        block_.rows = rows;
        for (const std::size_t position : job_.wanted.numbers) {
            readColumn(cells, position, block_.columns.emplace_back(rows));
        }
        for (const std::size_t position : job_.wanted.cells) {
            readTexts(cells, position, texts_.emplace_back());
        }
        block_.lines = countLines(text_);
        lineForRow_ = block_.lines == rows + ragged_.size();
        if (!lineForRow_ || !ragged_.empty() || gaps_ || (!block_.provenMark && (doubt_ || assumption_)) ||
            text_.find('#') != std::string_view::npos) {
            sortLines(rows);
        }
        if (contrary_) {
            block_.fatal = contrary_;
        }
        // In a lone column, an empty line may stand for a null.
        if (dialect_.columns.size() == 1 && text_.find('"') == std::string_view::npos) {
            block_.summary.blankRows += block_.lines - rows - ragged_.size();
        }
        for (const std::vector<std::string_view>& column : texts_) {
            block_.cells.push_back(textCells(block_.rows, [&](std::size_t row) { return column[row]; }));
        }
    }

    void readTexts(const arrow::csv::BlockParser& cells, std::size_t position,
                   std::vector<std::string_view>& texts) {
        std::ignore =
            cells.VisitColumn(static_cast<std::int32_t>(position), [&](const std::uint8_t* data,
                                                                       std::uint32_t size, bool /*quoted*/) {
                const std::string_view cell = texts.emplace_back(reinterpret_cast<const char*>(data), size);
                gaps_ = gaps_ || (job_.wanted.numbers.empty() && trimmed(cell).empty());
                return arrow::Status::OK();
            });
    }

    void readColumn(const arrow::csv::BlockParser& cells, std::size_t position, std::vector<double>& values) {
        const bool times = dialect_.columns[position].kind == ColumnKind::Time;
        std::size_t row = 0;
        std::ignore =
            cells.VisitColumn(static_cast<std::int32_t>(position), [&](const std::uint8_t* data,
                                                                       std::uint32_t size, bool /*quoted*/) {
                const std::string_view cell(reinterpret_cast<const char*>(data), size);
                const std::optional<double> value = parseCellOf(dialect_.columns[position], cell, job_.mark);
                values[row] = value.value_or(std::numeric_limits<double>::quiet_NaN());
                gaps_ = gaps_ || std::isnan(values[row]);
                if (!value) {
                    badCells_.try_emplace(row, position, cell);
                }
                if (job_.watchMark && !times && !block_.provenMark) {
                    watchMark(row, position, cell);
                }
                if (job_.watchWhole && !isWholeText(trimmed(cell)) && !trimmed(cell).empty() && value) {
                    block_.summary.whole = false;
                }
                ++row;
                return arrow::Status::OK();
            });
    }

    void watchMark(std::size_t row, std::size_t position, std::string_view cell) {
        if (std::ranges::none_of(cell, [](char c) { return c == '.' || c == ','; })) {
            return;
        }
        block_.provenMark = onlyMarkThatReads(cell);
        if (block_.provenMark) {
            return;
        }
        // Prices seldom have three decimals, so the usual mark is not assumed for them.
        const bool customary =
            cell.find(static_cast<char>(job_.mark)) != std::string_view::npos && !isPrice(cell);
        if (auto& first = customary ? assumption_ : doubt_; !first && parseCell(cell, job_.mark)) {
            first = {.row = row,
                     .cause = std::format(", {}: {} may have a decimal mark or a thousands separator",
                                          columnInWords(dialect_.columns, position), inQuotes(cell))};
        }
    }

    [[nodiscard]] bool hasOtherMark(std::size_t position, std::string_view cell) const {
        return dialect_.columns[position].kind != ColumnKind::Time && parseCell(cell, otherThan(job_.mark));
    }

    [[nodiscard]] std::string whyBad(std::size_t position, std::string_view cell) const {
        std::string cause =
            dialect_.columns[position].kind == ColumnKind::Time ? "is not an ISO date" : "is not a number";
        if (findNonUtf8(cell) != std::string_view::npos) {
            cause = notUtf8Advice;
        }
        if (isYearLastDate(cell)) {
            cause = "may start with its day or its month; save dates with the year first, as in 2024-03-05";
        }
        if (hasOtherMark(position, cell)) {
            cause = std::format("does not have the decimal mark '{}'", static_cast<char>(job_.mark));
        }
        return std::format(", {}: {} {}", columnInWords(dialect_.columns, position), inQuotes(cell), cause);
    }

    /// Spreadsheets save an empty row as bare separators. In a lone column, "" is a missing value.
    [[nodiscard]] bool isBlank(std::string_view row) const {
        return std::ranges::all_of(row, [&](char c) {
            return c == dialect_.syntax.separator || c == ' ' || c == '\t' ||
                   (c == '"' && dialect_.columns.size() > 1);
        });
    }

    /// "#N/A" and "####" are spreadsheet cells, not comments. In a column of text, "#3" may be a cell too.
    [[nodiscard]] bool isComment(std::string_view row, bool ragged) const {
        const bool errorCell =
            (row.size() > 1 && row[1] >= 'A' && row[1] <= 'Z') ||
            (row.starts_with("###") && row.find_first_not_of('#') == row.find(dialect_.syntax.separator));
        return row.starts_with('#') &&
               (ragged || (dialect_.columns[0].kind < ColumnKind::Mixed && !errorCell));
    }

    [[nodiscard]] std::string_view rowFrom(std::size_t offset) const {
        const std::string_view rest = text_.substr(offset);
        const std::string_view line(
            rest.begin(), std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; }));
        const auto quoted = lineForRow_ || line.find('"') == std::string_view::npos
                                ? std::nullopt
                                : rowAt(text_, offset, dialect_.syntax);
        return quoted ? rest.substr(0, rest.find_last_not_of("\r\n", quoted->end - offset - 1) + 1) : line;
    }

    /// Whether to keep the row. `parsed` is its index among the rows of the right length.
    bool admit(std::string_view row, std::optional<std::size_t> cells, std::size_t parsed, Remark place) {
        if (isBlank(row)) {
            block_.summary.blankRows += cells ? 0U : 1U;
            return false;
        }
        if (isComment(row, cells.has_value())) {
            ++block_.summary.commentLines;
            return false;
        }
        const auto bad = badCells_.find(parsed);
        if (!cells && bad == badCells_.end()) {
            return true;
        }
        place.flaw = cells ? Flaw::BadRow : Flaw::BadCell;
        place.cause = cells ? std::format(": the row has {}, and the table has {}", counted(*cells, "cell"),
                                          counted(dialect_.columns.size(), "column"))
                            : whyBad(bad->second.first, bad->second.second);
        if (!cells && job_.markIsGuessed && hasOtherMark(bad->second.first, bad->second.second) &&
            !contrary_) {
            contrary_ = {.line = place.line,
                         .cause = place.cause + "; say which is meant with " PARAMETER(
                                                    "decimal point") " or " PARAMETER("decimal comma")};
        }
        place.text = row;
        block_.remarks.push_back(std::move(place));
        return false;
    }

    bool refusesStrayQuote(std::string_view row, std::size_t line) {
        const auto question = job_.watchQuotes && !lineForRow_
                                  ? askOfStrayQuote(row, dialect_.syntax.separator, dialect_.columns.size())
                                  : std::nullopt;
        if (question) {
            block_.fatal = {.line = line, .cause = *question};
        }
        return question.has_value();
    }

    /// Walks the text in step with the parsed rows, drops the rows that are not data, and records lines.
    void sortLines(std::size_t rows) {
        std::size_t parsed = 0;
        std::size_t kept = 0;
        std::size_t line = 0;
        std::size_t dueLine = 0;
        std::size_t counted = 0;
        for (std::size_t number = 0, offset = text_.find_first_not_of("\r\n");
             offset != std::string_view::npos; ++number) {
            line += countLines(text_.substr(counted, offset - counted));
            counted = offset;
            const std::string_view row = rowFrom(offset);
            offset = text_.find_first_not_of("\r\n", offset + row.size());
            if (refusesStrayQuote(row, line)) {
                return;
            }
            const auto ragged = ragged_.find(number);
            if (ragged != ragged_.end()) {
                admit(row, ragged->second, parsed, {.row = kept, .line = line});
                continue;
            }
            if (doubt_ && doubt_->row == parsed) {
                block_.doubt = {.line = line, .cause = doubt_->cause};
            }
            if (assumption_ && assumption_->row == parsed) {
                block_.assumption = {.line = line, .cause = assumption_->cause};
            }
            if (parsed < rows && admit(row, std::nullopt, parsed, {.row = kept, .line = line})) {
                if (std::exchange(dueLine, line + 1) != line) {
                    block_.remarks.push_back({.row = kept, .line = line});
                }
                keep(parsed, kept++);
            }
            ++parsed;
        }
        if (parsed != rows) {
            throw std::logic_error("the rows of a text table were miscounted");
        }
        for (std::vector<double>& column : block_.columns) {
            column.resize(kept);
        }
        block_.rows = kept;
    }

    void keep(std::size_t from, std::size_t to) {
        for (std::vector<std::string_view>& column : texts_) {
            column[to] = column[from];
        }
        for (std::vector<double>& column : block_.columns) {
            column[to] = column[from];
            block_.summary.whole = block_.summary.whole && !std::isnan(column[to]);
        }
    }

    const CsvJob& job_;
    const CsvDialect& dialect_;
    std::string squeezed_;
    std::string_view text_;
    CsvBlock block_;
    std::vector<std::vector<std::string_view>> texts_; ///< of the columns whose cells are wanted

    std::map<std::size_t, std::size_t> ragged_; ///< row index to cell count, for rows of the wrong length
    std::map<std::size_t, std::pair<std::size_t, std::string_view>>
        badCells_; ///< a column and its text, by parsed row
    /// As in `CsvBlock`, but located by parsed row, with no line number yet.
    std::optional<Remark> doubt_;
    std::optional<Remark> assumption_;
    std::optional<Remark> contrary_;
    bool gaps_ = false;
    bool lineForRow_ = false;
};

} // namespace

CsvBlock readBlock(std::string_view text, const CsvJob& job) {
    return BlockReader(text, job).read();
}

} // namespace segscope::io
