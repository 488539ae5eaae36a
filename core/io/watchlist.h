#pragma once

#include "core/platform/mapped_file.h"

#include <vector>

namespace segscope::io {

/// Memory-mapped files, which another program may truncate or rewrite while they are read. The data is then a
/// mix of versions, or zeros, so readers must check afterwards. A copy of the list watches the same files,
/// from any thread.
class Watchlist {
public:
    /// Throws InputError, whose message leaves the file's name to the caller.
    [[nodiscard]] MappedFile map(const std::filesystem::path& path);

    /// Whether a file changed while it was mapped. Appending does not count as a change.
    [[nodiscard]] bool anyChanged() const;
    /// Throws InputError with the name of such a file.
    void checkUnchanged() const;

    /// Returns `work()`, or throws if a file changed. That error replaces any error from `work`, since the
    /// change would explain it.
    [[nodiscard]] auto whileUnchanged(const auto& work) const {
        try {
            auto result = work();
            checkUnchanged();
            return result;
        } catch (...) {
            checkUnchanged();
            throw;
        }
    }

private:
    class File;

    std::vector<std::shared_ptr<File>> files_;
};

} // namespace segscope::io
