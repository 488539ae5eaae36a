#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace segscope::io {

inline constexpr std::size_t maxNpyHeaderBytes = 65'536;

struct NpyHeader {
    std::string type; ///< as NumPy spells it, such as "<f4"
    bool fortranOrder = false;
    std::vector<std::uint64_t> shape;
};

struct NpyFile {
    NpyHeader header;
    std::string_view data; ///< exactly the bytes that the header promises
};

/// Splits a .npy file of version 1 to 3 that holds plain numbers. Throws InputError.
[[nodiscard]] NpyFile parseNpy(std::string_view file);

/// Everything that precedes the data in a .npy file.
[[nodiscard]] std::string formatNpyHeader(const NpyHeader& header);

/// As Python prints it: "()", "(3,)", "(3, 2)".
[[nodiscard]] std::string formatShape(const std::vector<std::uint64_t>& shape);

} // namespace segscope::io
