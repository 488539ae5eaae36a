#include "core/io/csv_row.h"

#include "core/error.h"
#include "core/text.h"

#include <arrow/csv/parser.h>

#include <algorithm>
#include <format>

namespace segscope::io {

std::optional<SplitRows> splitRows(const ParserFactory& makeParser, std::string_view text,
                                   std::size_t offset) {
    const std::string_view bytes = text.substr(offset, maxCsvRowBytes);
    std::uint32_t size = 0;
    auto parser = makeParser();
    arrow::Status status = parser->Parse(bytes, &size);
    if (size == 0 && offset + bytes.size() == text.size()) {
        // The last row may lack its newline. ParseFinal would also accept an open quote, and swallow what
        // follows.
        parser = makeParser();
        status = parser->Parse(std::string(bytes) + '\n', &size);
    }
    if (!status.ok() || size == 0) {
        return std::nullopt;
    }
    return SplitRows{.cells = std::move(parser), .end = std::min(offset + size, text.size())};
}

bool CsvRow::blank() const {
    return std::ranges::all_of(cells, &std::string::empty);
}

std::optional<CsvRow> rowAt(std::string_view text, std::size_t offset, char separator) {
    offset = text.find_first_not_of("\r\n", offset);
    if (offset == std::string_view::npos) {
        return std::nullopt;
    }
    arrow::csv::ParseOptions options;
    options.delimiter = separator;
    const auto oneRow = [&] {
        return std::make_unique<arrow::csv::BlockParser>(options, /*num_cols=*/-1, /*first_row=*/-1,
                                                         /*max_num_rows=*/1);
    };
    const auto split = splitRows(oneRow, text, offset);
    if (!split) {
        return std::nullopt;
    }
    CsvRow row{.cells = {}, .offset = offset, .end = split->end};
    std::ignore =
        split->cells->VisitLastRow([&](const std::uint8_t* data, std::uint32_t length, bool /*quoted*/) {
            row.cells.emplace_back(trimmed({reinterpret_cast<const char*>(data), length}));
            return arrow::Status::OK();
        });
    return row;
}

void refuseUnendedRow(std::string_view text, std::size_t offset) {
    throw InputError(
        std::format("line {}: {}a quote is not closed", lineAt(text, text.find_first_not_of("\r\n", offset)),
                    text.size() - offset > maxCsvRowBytes ? "the row is past the limit of 1 MiB, or " : ""));
}

std::size_t lineAt(std::string_view text, std::size_t offset) {
    const std::string_view before = text.substr(0, offset);
    return 1 + static_cast<std::size_t>(
                   std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r')));
}

} // namespace segscope::io
