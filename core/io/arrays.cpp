#include "core/io/arrays.h"

#include "core/error.h"
#include "core/io/npy_header.h"
#include "core/io/npz.h"
#include "core/text.h"

#include <algorithm>
#include <format>

namespace segscope::io {
namespace {

bool isArchive(const std::filesystem::path& path) {
    return equalIgnoringCase(path.extension().string(), ".npz");
}

ElementType elementTypeNamed(const std::string& type) {
    const auto* format =
        std::ranges::find(elementFormats, std::string_view(type).substr(1), &ElementFormat::npy);
    if (format == elementFormats.end()) {
        throw InputError(std::format("its type is {}; convert it with astype: ids and indices to int32 or "
                                     "int64, and data to one of {}",
                                     inQuotes(type), listed(elementFormats, &ElementFormat::name)));
    }
    return static_cast<ElementType>(format - elementFormats.begin());
}

/// A little-endian copy in C order.
Array rearranged(const Array& stored, const NpyHeader& header) {
    const Dimensions& shape = stored.shape;
    const std::uint32_t bits = formatOf(stored.values.type).bits;
    const bool swapped = header.type.front() == '>';
    ArrayBuilder result(stored.values.type, shape);
    for (std::size_t i = 0; i < stored.values.count; ++i) {
        std::size_t from = i;
        if (header.fortranOrder) {
            from = 0;
            for (std::size_t axis = shape.size(), rest = i; axis-- > 0; rest /= shape[axis]) {
                from = from * shape[axis] + rest % shape[axis];
            }
        }
        result.set(i, swapped ? __builtin_bswap64(stored.values[from]) >> (64 - bits) : stored.values[from]);
    }
    return std::move(result).finish();
}

Array arrayIn(const MappedFile& file) {
    const NpyFile npy = parseNpy(file.bytes);
    const Array stored{.shape = npy.header.shape,
                       .values = {.data = std::as_bytes(std::span(npy.data)).data(),
                                  .count = elementCount(npy.header.shape),
                                  .type = elementTypeNamed(npy.header.type)},
                       .owner = file.owner};
    return npy.header.fortranOrder || npy.header.type.front() == '>' ? rearranged(stored, npy.header)
                                                                     : stored;
}

} // namespace

ArrayName::ArrayName(std::string_view text) : path(text) {
    // Both the path and the key may have colons of their own.
    for (std::size_t colon = text.find(':'); colon != std::string_view::npos;
         colon = text.find(':', colon + 1)) {
        if (isArchive(text.substr(0, colon))) {
            path = text.substr(0, colon);
            key = text.substr(colon + 1);
            return;
        }
    }
}

Array readArray(const ArrayName& name) {
    try {
        const MappedFile file = mapFile(name.path);
        if (!isArchive(name.path) && !equalIgnoringCase(name.path.extension().string(), ".npy")) {
            throw InputError("an array is FILE.npy or FILE.npz:key");
        }
        return arrayIn(isArchive(name.path) ? unpackNpz(file, name.key) : file);
    } catch (const InputError& error) {
        throw InputError(std::format(
            "{}: {}", printable(name.path.string() + (name.key ? ':' + *name.key : "")), error.what()));
    }
}

} // namespace segscope::io
