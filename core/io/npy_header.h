#pragma once

#include "core/data/array.h"

namespace segscope::io {

inline constexpr std::string_view npySignature = "\x93NUMPY";
inline constexpr std::size_t maxNpyHeaderBytes = 65'536;
inline constexpr std::size_t maxRank = 64;

/// A number or a string within a structured item. Nested ones are named "a.b" and "a[0]".
struct NpyField {
    std::string name;
    std::string type;
    std::uint64_t offset = 0;
};

struct NpyHeader {
    std::string type; ///< as NumPy spells it, such as "<f4"; empty for a structured array
    bool fortranOrder = false;
    Dimensions shape;
    std::vector<NpyField> fields{};
    std::uint64_t itemBytes = 0;
};

struct NpyFile {
    NpyHeader header;
    std::string_view data; ///< exactly the bytes that the header promises
};

/// As `parseNpy`, for a file that may be cut short: `data` is all that follows the header.
[[nodiscard]] NpyFile parseNpyHeader(std::string_view file);

/// Splits a .npy file of version 1 to 3 that holds no Python objects. Throws InputError.
[[nodiscard]] NpyFile parseNpy(std::string_view file);

/// Everything that precedes the data in a .npy file.
[[nodiscard]] std::string formatNpyHeader(const NpyHeader& header);

} // namespace segscope::io
