#include "core/io/formats.h"

#include "core/io/array_table.h"
#include "core/io/binary_formats.h"
#include "core/io/csv_number.h"
#include "core/io/encoding.h"
#include "core/io/file_opener.h"
#include "core/io/input.h"
#include "core/io/raw_reader.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <format>

namespace segscope::io {
namespace {

constexpr Format textFormat{".csv", openText};
constexpr Format jsonFormat{".json", openJson};
constexpr auto formatTable = std::to_array<Format>({
    textFormat,
    {".tsv", openText},
    {".txt", openText},
    {".parquet", openParquet, isParquet},
    {".arrow", openArrowIpc, isArrowIpc},
    {".arrows", openArrowIpc, isArrowIpc},
    {".feather", openArrowIpc, isArrowIpc},
    {".fits", openFits, isFits},
    {".fit", openFits, isFits},
    {".fts", openFits, isFits},
    {".npy", openNpy, isNpy},
    {".npz", openNpz, isNpz},
    {".safetensors", openSafetensors, isSafetensors},
    jsonFormat,
    {".jsonl", openJsonLines},
    {".ndjson", openJsonLines},
});

bool endsIn(const std::filesystem::path& path, std::string_view extension) {
    return equalIgnoringCase(extension, path.extension().string());
}

bool namedAsPacked(const std::filesystem::path& path) {
    return endsIn(path, ".gz") || endsIn(path, ".zst") || endsIn(path, ".zstd");
}

[[noreturn]] void refuseAsText(std::string_view head, Purpose purpose) {
    const auto decode = [&](std::string_view encoding) {
        return purpose == Purpose::Points ? std::format("add " PARAMETER("encoding {}"), encoding)
                                          : "save it as UTF-8";
    };
    if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff")) {
        const int bits = head.substr(2).starts_with(std::string(2, '\0')) ? 32 : 16;
        throw InputError(std::format("byte 0: it is marked as UTF-{}, and text is read as UTF-8; {}", bits,
                                     decode(std::format("utf-{}", bits))));
    }
    throw InputError(
        std::format("byte {}: this is not text, so it is in a binary format that segscope does not read. "
                    "For bare numbers, put their type after the name, as in FILE:float32, or "
                    "FILE:float32x2 for pairs; if it is UTF-16 text, {}",
                    std::ranges::find_if(head, isControlByte) - head.begin(), decode("utf-16le")));
}

/// Whether the text starts as JSON does, and not as a header such as "[id],x".
bool startsAsJson(std::string_view head) {
    head = trimmed(head.substr(byteOrderMarkSize(head)));
    const std::string_view next = trimmed(head.substr(std::min<std::size_t>(head.size(), 1)));
    const auto follows = [&](std::string_view word) { return next.starts_with(word); };
    return head.starts_with('{') ||
           (head.starts_with('[') &&
            (next.empty() || next.find_first_of("0123456789-[]{\"") == 0 ||
             std::ranges::any_of(std::array{"null", "true", "false", "NaN", "Inf"}, follows)));
}

/// Finds the format by the file's name, or else its first bytes. Text in `opening` is converted to UTF-8.
const Format& identify(const std::filesystem::path& path, Opening& opening) {
    const Format* named = formatNamed(path);
    if (named != nullptr && !named->isText()) {
        return *named;
    }
    std::string head = headOf(opening.file, formatHeadBytes);
    const bool mayBeBinary = named == nullptr || looksBinary(head) || isFits(head); // whose header is text
    for (const Format& format : formatTable) {
        if (mayBeBinary && !format.isText() && format.recognises(head)) {
            return format;
        }
    }
    refuseOtherFormats(head);
    if (const std::optional<std::string>& encoding = opening.options.encoding) {
        opening.file = decoded(opening.file, *encoding, opening.progress);
        const bool marked = head.starts_with(byteOrderMark);
        head = headOf(opening.file, formatHeadBytes);
        if (marked && !head.starts_with(byteOrderMark)) {
            throw InputError("byte 0: it is marked as UTF-8; leave " PARAMETER("encoding") " out");
        }
    }
    if (looksBinary(head) || (named == nullptr && std::ranges::any_of(head.substr(0, 1024), isControlByte))) {
        refuseAsText(head, opening.purpose);
    }
    if (named != nullptr) {
        return *named;
    }
    return startsAsJson(head) ? jsonFormat : textFormat;
}

std::optional<StoredArray> bareNumbers(const ArrayName& name, const MappedFile& file,
                                       const Progress& progress) {
    const std::optional<RawLayout> layout = parseRawLayout(name.key.value_or(""));
    if (!layout || formatNamed(name.path) != nullptr) {
        return std::nullopt;
    }
    // Bare numbers may start with any bytes, so only a name can say that they are compressed.
    return rawArray(namedAsPacked(name.path) ? unpacked(file, progress) : file, *layout);
}

} // namespace

std::span<const Format> formats() {
    return formatTable;
}

const Format* formatNamed(std::filesystem::path path) {
    if (namedAsPacked(path)) {
        path.replace_extension();
    }
    const auto* found = std::ranges::find_if(
        formatTable, [&](const Format& format) { return endsIn(path, format.extension); });
    return found != formatTable.end() ? found : nullptr;
}

ArrayName::ArrayName(std::string_view text) : path(text) {
    std::error_code absent;
    if (std::filesystem::exists(path, absent)) {
        return;
    }
    // Both the path and the key may have colons of their own.
    for (std::size_t colon = text.find(':'); colon != std::string_view::npos;
         colon = text.find(':', colon + 1)) {
        const std::filesystem::path before = text.substr(0, colon);
        if (formatNamed(before) != nullptr || isPipe(before) ||
            std::filesystem::is_regular_file(before, absent)) {
            path = before;
            key = text.substr(colon + 1);
            return;
        }
    }
}

std::string ArrayName::label() const {
    return printable((path == "-" ? "standard input" : path.string()) + (key ? ':' + *key : ""));
}

std::unique_ptr<Table> openTable(const ArrayName& name, Opening opening) {
    if (const Format* named = formatNamed(name.path);
        !name.key || (named != nullptr && named->open == openFits)) {
        opening.part = name.key;
        return identify(name.path, opening).open(opening);
    }
    return tableOf(openArray(name, opening.file, opening.progress, opening.options).array, opening);
}

OpenArray openArray(const ArrayName& name, const MappedFile& file, const Progress& progress,
                    ReadOptions options) {
    if (auto bare = bareNumbers(name, file, progress)) {
        return {.array = std::move(*bare)};
    }
    Opening opening{.file = file, .options = options, .progress = progress, .purpose = Purpose::Array};
    const Format& format = identify(name.path, opening);
    // Text does not tell what type it was printed from, so its key may end with that.
    std::optional<std::string> key = name.key;
    const std::size_t colon = key.value_or("").rfind(':');
    auto stated = format.isText() ? numberTypeNamed(key.value_or("").substr(colon + 1)) : std::nullopt;
    opening.purpose = stated ? Purpose::TypedArray : Purpose::Array;
    const std::optional<std::string> beforeType =
        key && colon != std::string::npos ? std::optional(key->substr(0, colon)) : std::nullopt;
    // The wanted column's name helps to find the header.
    options.columns = {stated ? beforeType : key, std::string(noColumn)};
    const auto table = format.open(opening);
    if (std::ranges::count(table->columns(), key, &ColumnInfo::name) != 0) {
        stated.reset();
    } else if (stated) {
        key = beforeType;
    }
    return {.array = table->array(key, progress), .stated = stated};
}

} // namespace segscope::io
