#include "core/io/csv_reader.h"

#include "core/error.h"
#include "core/io/csv_dialect.h"
#include "core/io/csv_number.h"
#include "core/io/csv_row.h"
#include "core/text.h"

#include <arrow/csv/parser.h>

#include <algorithm>
#include <cmath>
#include <format>

namespace segscope::io {
namespace {

using arrow::csv::BlockParser;

void forEachCell(const BlockParser& block, std::size_t column, const auto& use) {
    std::size_t row = 0;
    std::ignore =
        block.VisitColumn(static_cast<std::int32_t>(column),
                          [&](const std::uint8_t* data, std::uint32_t size, bool /*quoted*/) {
                              use(row++, std::string_view(reinterpret_cast<const char*>(data), size));
                              return arrow::Status::OK();
                          });
}

/// Walks the rows of a table in blocks, which Arrow splits into cells.
class Table {
public:
    Table(std::string_view text, const ReadOptions& options)
        : text_(text), dialect_(detectDialect(text, options)) {}

    [[nodiscard]] const CsvDialect& dialect() const { return dialect_; }

    /// Calls `use(block, offset)` until it returns false.
    void forEachBlock(const Progress& progress, const auto& use) const {
        arrow::csv::ParseOptions options;
        options.delimiter = dialect_.separator;
        options.invalid_row_handler = [this](const arrow::csv::InvalidRow& row) {
            const bool blank = std::ranges::all_of(row.text, [&](char c) {
                return c == dialect_.separator || c == ' ' || c == '\t' || c == '\r';
            });
            return blank ? arrow::csv::InvalidRowResult::Skip : arrow::csv::InvalidRowResult::Error;
        };
        for (std::size_t offset = dialect_.dataOffset; offset < text_.size();) {
            progress(offset, text_.size());
            const auto block = splitRows(
                [&] {
                    return std::make_unique<BlockParser>(options,
                                                         static_cast<std::int32_t>(dialect_.columns.size()));
                },
                text_, offset);
            if (!block) {
                refuseRows(offset);
            }
            if (!use(*block->cells, offset)) {
                return;
            }
            offset = block->end;
        }
    }

    /// Reports a cell of the block at `offset`. Lines are counted only now, to keep reading quick.
    [[noreturn]] void refuseCell(std::size_t offset, std::size_t row, std::size_t column,
                                 std::string_view cause) const {
        auto found = rowAt(text_, offset, dialect_.separator);
        while (found && (found->cells.size() != dialect_.columns.size() || row-- > 0)) {
            found = rowAt(text_, found->end, dialect_.separator);
        }
        const std::string& name = dialect_.columns[column].name;
        throw InputError(std::format("line {}, column {}: {}", lineAt(text_, found ? found->offset : offset),
                                     name.empty() ? std::to_string(column) : inQuotes(name), cause));
    }

private:
    [[noreturn]] void refuseRows(std::size_t offset) const {
        while (const auto row = rowAt(text_, offset, dialect_.separator)) {
            if (row->cells.size() != dialect_.columns.size() && !row->blank()) {
                throw InputError(std::format("line {}: the row has {}, and the table has {}",
                                             lineAt(text_, row->offset), counted(row->cells.size(), "cell"),
                                             counted(dialect_.columns.size(), "column")));
            }
            offset = row->end;
        }
        refuseUnendedRow(text_, offset);
    }

    std::string_view text_;
    CsvDialect dialect_;
};

/// The first cell that only one mark can read decides. "1,234" is read by both: where every cell is like
/// that, the separator's custom decides if it agrees with the cells, and otherwise the user must.
DecimalMark detectDecimalMark(const Table& table, const ChosenColumns& columns, const Progress& progress) {
    const DecimalMark customary = table.dialect().separator == ';' ? DecimalMark::Comma : DecimalMark::Point;
    std::optional<DecimalMark> mark;
    std::function<void()> refuse;
    table.forEachBlock(progress, [&](const BlockParser& block, std::size_t offset) {
        for (const std::size_t column : columns) {
            forEachCell(block, column, [&](std::size_t row, std::string_view cell) {
                if (mark || cell.find_first_of(".,") == std::string_view::npos) {
                    return;
                }
                const bool byCustom = parseCell(cell, customary).has_value();
                if (byCustom != parseCell(cell, otherThan(customary)).has_value()) {
                    mark = byCustom ? customary : otherThan(customary);
                } else if (byCustom && !refuse &&
                           cell.find(static_cast<char>(customary)) == std::string_view::npos) {
                    refuse = [&table, offset, row, column, text = inQuotes(cell)] {
                        table.refuseCell(offset, row, column,
                                         text + " may have a decimal mark or a thousands separator; "
                                                "say which with --decimal point or --decimal comma");
                    };
                }
            });
        }
        return !mark;
    });
    if (!mark && refuse) {
        refuse();
    }
    return mark.value_or(customary);
}

/// Spreadsheets save an empty row as bare separators, which must not count as a row of missing values.
void dropBlankRows(const BlockParser& block, std::vector<std::vector<double>>& values) {
    const auto rows = static_cast<std::size_t>(block.num_rows());
    const std::size_t first = values[0].size() - rows;
    if (std::ranges::none_of(std::span(values[0]).subspan(first),
                             [](double value) { return std::isnan(value); })) {
        return;
    }
    std::vector<bool> filled(rows);
    for (std::size_t column = 0; std::cmp_less(column, block.num_cols()); ++column) {
        forEachCell(block, column, [&](std::size_t row, std::string_view cell) {
            filled[row] = filled[row] || !trimmed(cell).empty();
        });
    }
    for (auto& column : values) {
        std::size_t kept = first;
        for (std::size_t row = 0; row < rows; ++row) {
            if (filled[row]) {
                column[kept++] = column[first + row];
            }
        }
        column.resize(kept);
    }
}

} // namespace

PointFile readCsv(const MappedFile& file, const ReadOptions& options, const Progress& progress) {
    const Table table(file.bytes, options);
    const CsvDialect& dialect = table.dialect();
    const auto chosen = chooseColumns(dialect.columns, options.columns);
    const DecimalMark mark =
        options.decimalMark ? *options.decimalMark : detectDecimalMark(table, chosen, progress);

    std::vector<std::vector<double>> values(chosen.size());
    std::size_t rowsSplit = 0;
    table.forEachBlock(progress, [&](const BlockParser& block, std::size_t offset) {
        for (std::size_t axis = 0; axis < chosen.size(); ++axis) {
            forEachCell(block, chosen[axis], [&](std::size_t row, std::string_view cell) {
                const auto value = parseCell(cell, mark);
                if (!value) {
                    table.refuseCell(offset, row, chosen[axis],
                                     inQuotes(cell) +
                                         (parseCell(cell, otherThan(mark))
                                              ? std::format(" does not have the decimal mark '{}'",
                                                            static_cast<char>(mark))
                                              : " is not a number"));
                }
                values[axis].push_back(*value);
            });
        }
        rowsSplit += static_cast<std::size_t>(block.num_rows());
        dropBlankRows(block, values);
        return true;
    });
    const std::size_t blankRows = rowsSplit - values[0].size();
    auto weights =
        values.size() > weightColumn ? std::optional(std::move(values[weightColumn])) : std::nullopt;
    return {.points = Source(std::move(values[0]), std::move(values[1]), std::move(weights)),
            .layout = {.columns = dialect.columns,
                       .chosen = chosen,
                       .titleLines = dialect.titleLines,
                       .blankRows = blankRows}};
}

} // namespace segscope::io
