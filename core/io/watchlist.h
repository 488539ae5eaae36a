#pragma once

#include "core/platform/mapped_file.h"

#include <vector>

namespace segscope::io {

/// Files that are read through a mapping, under which another program may cut them short or rewrite them.
/// What was read is then a mixture or zeros, so whoever reads must check afterwards. A copy watches the same
/// files, from any thread.
class Watchlist {
public:
    /// Throws InputError, whose message leaves the file's name to the caller.
    [[nodiscard]] MappedFile map(const std::filesystem::path& path);

    /// Whether a file changed while it was mapped. Bytes that are appended to one are no change.
    [[nodiscard]] bool anyChanged() const;
    /// Throws InputError with the name of such a file.
    void checkUnchanged() const;

    /// Gives `work()`, unless a file changed. That also explains any error of the work's, and takes its
    /// place.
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
