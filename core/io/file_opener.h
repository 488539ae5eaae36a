#pragma once

#include "core/io/watchlist.h"
#include "core/support/progress.h"

#include <map>

namespace segscope::io {

/// Standard input, which is "-", or any other pipe.
[[nodiscard]] bool isPipe(const std::filesystem::path& path);

/// Gives the bytes of files and of pipes.
class FileOpener {
public:
    /// Throws InputError, whose message leaves the file's name to the caller.
    [[nodiscard]] MappedFile open(const std::filesystem::path& path,
                                  const Progress& progress = ignoreProgress);

    /// The files opened so far.
    Watchlist opened;

private:
    std::map<std::filesystem::path, MappedFile> pipes_; ///< a pipe reads once, but may be named twice
};

} // namespace segscope::io
