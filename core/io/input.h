#pragma once

#include "core/platform/mapped_file.h"
#include "core/support/progress.h"

#include <string>

namespace arrow::io {
class InputStream;
}

namespace segscope::io {

/// A file's contents from start to end, unpacked if they are gzip or zstd. Throws InputError.
class ByteStream {
public:
    explicit ByteStream(MappedFile file);

    /// Appends `size` more bytes, or fewer at the end, and tells whether there were any.
    bool read(std::string& text, std::size_t size);

    /// Reports progress, and releases the pages that have been read.
    void report(const Progress& progress) const;

private:
    MappedFile file_;
    std::shared_ptr<arrow::io::InputStream> packed_;
    std::shared_ptr<arrow::io::InputStream> stream_;
};

/// The first `size` bytes of the contents.
[[nodiscard]] std::string headOf(const MappedFile& file, std::size_t size);

/// All the contents, for a format that is not read in order.
[[nodiscard]] MappedFile unpacked(const MappedFile& file, const Progress& progress);

} // namespace segscope::io
