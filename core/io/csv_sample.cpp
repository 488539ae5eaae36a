#include "core/io/csv_sample.h"

#include "core/io/csv_number.h"
#include "core/io/time.h"
#include "core/support/text.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace segscope::io {
namespace {

void readRows(CsvSample& sample) {
    const std::string_view text = sample.text;
    // The extra bounds keep a run of blank or huge rows from making this slow.
    const std::size_t end = 4 * maxCsvRowBytes;
    std::size_t start = 0;
    for (std::size_t read = 0, kept = 0; kept < sampleRows && read < 50 * sampleRows && start < end; ++read) {
        auto row = rowAt(text, start, sample.syntax);
        if (!row) {
            if (text.find_first_not_of("\r\n", start) != std::string_view::npos) {
                sample.unendedRow = start;
            }
            return;
        }
        start = row->end;
        if (!row->blank()) {
            kept += row->comment() ? 0U : 1U;
            sample.rows.push_back(std::move(*row));
        }
    }
}

/// Titles seldom hold a separator, so a single cell votes only if it is a value.
void findWidth(CsvSample& sample) {
    std::map<std::size_t, std::size_t> votes;
    for (const CsvRow& row : sample.rows) {
        const std::size_t cells = row.cells.size();
        if (!row.comment() &&
            (cells > 1 || kindOf(row.cells[0]) != CellKind::Text || parseTime(row.cells[0])) &&
            ++votes[cells] > sample.fullRows) {
            sample.fullRows = votes[cells];
            sample.width = cells;
        }
    }
}

/// An address such as 192.168.100.101 would otherwise parse as a number with thousands separators.
bool isNetworkAddress(std::string_view cell) {
    std::array<unsigned char, 4> address{};
    return cell.size() <= 15 && inet_pton(AF_INET, std::string(cell).c_str(), address.data()) == 1;
}

void findNumericColumns(CsvSample& sample) {
    for (std::size_t column = 0; column < sample.width; ++column) {
        std::size_t numbers = 0;
        std::size_t texts = 0;
        std::size_t times = 0;
        for (const CsvRow& row : sample.rows) {
            const CellKind kind = row.cells.size() == sample.width && !row.comment()
                                      ? kindOf(row.cells[column])
                                      : CellKind::Missing;
            numbers += kind == CellKind::Number ? 1 : 0;
            texts += kind == CellKind::Text ? 1 : 0;
            times += kind == CellKind::Text && parseTime(row.cells[column]) ? 1U : 0U;
        }
        // The reader reports a few bad cells; they must not cause another column to be chosen.
        constexpr std::size_t titlesAndHeader = 3;
        if (numbers > 0 && numbers + titlesAndHeader >= texts) {
            sample.numericColumns.push_back(column);
            sample.numbers += numbers;
        } else if (times > 0 && 2 * times + titlesAndHeader >= texts) {
            sample.timeColumns.push_back(column);
        } else if (numbers > 0) {
            sample.mixedColumns.push_back(column);
        }
    }
}

} // namespace

CellKind kindOf(std::string_view cell) {
    auto value = parseCell(cell, DecimalMark::Point);
    value = value || isNetworkAddress(cell) ? value : parseCell(cell, DecimalMark::Comma);
    if (!value) {
        return CellKind::Text;
    }
    return std::isnan(*value) ? CellKind::Missing : CellKind::Number;
}

bool isName(const std::string& cell) {
    const auto isLetter = [](unsigned char c) { return c >= 0x80 || std::isalpha(c) != 0; };
    return kindOf(cell) == CellKind::Text && std::ranges::any_of(cell, isLetter);
}

bool isPlaceholder(std::string_view cell) {
    return cell.find_first_of("<>#") == 0 ||
           isAnyOf(cell, {"ND", "n.d.", "n/d", "BDL", "LOD", "LOQ", "missing", "unknown", "error"});
}

CsvSample::CsvSample(std::string_view whole, CsvSyntax splitting) : text(whole), syntax(splitting) {
    readRows(*this);
    findWidth(*this);
    findNumericColumns(*this);
    // A header may end with separators that the rows lack.
    for (CsvRow& row : rows) {
        while (row.cells.size() > width && row.cells.back().empty()) {
            row.cells.pop_back();
        }
    }
}

std::string_view CsvSample::textOf(const CsvRow& row) const {
    const std::string_view line = text.substr(row.offset, row.end - row.offset);
    return line.substr(0, line.find_last_not_of("\r\n") + 1);
}

std::size_t CsvSample::count(const CsvRow& row, CellKind kind) const {
    return static_cast<std::size_t>(std::ranges::count_if(
        numericColumns, [&](std::size_t column) { return kindOf(row.cells[column]) == kind; }));
}

bool CsvSample::isEmpty(std::size_t column, std::size_t firstRow) const {
    return std::ranges::all_of(std::span(rows).subspan(firstRow), [&](const CsvRow& row) {
        return row.cells.size() != width || kindOf(row.cells[column]) == CellKind::Missing;
    });
}

} // namespace segscope::io
