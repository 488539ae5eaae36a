#include "app/output/output.h"
#include "core/io/npy_header.h"

#include <QIODevice>

namespace segscope {

bool writeNpy(const Result& result, QIODevice& file) {
    const auto write = [&](std::span<const std::byte> bytes) {
        return file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)) ==
               std::ssize(bytes);
    };
    const Grid& grid = result.primary().histogram.grid;
    const std::string header =
        io::formatNpyHeader({.type = "<i8", .shape = {grid.shape().nx(), grid.shape().ny()}});
    return write(std::as_bytes(std::span(header))) && write(std::as_bytes(grid.counts()));
}

} // namespace segscope
