#pragma once

#include "core/data/precision.h"
#include "core/io/file_opener.h"
#include "core/io/formats.h"

namespace segscope::io {

struct SavedArray : ObservedArray {
    MappedFile storage{}; ///< of the array
};

/// From a file of any format. A uint64 array with a value past int64 becomes float64. Throws InputError,
/// naming the file.
[[nodiscard]] SavedArray readNumbers(FileOpener& files, const ArrayName& name,
                                     std::optional<Quotes> quotes = {});

/// As `readNumbers`, but refuses such a uint64 array, since its sums would not be exact.
[[nodiscard]] SavedArray readSummands(FileOpener& files, const ArrayName& name,
                                      std::optional<Quotes> quotes = {});

[[nodiscard]] inline Array readArray(FileOpener& files, const ArrayName& name,
                                     std::optional<Quotes> quotes = {}) {
    return readSummands(files, name, quotes).array;
}

} // namespace segscope::io
