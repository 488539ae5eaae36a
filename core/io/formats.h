#pragma once

#include "core/io/table.h"

namespace segscope::io {

struct Format {
    std::string_view extension;
    std::unique_ptr<Table> (*open)(const Opening& opening);
    /// Whether a file's first bytes are this format's. Null for text.
    bool (*recognises)(std::string_view head) = nullptr;

    [[nodiscard]] bool isText() const { return recognises == nullptr; }
};

[[nodiscard]] std::span<const Format> formats();

/// The format for the path's extension, ignoring a compression suffix. Null if it is unknown.
[[nodiscard]] const Format* formatNamed(std::filesystem::path path);

/// A file, and perhaps after a colon a part of it: a column, an array's key, or the type of bare numbers.
struct ArrayName {
    explicit ArrayName(std::string_view text);

    std::filesystem::path path;
    std::optional<std::string> key;

    /// As it is typed.
    [[nodiscard]] std::string text() const { return path.string() + (key ? ':' + *key : ""); }
    /// For a message.
    [[nodiscard]] std::string label() const;

    bool operator==(const ArrayName&) const = default;
};

/// These throw InputError, and leave the file's name to the caller.

/// The table that a name stands for. `opening` has the file.
[[nodiscard]] std::unique_ptr<Table> openTable(const ArrayName& name, Opening opening);

struct OpenArray {
    StoredArray array;
    std::optional<NumberType> stated{}; ///< the type that numbers had before they were written as text
};

[[nodiscard]] OpenArray openArray(const ArrayName& name, const MappedFile& file, const Progress& progress,
                                  ReadOptions options = {});

} // namespace segscope::io
