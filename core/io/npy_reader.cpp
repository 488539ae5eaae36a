// .npy files, and .npz archives of them.
#include "core/io/array_table.h"
#include "core/io/input.h"
#include "core/io/npy_header.h"
#include "core/io/npz.h"
#include "core/support/text.h"

#include <unicode/unistr.h>

#include <format>

namespace segscope::io {
namespace {

NumberType checkedType(const std::string& code) {
    const std::optional<NumberType> type = realOrComplexTypeCoded(code);
    if (!type) {
        throw InputError(std::format(
            "its type {} is not a real number of up to 8 bytes, or a time in weeks to nanoseconds",
            inQuotes(code)));
    }
    return *type;
}

/// One field of every item. An unstructured array is treated as having a single field.
StoredArray fieldOf(const MappedFile& file, const NpyFile& npy, const NpyField& field) {
    const NpyHeader& header = npy.header;
    const auto start = static_cast<std::size_t>(npy.data.data() - file.bytes.data());
    StoredArray array{.file = file.part(start + std::min(field.offset, npy.data.size())),
                      .type = checkedType(field.type),
                      .shape = header.shape,
                      .strides = stridesOf(header.shape, header.itemBytes, header.fortranOrder)};
    if (array.type.complex) {
        array.shape.push_back(2);
        array.strides.push_back(array.type.bytes);
    }
    return array;
}

/// The bytes of an item of NumPy's fixed-width text, such as "<U5" or "|S5". Nothing for another type.
std::optional<std::size_t> textBytesOf(std::string_view code) {
    const bool wide = code.starts_with("<U");
    const auto length =
        wide || code.starts_with("|S") ? parseWhole<std::uint32_t>(code.substr(2)) : std::nullopt;
    return length ? std::optional(std::size_t{*length} * (wide ? 4 : 1)) : std::nullopt;
}

/// As `fieldOf`, for such text.
StoredTexts textsOf(const MappedFile& file, const NpyFile& npy, const NpyField& field) {
    return {.count = elementCount(npy.header.shape),
            .at = [file, data = npy.data, pitch = npy.header.itemBytes, field](std::uint64_t index) {
                const std::string_view item =
                    data.substr(index * pitch + field.offset, textBytesOf(field.type).value_or(0));
                std::string text(item);
                if (field.type.starts_with("<U")) {
                    std::vector<UChar32> characters(item.size() / 4);
                    std::ranges::copy(item, reinterpret_cast<char*>(characters.data()));
                    text.clear();
                    icu::UnicodeString::fromUTF32(characters.data(),
                                                  static_cast<std::int32_t>(characters.size()))
                        .toUTF8String(text);
                }
                return text.erase(text.find_last_not_of('\0') + 1);
            }};
}

StoredArray plainArrayIn(const MappedFile& file) {
    const NpyFile npy = parseNpy(file.bytes);
    if (npy.header.type.empty()) {
        throw InputError("it is a structured array, which is read only from a file of its own");
    }
    return fieldOf(file, npy, {.name = {}, .type = npy.header.type});
}

std::unique_ptr<Table> npyTable(const MappedFile& file, const Opening& opening) {
    const auto npy = std::make_shared<const NpyFile>(parseNpy(file.bytes));
    if (!npy->header.type.empty()) {
        return tableOf(fieldOf(file, *npy, {.name = {}, .type = npy->header.type}), opening);
    }
    std::vector<NamedArray> fields;
    for (const NpyField& field : npy->header.fields) {
        const std::optional<NumberType> type = numberTypeCoded(field.type);
        fields.push_back({.column = columnFor(field.name, type.value_or(NumberType{}), type ? 1 : 0),
                          .open = [file, npy, &field](const Progress& /*progress*/) {
                              return fieldOf(file, *npy, field);
                          }});
        if (textBytesOf(field.type) && npy->header.shape.size() == 1) {
            fields.back().column.content = Content::Text;
            fields.back().openTexts = [file, npy, &field](const Progress& /*progress*/) {
                return textsOf(file, *npy, field);
            };
        }
    }
    return tableOf(std::move(fields));
}

ColumnInfo columnOfEntry(const NpzArchive& archive, std::size_t entry, const std::string& key) {
    // Outside the try, or a damaged array would be passed over, and the next one binned in its place.
    const MappedFile start = archive.unpack(entry, ignoreProgress, 2 * maxNpyHeaderBytes);
    try {
        const NpyHeader header = parseNpyHeader(start.bytes).header;
        if (textBytesOf(header.type) && header.shape.size() == 1) {
            return {.name = key, .kind = ColumnKind::Other, .content = Content::Text};
        }
        const NumberType type = checkedType(header.type);
        return type.complex ? ColumnInfo{.name = key, .kind = ColumnKind::Other}
                            : columnFor(key, type, header.shape.size());
    } catch (const InputError&) {
        // A long array's checksum lies at its end, and its header may be what is damaged.
        std::ignore = archive.unpack(entry, ignoreProgress);
        return {.name = key, .kind = ColumnKind::Other}; // if it is chosen by name, reading it says why
    }
}

} // namespace

bool isNpy(std::string_view head) {
    return head.starts_with(npySignature);
}

/// Spreadsheets are zip archives too, so this goes by the name of the first entry.
bool isNpz(std::string_view head) {
    constexpr std::size_t lengthOffset = 26;
    constexpr std::size_t nameOffset = 30;
    if (!head.starts_with("PK\3\4") || head.size() < nameOffset) {
        return false;
    }
    std::uint16_t length = 0;
    std::memcpy(&length, &head[lengthOffset], sizeof length);
    return head.substr(nameOffset, length).ends_with(".npy");
}

std::unique_ptr<Table> openNpy(const Opening& opening) {
    return npyTable(unpacked(opening.file, opening.progress), opening);
}

std::unique_ptr<Table> openNpz(const Opening& opening) {
    const auto archive = std::make_shared<const NpzArchive>(unpacked(opening.file, opening.progress));
    const std::vector<std::string> keys = archive->keys();
    // A lone vector keeps its name.
    if (keys.size() == 1 && opening.purpose == Purpose::Points &&
        !columnOfEntry(*archive, 0, keys[0]).isAxis()) {
        return npyTable(archive->unpack(0, opening.progress), opening);
    }
    checkColumnCount(keys.size(), "array");
    std::vector<NamedArray> arrays;
    for (std::size_t entry = 0; entry < keys.size(); ++entry) {
        opening.progress(entry, keys.size());
        arrays.push_back({.column = columnOfEntry(*archive, entry, keys[entry]),
                          .open = [archive, entry](const Progress& progress) {
                              return plainArrayIn(archive->unpack(entry, progress));
                          }});
        if (arrays.back().column.content == Content::Text) {
            arrays.back().openTexts = [archive, entry](const Progress& progress) {
                const MappedFile file = archive->unpack(entry, progress);
                const NpyFile npy = parseNpy(file.bytes);
                return textsOf(file, npy, {.name = {}, .type = npy.header.type});
            };
        }
    }
    return tableOf(std::move(arrays));
}

} // namespace segscope::io
