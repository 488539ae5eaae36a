#include "app/output/output.h"
#include "core/io/npy_header.h"

#include <QIODevice>

namespace segscope {

bool writeNpy(const Exportable& result, QIODevice& file) {
    const auto write = [&](std::span<const std::byte> bytes) {
        return file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)) ==
               std::ssize(bytes);
    };
    const Array& array = result.array;
    const std::string header = io::formatNpyHeader(
        {.type = '<' + std::string(formatOf(array.values.type).npy), .shape = array.shape});
    return write(std::as_bytes(std::span(header))) && write(array.bytes());
}

} // namespace segscope
