#pragma once

#include "core/array.h"

namespace segscope::io {

inline constexpr std::size_t maxNpyHeaderBytes = 65'536;

inline constexpr std::size_t maxRank = 64;

struct NpyHeader {
    std::string type; ///< as NumPy spells it, such as "<f4"
    bool fortranOrder = false;
    Dimensions shape;
};

struct NpyFile {
    NpyHeader header;
    std::string_view data; ///< exactly the bytes that the header promises
};

/// Splits a .npy file of version 1 to 3 that holds plain numbers. Throws InputError.
[[nodiscard]] NpyFile parseNpy(std::string_view file);

/// Everything that precedes the data in a .npy file.
[[nodiscard]] std::string formatNpyHeader(const NpyHeader& header);

} // namespace segscope::io
