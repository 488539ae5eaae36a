#include "core/io/stored_array.h"

#include "core/io/spool.h"
#include "core/support/progress.h"

namespace segscope::io {
namespace {

MappedFile copyInCOrder(const StoredArray& array, ElementType to) {
    const Dimensions shape = array.shape.empty() ? Dimensions{1} : array.shape;
    const std::uint64_t stride = array.strides.empty() ? 0 : array.strides.back();
    const std::size_t bytes = formatOf(to).bytes();
    Spool spool;
    std::vector<std::byte> piece;
    forEachChunk(elementCount(shape), std::size_t{1} << 20U, ignoreProgress,
                 [&](std::size_t first, std::size_t count) {
                     piece.resize(count * bytes);
                     for (std::size_t done = 0; done < count;) {
                         std::uint64_t offset = 0;
                         for (std::size_t axis = array.shape.size(), rest = first + done; axis-- > 0;
                              rest /= shape[axis]) {
                             offset += rest % shape[axis] * array.strides[axis];
                         }
                         const std::size_t run =
                             std::min(count - done, shape.back() - (first + done) % shape.back());
                         convertNumbers(array.type, &array.file.bytes[offset],
                                        static_cast<std::int64_t>(stride), run, to, &piece[done * bytes]);
                         done += run;
                     }
                     spool.append(std::span(piece));
                     array.file.release();
                 });
    return std::move(spool).finish();
}

} // namespace

Dimensions stridesOf(const Dimensions& shape, std::uint64_t itemBytes, bool fortranOrder) {
    Dimensions strides(shape.size());
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const std::size_t axis = fortranOrder ? i : shape.size() - 1 - i;
        strides[axis] = itemBytes;
        itemBytes *= shape[axis];
    }
    return strides;
}

StoredArray packedArray(MappedFile file, NumberType type, Dimensions shape) {
    Dimensions strides = stridesOf(shape, type.bytes);
    return {.file = std::move(file), .type = type, .shape = std::move(shape), .strides = std::move(strides)};
}

StoredArray StoredArray::slice(std::size_t axis, std::uint64_t index) const {
    StoredArray part = *this;
    part.file = file.part(elementCount(shape) == 0 ? 0 : index * strides[axis]);
    part.shape.erase(part.shape.begin() + static_cast<std::ptrdiff_t>(axis));
    part.strides.erase(part.strides.begin() + static_cast<std::ptrdiff_t>(axis));
    return part;
}

StoredArray StoredArray::packedAs(ElementType to) const {
    const bool already = type.is(to) && strides == stridesOf(shape, type.bytes);
    return packedArray(already ? file : copyInCOrder(*this, to), numberTypeOf(to), shape);
}

Array StoredArray::as(ElementType to) const {
    const MappedFile packed = packedAs(to).file;
    return {.shape = shape,
            .values = {.data = std::as_bytes(std::span(packed.bytes)).data(),
                       .count = elementCount(shape),
                       .type = to},
            .owner = packed.owner};
}

StoredArray StoredArray::flattened() const {
    if (type.complex) {
        throw InputError("it is " + type.name() + ", and a column of points must be real");
    }
    if (shape.size() == 1) {
        return *this;
    }
    if (strides == stridesOf(shape, type.bytes)) {
        return packedArray(file, type, {elementCount(shape)});
    }
    return packedArray(copyInCOrder(*this, ElementType::Float64), {}, {elementCount(shape)});
}

} // namespace segscope::io
