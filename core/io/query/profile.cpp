#include "core/io/query/profile.h"

#include "core/io/arrow_support.h"
#include "core/io/csv_number.h"
#include "core/io/time.h"

#include <cmath>
#include <format>
#include <tbb/parallel_for.h>

namespace segscope::io {
namespace {

ColumnType typeOfCells(const arrow::Array& cells, const ColumnInfo& column) {
    if (column.content == Content::Truths || column.content == Content::Text) {
        return column.content == Content::Text ? ColumnType::Text : ColumnType::Truth;
    }
    if (column.kind == ColumnKind::Time) {
        return ColumnType::Time;
    }
    if (arrow::is_base_binary_like(cells.type_id())) {
        return column.kind == ColumnKind::Mixed ? ColumnType::Text
                                                : ColumnType::Integer; // until a cell has a fraction
    }
    if (arrow::is_integer(cells.type_id())) {
        return ColumnType::Integer;
    }
    return column.kind == ColumnKind::Numeric ? ColumnType::Number : ColumnType::Other;
}

/// Whether a number would lose something of its text, as a postcode or a long identifier would.
bool isMoreThanNumber(std::string_view cell) {
    return isWholeText(cell) &&
           ((cell.size() > 1 && cell[0] == '0') || (cell.size() > 15 && !parseWhole<std::int64_t>(cell)));
}

void addWords(ColumnProfile& profile, const Cells& cells, std::optional<DecimalMark> mark) {
    const ColumnInfo asText{.name = {}, .content = Content::Text};
    for (const CellText& cell : textsOf(cells, asText, mark)) {
        if (mark ? isMissingCell(cell.text) : cell.text.empty()) {
            ++profile.missing;
        } else if (profile.words.size() <= ColumnProfile::mostWords) {
            profile.words.emplace(trimmed(cell.text));
        }
    }
}

void addNumbers(ColumnProfile& profile, const Cells& cells, std::optional<DecimalMark> mark) {
    const auto* texts = dynamic_cast<const arrow::StringArray*>(cells.get());
    for (std::int64_t row = 0; const double value : numbersOf(cells, profile.column, mark)) {
        const std::string_view cell = texts != nullptr ? trimmed(texts->GetView(row++)) : "";
        if (std::isnan(value)) {
            ++(isMissingCell(cell) ? profile.missing : profile.unreadable);
            continue;
        }
        if (std::isfinite(value)) {
            profile.range = {.lo = std::min(profile.range.lo, value),
                             .hi = std::max(profile.range.hi, value)};
        }
        profile.type =
            profile.type == ColumnType::Integer && !isWholeText(cell) ? ColumnType::Number : profile.type;
        profile.exact = profile.exact && (profile.type == ColumnType::Time || !isMoreThanNumber(cell));
    }
}

} // namespace

void ColumnProfile::add(const Cells& cells, std::optional<DecimalMark> mark) {
    const auto wanted = static_cast<std::int64_t>(mostExamples - examples.size());
    std::ranges::transform(textsOf(cells->Slice(0, wanted), column, mark), std::back_inserter(examples),
                           &CellText::text);
    if (cells->null_count() == cells->length()) {
        missing += cells->length();
        return;
    }
    type = std::max(type, typeOfCells(*cells, column));
    if (type == ColumnType::Text) {
        addWords(*this, cells, mark);
    } else if (type == ColumnType::Other) {
        missing += cells->null_count();
    } else {
        addNumbers(*this, cells, mark);
    }
}

std::string_view ColumnProfile::typeName() const {
    // A column of a text file whose first rows were empty may have turned out to be text.
    const bool noNumbers = type <= ColumnType::Number && range.lo > range.hi;
    if (noNumbers) {
        return unreadable != 0 ? "text" : "empty";
    }
    return std::array{
        "empty", "integer", "number", "time", "boolean", "text", "other"}[static_cast<std::size_t>(type)];
}

std::string ColumnProfile::describeRange() const {
    if (words.size() > mostWords) {
        return std::format("over {} values", grouped(mostWords));
    }
    if (!words.empty()) {
        return counted(words.size(), "value") + ", " + inQuotes(*words.begin()) +
               (words.size() > 1 ? " to " + inQuotes(*words.rbegin()) : "");
    }
    if (range.lo > range.hi) {
        return {};
    }
    const auto text = [this](double value) {
        if (type == ColumnType::Time) {
            return formatTime(value);
        }
        return type == ColumnType::Integer ? std::format("{:.0f}", value) : std::format("{:.7g}", value);
    };
    return text(range.lo) + " to " + text(range.hi) +
           (unreadable != 0 ? ", and " + counted(unreadable, "cell") + " of text" : "");
}

void TableProfile::add(const Records& records) {
    for (std::size_t i = columns.size(); i < records.positions.size(); ++i) {
        columns.push_back(
            {.position = records.positions[i], .column = records.columns[records.positions[i]]});
    }
    rows += records.rows;
    tbb::parallel_for(std::size_t{0}, columns.size(),
                      [&](std::size_t i) { columns[i].add(records.cells[i], records.mark); });
}

TableProfile profileOf(Origin origin, std::span<const std::optional<MarkUsed>> marks,
                       const Progress& progress) {
    TableProfile profile;
    forEachRecord(std::move(origin), marks, progress, [&](const Records& records) {
        profile.add(records);
        return true;
    });
    return profile;
}

} // namespace segscope::io
