#pragma once

#include "core/io/spool.h"
#include "core/io/table.h"

#include <unordered_map>

namespace segscope::io {

/// Expressions are evaluated this many rows at a time, which fit a core's cache.
inline constexpr std::size_t chunkRows = std::size_t{1} << 15U;

/// A column of text, with a dictionary for each chunk. So a test of its words costs little where they repeat,
/// and memory stays bounded where they do not.
struct TextColumn {
    MappedFile codes;                ///< a uint16 for each row; 0 is a missing value
    MappedFile words;                ///< for each chunk: their count, where each starts, and their bytes
    std::vector<std::size_t> starts; ///< of each chunk in `words`

    /// As a dictionary array, whose first word is a null.
    [[nodiscard]] Cells chunk(std::size_t index) const;
};

class TextColumnBuilder {
public:
    explicit TextColumnBuilder(std::size_t budget) : codes_(budget / 2), words_(budget / 2) {}

    /// The cells of a text file are trimmed, and NA among them is missing. Throws InputError unless they are
    /// text.
    void append(const Cells& cells, bool ofTextFile);

    /// What `rewind` goes back to.
    void remember() { remembered_ = open_; }
    void rewind();

    [[nodiscard]] TextColumn finish() &&;

private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void; // NOLINT(readability-identifier-naming)
    };
    /// The chunk that is being filled.
    struct OpenChunk {
        std::size_t index = 0;
        std::vector<std::uint16_t> codes;
        std::unordered_map<std::string, std::uint16_t, Hash, std::equal_to<>> known;
        std::vector<std::int64_t> offsets{0, 0};
        std::string bytes;
    };

    [[nodiscard]] std::uint16_t codeOf(std::string_view text, bool ofTextFile);
    void closeChunk();

    Spool codes_;
    Spool words_;
    std::vector<std::size_t> starts_;
    OpenChunk open_;
    OpenChunk remembered_;
};

} // namespace segscope::io
