#pragma once

#include "core/array.h"

namespace segscope::io {

inline constexpr std::size_t maxNpyHeaderBytes = 65'536;

inline constexpr std::size_t maxRank = 64;

/// NumPy has no bfloat16, and saves that of JAX and TensorFlow as two opaque bytes.
inline constexpr std::string_view bfloat16Code = "V2";

struct NpyHeader {
    std::string type; ///< as NumPy spells it, such as "<f4"
    bool fortranOrder = false;
    Dimensions shape;
};

struct NpyFile {
    NpyHeader header;
    std::string_view data; ///< exactly the bytes that the header promises
};

/// As `parseNpy`, for a file that may be cut short: `data` is all that follows the header.
[[nodiscard]] NpyFile parseNpyHeader(std::string_view file);

/// Splits a .npy file of version 1 to 3 that holds plain numbers. Throws InputError.
[[nodiscard]] NpyFile parseNpy(std::string_view file);

/// Everything that precedes the data in a .npy file.
[[nodiscard]] std::string formatNpyHeader(const NpyHeader& header);

} // namespace segscope::io
