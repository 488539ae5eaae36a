#pragma once

#include "core/platform/mapped_file.h"
#include "core/support/progress.h"

#include <limits>
#include <span>
#include <string>
#include <vector>

struct zip;

namespace segscope::io {

/// Throws InputError.
class NpzArchive {
public:
    explicit NpzArchive(MappedFile file);

    /// The names of its arrays.
    [[nodiscard]] std::vector<std::string> keys() const;

    /// The .npy file of the array at index `entry`, or only its first `most` bytes.
    [[nodiscard]] MappedFile unpack(std::size_t entry, const Progress& progress,
                                    std::size_t most = std::numeric_limits<std::size_t>::max()) const;

private:
    MappedFile file_;
    std::shared_ptr<zip> zip_;
};

struct NpzEntry {
    std::string key;
    std::string npyFile;
};

/// An archive, not compressed, as numpy.savez writes it.
[[nodiscard]] std::string packNpz(std::span<const NpzEntry> entries);

} // namespace segscope::io
