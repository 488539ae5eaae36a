#include "core/io/formats.h"

#include "core/error.h"
#include "core/io/array_table.h"
#include "core/io/input.h"
#include "core/io/raw_reader.h"
#include "core/text.h"

#include <format>

namespace segscope::io {
namespace {

constexpr auto formatTable = std::to_array<Format>({
    {".csv", "", openText},
    {".tsv", "", openText},
    {".txt", "", openText},
    {".parquet", "PAR1", openParquet},
    {".arrow", "ARROW1", openArrowIpc},
    {".arrows", "\xff\xff\xff\xff", openArrowIpc},
    {".feather", "", openArrowIpc},
    {".npy", "\x93NUMPY", openNpy},
    {".npz", "", openNpz},
    {".json", "[", openJson},
    {".json", "{", openJson},
});

bool endsIn(const std::filesystem::path& path, std::string_view extension) {
    return equalIgnoringCase(extension, path.extension().string());
}

bool namedAsPacked(const std::filesystem::path& path) {
    return endsIn(path, ".gz") || endsIn(path, ".zst") || endsIn(path, ".zstd");
}

const Format& formatFor(const std::filesystem::path& path, const MappedFile& file) {
    if (const Format* named = formatNamed(path)) {
        return *named;
    }
    const std::string head = headOf(file, 1024);
    for (const Format& format : formatTable) {
        if (!format.signature.empty() && head.starts_with(format.signature)) {
            return format;
        }
    }
    if (std::ranges::any_of(head, [](unsigned char c) { return c < '\t'; })) {
        throw InputError("this is not text, Parquet, Arrow, .npy, .npz or JSON, whether plain, gzip or zstd. "
                         "Save a spreadsheet as CSV, and unpack other archives; for bare numbers, put their "
                         "type after the name, as in FILE:float32, or FILE:float32x2 for pairs");
    }
    return formatTable.front();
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

std::unique_ptr<Table> openTable(const ArrayName& name, const Opening& opening) {
    if (!name.key) {
        return formatFor(name.path, opening.file).open(opening);
    }
    return tableOf(openArray(name, opening.file, opening.progress, opening.options).array, opening);
}

OpenArray openArray(const ArrayName& name, const MappedFile& file, const Progress& progress,
                    const ReadOptions& options) {
    if (auto bare = bareNumbers(name, file, progress)) {
        return {.array = std::move(*bare)};
    }
    const Format& format = formatFor(name.path, file);
    // Text does not tell what type it was printed from, so its key may end with that.
    std::optional<std::string> key = name.key;
    const std::size_t colon = key.value_or("").rfind(':');
    auto stated = format.open == openText || format.open == openJson
                      ? numberTypeNamed(key.value_or("").substr(colon + 1))
                      : std::nullopt;
    const auto table = format.open({.file = file,
                                    .options = options,
                                    .progress = progress,
                                    .purpose = stated ? Purpose::TypedArray : Purpose::Array});
    if (std::ranges::count(table->columns(), key, &ColumnInfo::name) != 0) {
        stated.reset();
    } else if (stated && key) {
        key = colon == std::string::npos ? std::nullopt : std::optional(key->substr(0, colon));
    }
    return {.array = table->array(key, progress), .stated = stated};
}

} // namespace segscope::io
