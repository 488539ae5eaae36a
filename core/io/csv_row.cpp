#include "core/io/csv_row.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <arrow/csv/parser.h>

#include <algorithm>
#include <format>
#include <utility>

namespace segscope::io {

namespace {

/// Returns whether the line has any word outside a comment.
bool appendSqueezed(std::string& text, std::string_view line, bool hasQuotes) {
    const auto isSpace = [](char c) { return c == ' ' || c == '\t'; };
    bool any = false;
    for (std::size_t start = 0, end = 0; start < line.size(); start = end + 1) {
        bool quoted = false;
        for (end = start; end < line.size() && (quoted || !isSpace(line[end])); ++end) {
            quoted = quoted != (hasQuotes && line[end] == '"');
        }
        const std::string_view word = line.substr(start, end - start);
        if (word.starts_with('#') && word != "#N/A") {
            text += any ? "" : "#";
            break;
        }
        if (!word.empty()) {
            text.append(std::exchange(any, true) ? 1 : 0, ' ').append(word);
        }
    }
    return any;
}

} // namespace

arrow::csv::ParseOptions CsvSyntax::parseOptions() const {
    arrow::csv::ParseOptions options;
    options.delimiter = separator;
    options.quoting = quoted;
    return options;
}

bool CsvRow::blank() const {
    return std::ranges::all_of(cells, &std::string::empty);
}

bool CsvRow::comment() const {
    return cells[0].starts_with("# ") || cells[0].starts_with("##") || (cells[0] == "#" && cells.size() == 1);
}

std::optional<CsvRow> rowAt(std::string_view text, std::size_t offset, CsvSyntax syntax) {
    offset = text.find_first_not_of("\r\n", offset);
    if (offset == std::string_view::npos) {
        return std::nullopt;
    }
    const arrow::csv::ParseOptions options = syntax.parseOptions();
    const auto firstRowOf = [&](std::string_view bytes) -> std::optional<CsvRow> {
        arrow::csv::BlockParser parser(options, /*num_cols=*/-1, /*first_row=*/-1, /*max_num_rows=*/1);
        std::uint32_t size = 0;
        if (!parser.Parse(bytes, &size).ok() || size == 0) {
            return std::nullopt;
        }
        CsvRow row{.cells = {}, .offset = offset, .end = std::min(offset + size, text.size())};
        std::ignore =
            parser.VisitLastRow([&](const std::uint8_t* data, std::uint32_t length, bool /*quoted*/) {
                row.cells.emplace_back(trimmed({reinterpret_cast<const char*>(data), length}));
                return arrow::Status::OK();
            });
        return row;
    };
    // The parser takes as much memory as it is given text, and most rows are short.
    for (const std::size_t most : {std::size_t{4096}, maxCsvRowBytes}) {
        if (auto row = firstRowOf(text.substr(offset, most)); row && row->end < offset + most) {
            return row;
        }
    }
    // The last row may lack its newline. ParseFinal would also accept an open quote, and swallow what
    // follows.
    return text.size() - offset <= maxCsvRowBytes ? firstRowOf(std::string(text.substr(offset)) + '\n')
                                                  : std::nullopt;
}

std::string whyUnended(std::size_t bytes) {
    return std::string(bytes > maxCsvRowBytes ? "the row is past the limit of 1 MiB, or " : "") +
           "a quote is not closed; if the quotes in this file are plain text, add " PARAMETER("quotes none");
}

void refuseUnendedRow(std::string_view text, std::size_t offset) {
    throw InputError(std::format("line {}: {}", lineAt(text, text.find_first_not_of("\r\n", offset)),
                                 whyUnended(text.size() - offset)));
}

std::string squeezeSpaces(std::string_view text, bool quoted, std::size_t most) {
    std::string squeezed;
    squeezed.reserve(text.size());
    const auto isEnd = [](char c) { return c == '\n' || c == '\r'; };
    for (std::size_t start = 0; start < text.size() && most != 0;) {
        const std::string_view rest = text.substr(start);
        const std::string_view line(rest.begin(), std::ranges::find_if(rest, isEnd));
        most -= appendSqueezed(squeezed, line, quoted) ? 1U : 0U;
        squeezed += rest.substr(line.size(), 1);
        start += line.size() + 1;
    }
    return squeezed;
}

std::size_t countLines(std::string_view text) {
    std::size_t lines = text.ends_with('\n') || text.ends_with('\r') ? 1 : 0;
    // Byte-sized counters and no branches, so that the compiler vectorises the loop.
    constexpr std::size_t stride = 240;
    for (std::size_t first = 0; first + 1 < text.size(); first += stride) {
        const char* part = &text[first];
        std::uint8_t ends = 0;
        for (std::size_t i = 0, count = std::min(stride, text.size() - 1 - first); i < count; ++i) {
            const auto is = [&](std::size_t at, char c) { return static_cast<std::uint8_t>(part[at] == c); };
            ends += static_cast<std::uint8_t>(is(i, '\n') | (is(i, '\r') & ~is(i + 1, '\n')));
        }
        lines += ends;
    }
    return lines;
}

std::size_t lineAt(std::string_view text, std::size_t offset) {
    return 1 + countLines(text.substr(0, offset));
}

} // namespace segscope::io
