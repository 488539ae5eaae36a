#include "core/io/mapped_file.h"

#include "core/error.h"

#include <arrow/buffer.h>
#include <arrow/io/file.h>
#include <arrow/result.h>

namespace segscope::io {

MappedFile mapFile(const std::filesystem::path& path) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) {
        throw InputError("cannot read it: " + error.message());
    }
    if (size == 0) {
        throw InputError("the file is empty");
    }
    const auto file = arrow::io::MemoryMappedFile::Open(path.string(), arrow::io::FileMode::READ);
    const auto buffer = file.ok() ? (*file)->ReadAt(0, static_cast<std::int64_t>(size)) : file.status();
    if (!buffer.ok()) {
        throw InputError("cannot read it: " + buffer.status().ToStringWithoutContextLines());
    }
    return {.bytes = std::string_view(**buffer), .owner = *buffer};
}

} // namespace segscope::io
