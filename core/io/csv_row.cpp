#include "core/io/csv_row.h"

#include "core/text.h"

#include <arrow/csv/parser.h>

#include <algorithm>

namespace segscope::io {

bool CsvRow::blank() const {
    return std::ranges::all_of(cells, &std::string::empty);
}

std::optional<CsvRow> rowAt(std::string_view text, std::size_t offset, char separator) {
    offset = text.find_first_not_of("\r\n", offset);
    if (offset == std::string_view::npos) {
        return std::nullopt;
    }
    const std::string_view block = text.substr(offset, maxCsvRowBytes);
    arrow::csv::ParseOptions options;
    options.delimiter = separator;
    arrow::csv::BlockParser parser(options, /*num_cols=*/-1, /*first_row=*/-1, /*max_num_rows=*/1);
    std::uint32_t size = 0;
    const bool last = offset + block.size() == text.size();
    if (!(last ? parser.ParseFinal(block, &size) : parser.Parse(block, &size)).ok() ||
        parser.num_rows() == 0) {
        return std::nullopt;
    }
    CsvRow row{.cells = {}, .offset = offset, .end = offset + size};
    std::ignore = parser.VisitLastRow([&](const std::uint8_t* data, std::uint32_t length, bool /*quoted*/) {
        row.cells.emplace_back(trimmed({reinterpret_cast<const char*>(data), length}));
        return arrow::Status::OK();
    });
    return row;
}

std::size_t lineAt(std::string_view text, std::size_t offset) {
    const std::string_view before = text.substr(0, offset);
    return 1 + static_cast<std::size_t>(
                   std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r')));
}

} // namespace segscope::io
