#pragma once

#include "core/array.h"
#include "core/io/mapped_file.h"
#include "core/precision.h"

#include <filesystem>
#include <optional>

namespace segscope::io {

/// `FILE.npy`, or `FILE.npz:key`. An archive of one array needs no key.
struct ArrayName {
    explicit ArrayName(std::string_view text);

    std::filesystem::path path;
    std::optional<std::string> key;

    /// As it is typed.
    [[nodiscard]] std::string text() const { return path.string() + (key ? ':' + *key : ""); }

    bool operator==(const ArrayName&) const = default;
};

/// Any rank, order and byte order, of an `ElementType`. Throws InputError, naming the file.
[[nodiscard]] Array readArray(const ArrayName& name);

/// An array of any real type, in an `ElementType` that holds it.
struct Numbers {
    Array array;
    std::string type; ///< as it was saved, such as "uint8"
    Precision precision = precisions::float64;
};

/// As `readArray`. A uint64 array with a value past int64 becomes float64.
[[nodiscard]] Numbers readNumbers(const ArrayName& name);
/// Likewise, but that one is refused, since its sums would not be exact.
[[nodiscard]] Array readSummable(const ArrayName& name);
[[nodiscard]] Numbers numbersIn(const MappedFile& npyFile);

} // namespace segscope::io
