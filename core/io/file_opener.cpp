#include "core/io/file_opener.h"

#include "core/io/spool.h"
#include "core/support/error.h"

namespace segscope::io {
namespace {

MappedFile drainPipe(const std::filesystem::path& path, const Progress& progress) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> named(
        path == "-" ? nullptr : std::fopen(path.c_str(), "rbe"), std::fclose);
    std::FILE* pipe = path == "-" ? stdin : named.get();
    Spool spool;
    std::vector<char> piece(std::size_t{1} << 20U);
    while (pipe != nullptr && std::feof(pipe) == 0 && std::ferror(pipe) == 0) {
        progress(0, 1);
        spool.append(std::span(piece).first(std::fread(piece.data(), 1, piece.size(), pipe)));
    }
    if (pipe == nullptr || std::ferror(pipe) != 0) {
        refuseUnreadable();
    }
    if (spool.size() == 0) {
        throw InputError("nothing came through the pipe");
    }
    return std::move(spool).finish();
}

} // namespace

bool isPipe(const std::filesystem::path& path) {
    std::error_code absent;
    return path == "-" || std::filesystem::is_fifo(path, absent);
}

MappedFile FileOpener::open(const std::filesystem::path& path, const Progress& progress) {
    if (!isPipe(path)) {
        return opened.map(path);
    }
    if (!pipes_.contains(path)) {
        pipes_.emplace(path, drainPipe(path, progress));
    }
    return pipes_.at(path);
}

} // namespace segscope::io
