#include "core/io/csv_header.h"

#include "core/io/csv_number.h"
#include "core/io/time.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <set>

namespace segscope::io {
namespace {

/// Whether the name is typical of a column of row labels.
bool namesRowLabels(std::string_view name) {
    const std::string_view word = name.substr(name.find_last_of("_ .") + 1);
    return isAnyOf(word, {"date", "day", "i", "id", "index", "key", "label", "n", "name", "no", "row",
                          "sample", "site", "station", "step", "t", "time", "timestamp"});
}

bool isYear(double number) {
    return number >= 1800 && number < 2200;
}

bool isMonotonic(const std::vector<double>& numbers) {
    return std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end() ||
           std::ranges::adjacent_find(numbers, std::less_equal()) == numbers.end();
}

bool allWhole(const std::vector<double>& numbers) {
    return std::ranges::all_of(numbers, [](double number) { return number == std::trunc(number); });
}

/// Months such as 202401 count as years too.
bool allYears(const std::vector<double>& numbers) {
    return !numbers.empty() && allWhole(numbers) && std::ranges::all_of(numbers, [](double number) {
        const double month = std::fmod(number, 100);
        return isYear(number) || (isYear(number / 100) && month >= 1 && month <= 12);
    });
}

/// The common difference, if there are at least three numbers and they are evenly spaced.
std::optional<double> stepOf(const std::vector<double>& numbers) {
    if (numbers.size() < 3 || numbers[0] == numbers[1]) {
        return std::nullopt;
    }
    const double step = numbers[1] - numbers[0];
    const auto uneven = [&](double a, double b) { return b - a != step; };
    return std::ranges::adjacent_find(numbers, uneven) == numbers.end() ? std::optional(step) : std::nullopt;
}

} // namespace

HeaderFinder::HeaderFinder(const CsvSample& sample, const ColumnChoice& wanted)
    : sample_(sample),
      rows_(sample.rows),
      wanted_(wanted),
      firstData_(static_cast<std::size_t>(
          std::ranges::find_if(rows_, [&](const CsvRow& row) { return isData(row); }) - rows_.begin())) {}

std::optional<std::size_t> HeaderFinder::header() {
    if (const std::size_t first = firstRow();
        first == firstData_ && first < rows_.size() && hasWantedNumber(rows_[first])) {
        return first;
    }
    std::optional<std::size_t> header;
    std::optional<std::size_t> rival; // an earlier row that is an equally good header
    std::size_t mostNames = 1;
    for (std::size_t index = 0; index < firstData_; ++index) {
        const CsvRow& row = rows_[index];
        if (row.cells.size() != sample_.width || kindOf(row.cells[0]) == CellKind::Number) {
            continue;
        }
        if ((sample_.numericColumns.empty() && sample_.timeColumns.empty()) || hasWantedName(row)) {
            return index;
        }
        if (header && !sample_.numericColumns.empty() && hasOnlyPlaceholders(index) &&
            (sample_.width == 1 || !isTitle(row))) {
            break; // the table has begun
        }
        if (const std::size_t names = countNames(row); names >= mostNames) {
            const bool tie = header && names == mostNames && mayBeRowUnder(rows_[*header], row);
            rival = tie ? rival.value_or(*header) : std::optional<std::size_t>();
            mostNames = names;
            header = index;
        }
    }
    if (rival && header) {
        weighRival(rows_[*rival], rows_[*header]);
    }
    return header ? header : shortHeader();
}

std::size_t HeaderFinder::firstRow() const {
    std::size_t first = 0;
    while (first < firstData_ && firstData_ < rows_.size() && isTitle(rows_[first])) {
        ++first;
    }
    return first;
}

bool HeaderFinder::mayBeNumberedHeader(const CsvRow& row, Purpose purpose) const {
    if (purpose == Purpose::TypedArray) {
        return false;
    }
    // A table with row labels has an empty top-left cell, whatever its columns are called.
    const auto unlabelled =
        std::ranges::count_if(rows_, [](const CsvRow& each) { return each.cells[0].empty(); });
    if (row.cells.size() == sample_.width && row.cells[0].empty() && unlabelled == 1 && rows_.size() > 1 &&
        (sample_.numericColumns.empty() || sample_.numericColumns[0] != 0
             ? std::ranges::count(row.cells, CellKind::Text, kindOf) == 0
             : std::ranges::all_of(row.cells, isWholeText) && row.cells[1] == "0")) {
        return true;
    }
    if (!isData(row) || sample_.numericColumns.empty()) {
        return false;
    }
    return (sample_.syntax.separator != ' ' && countsUp(row)) ||
           (purpose == Purpose::Points && sample_.width > 1 && standsOut(row));
}

std::vector<std::string> HeaderFinder::namesIn(std::size_t header) {
    std::vector<std::string> names = rows_[header].cells;
    if (names.size() + 1 != sample_.width || hasEmptyColumnsFrom(names.size(), header + 1)) {
        return names;
    }
    if (hasRowLabelsBelow(header)) {
        // R quotes its row labels and names, so quoted labels need no warning.
        if (!sample_.textOf(rows_.back()).starts_with('"')) {
            warnings_.push_back(
                {.line = sample_.lineOf(rows_[header]),
                 .cause = " is one name short, and the first column is taken for row labels; if it is "
                          "the last that has no name, add one"});
        }
        names.insert(names.begin(), "");
        return names;
    }
    const auto isPosition = [](const std::optional<std::string>& choice) {
        return parseWhole<std::size_t>(choice.value_or("")) || sameName(choice.value_or(""), noColumn);
    };
    if (isPosition(wanted_[0]) && isPosition(wanted_[1])) {
        return {};
    }
    throw InputError(std::format(
        "line {}: the header has {} and the rows have {}, so either the first column or the "
        "last has no name; add that name, or choose the columns by position, from 0",
        sample_.lineOf(rows_[header]), counted(names.size(), "name"), counted(sample_.width, "cell")));
}

bool HeaderFinder::isData(const CsvRow& row) const {
    if (sample_.numericColumns.empty() && row.cells.size() == sample_.width) {
        return std::ranges::any_of(sample_.timeColumns, [&](std::size_t column) {
            return parseTime(row.cells[column]).has_value();
        });
    }
    return row.cells.size() == sample_.width && sample_.count(row, CellKind::Text) == 0 &&
           sample_.count(row, CellKind::Number) >=
               std::clamp<std::size_t>(sample_.numericColumns.size(), 1, 2);
}

bool HeaderFinder::isTitle(const CsvRow& row) const {
    const bool restIsEmpty = std::ranges::all_of(std::span(row.cells).subspan(1), &std::string::empty);
    return kindOf(row.cells[0]) == CellKind::Text && (row.cells.size() != sample_.width || restIsEmpty);
}

std::size_t HeaderFinder::countNames(const CsvRow& row) const {
    return static_cast<std::size_t>(
        std::ranges::count_if(sample_.numericColumns.empty() ? sample_.timeColumns : sample_.numericColumns,
                              [&](std::size_t column) { return isName(row.cells[column]); }));
}

bool HeaderFinder::hasWantedName(const CsvRow& row) const {
    return (sample_.width == 1 || !isTitle(row)) &&
           std::ranges::any_of(wanted_, [&](const std::optional<std::string>& name) {
               return name && isName(*name) && std::ranges::any_of(row.cells, [&](const std::string& cell) {
                          return sameName(cell, *name);
                      });
           });
}

/// Whether all the text in the row's numeric columns is placeholders. Text that repeats in the row, or lower
/// in its column, counts as a placeholder, since a column name would not repeat.
bool HeaderFinder::hasOnlyPlaceholders(std::size_t index) const {
    const CsvRow& row = rows_[index];
    return !row.comment() && std::ranges::all_of(sample_.numericColumns, [&](std::size_t column) {
        const std::string& cell = row.cells[column];
        const auto hasItToo = [&](const CsvRow& later) {
            return later.cells.size() == sample_.width && later.cells[column] == cell &&
                   later.cells != row.cells;
        };
        return kindOf(cell) != CellKind::Text || isPlaceholder(cell) ||
               std::ranges::count(row.cells, cell) > 1 ||
               std::ranges::any_of(std::span(rows_).subspan(index + 1), hasItToo);
    });
}

/// Whether `row` could be data directly under `header`. The upper line is more likely a title if spaces are
/// the separator, or if it alone reads as prose: it has ", ", or in a one-column file a space.
bool HeaderFinder::mayBeRowUnder(const CsvRow& header, const CsvRow& row) const {
    const auto isProse = [&](const CsvRow& each) {
        return sample_.textOf(each).find(sample_.width == 1 ? " " : ", ") != std::string_view::npos;
    };
    return header.end == row.offset && sample_.syntax.separator != ' ' && !header.comment() &&
           (!isProse(header) || isProse(row));
}

/// Warns of the rival header. Throws if both rows have a label as data rows do, since either could be it.
void HeaderFinder::weighRival(const CsvRow& rival, const CsvRow& header) {
    const std::size_t rivalLine = sample_.lineOf(rival);
    const std::size_t line = sample_.lineOf(header);
    for (std::size_t column = 0; column < sample_.width; ++column) {
        if (!std::ranges::binary_search(sample_.numericColumns, column) && !rival.cells[column].empty() &&
            !header.cells[column].empty()) {
            throw InputError(
                std::format("line {1} may be the header, or a row of text under the header on line {0}; "
                            "say which with " PARAMETER("header {1}") " or " PARAMETER(
                                "header {0}") ", or choose columns by name",
                            rivalLine, line));
        }
    }
    warnings_.push_back(
        {.line = line,
         .cause = std::format(" is taken for the header; if that is line {0}, add " PARAMETER("header {0}"),
                              rivalLine)});
}

/// Whether the user has asked for a column by a number in this row that is too large for a position.
bool HeaderFinder::hasWantedNumber(const CsvRow& row) const {
    return std::ranges::any_of(wanted_, [&](const std::optional<std::string>& name) {
        return name && parseWhole<std::size_t>(*name).value_or(0) >= sample_.width &&
               std::ranges::count(row.cells, *name) != 0;
    });
}

/// Whether the trailing columns are empty, as when a program ends only its data rows with separators.
bool HeaderFinder::hasEmptyColumnsFrom(std::size_t column, std::size_t firstRow) const {
    return std::ranges::all_of(std::views::iota(column, sample_.width),
                               [&](std::size_t each) { return sample_.isEmpty(each, firstRow); });
}

std::optional<std::size_t> HeaderFinder::shortHeader() const {
    if (firstData_ == 0) {
        return std::nullopt;
    }
    const auto& cells = rows_[firstData_ - 1].cells;
    const bool fits = cells.size() >= 2 && cells.size() < sample_.width &&
                      (cells.size() + 1 == sample_.width || hasEmptyColumnsFrom(cells.size(), firstData_));
    return fits && std::ranges::all_of(cells, isName) ? std::optional(firstData_ - 1) : std::nullopt;
}

/// Whether the first column looks like the unnamed row labels that R and pandas write: all different, and
/// either text, quoted integers, or a count from 0 or 1.
bool HeaderFinder::hasRowLabelsBelow(std::size_t header) const {
    std::set<std::string_view> labels;
    const std::size_t fromZero = rows_[header + 1].cells[0] == "0" ? 1 : 0;
    const auto isLabel = [&](const CsvRow& row) {
        const std::string& cell = row.cells[0];
        return row.cells.size() != sample_.width ||
               (labels.insert(cell).second &&
                (kindOf(cell) == CellKind::Text || cell == std::to_string(labels.size() - fromZero) ||
                 (isWholeText(cell) && sample_.textOf(row).starts_with('"'))));
    };
    return !namesRowLabels(rows_[header].cells[0]) &&
           std::ranges::all_of(std::span(rows_).subspan(header + 1), isLabel);
}

/// Whether the row counts up from 0, as pandas names columns, or through consecutive years.
bool HeaderFinder::countsUp(const CsvRow& row) const {
    // In a single column of integers, a leading 0 is data.
    if (sample_.width == 1) {
        return row.cells[0] == "0" && rows_.size() > 1 &&
               std::ranges::count_if(rows_, [](const CsvRow& each) { return isWholeText(each.cells[0]); }) ==
                   1;
    }
    std::vector<std::string> cells;
    for (const std::size_t column : sample_.numericColumns) {
        if (!row.cells[column].empty()) {
            cells.push_back(row.cells[column]);
        }
    }
    const int first = parseWhole<int>(cells[0]).value_or(0);
    int next = isYear(first) ? first : 0;
    return std::ranges::all_of(cells,
                               [&](const std::string& cell) { return cell == std::to_string(next++); });
}

/// Whether the row differs from most rows below it by being all quoted, or by being a series: years, evenly
/// spaced numbers after a label, or increasing integers.
bool HeaderFinder::standsOut(const CsvRow& row) const {
    const std::span below(&row + 1, rows_.data() + rows_.size());
    const auto fewAre = [&](const auto& alike) {
        return 2 * std::ranges::count_if(below,
                                         [&](const CsvRow& other) {
                                             return other.cells.size() == sample_.width && alike(other);
                                         }) <
               std::ssize(below);
    };
    if (hasOnlyQuotedCells(row) && fewAre(std::bind_front(&HeaderFinder::hasOnlyQuotedCells, this))) {
        return true;
    }
    const std::vector<double> numbers = numbersIn(row);
    if (!isMonotonic(numbers)) {
        return false;
    }
    const bool labelled = isName(row.cells[0]);
    const std::optional<double> step = labelled ? stepOf(numbers) : std::nullopt;
    const bool integers = allWhole(numbers) && numbers.size() >= (labelled ? 2U : 3U) && below.size() >= 2 &&
                          numbers.front() < numbers.back();
    return (allYears(numbers) && fewAre([&](const CsvRow& other) { return allYears(numbersIn(other)); })) ||
           (step && fewAre([&](const CsvRow& other) { return stepOf(numbersIn(other)) == step; })) ||
           (integers && std::ranges::none_of(below, [&](const CsvRow& other) {
                return other.cells.size() == sample_.width && allWhole(numbersIn(other));
            }));
}

bool HeaderFinder::hasOnlyQuotedCells(const CsvRow& row) const {
    return std::cmp_equal(std::ranges::count(sample_.textOf(row), '"'), 2 * row.cells.size()) &&
           sample_.textOf(row).ends_with('"');
}

std::vector<double> HeaderFinder::numbersIn(const CsvRow& row) const {
    std::vector<double> numbers;
    for (const std::size_t column : sample_.numericColumns) {
        const std::string& cell = row.cells[column];
        if (kindOf(cell) == CellKind::Number) {
            numbers.push_back(parseCell(cell, DecimalMark::Point)
                                  .value_or(parseCell(cell, DecimalMark::Comma).value_or(0)));
        }
    }
    return numbers;
}

} // namespace segscope::io
