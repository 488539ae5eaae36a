#pragma once

#include "core/data/array.h"
#include "core/data/number_type.h"
#include "core/platform/mapped_file.h"

namespace segscope::io {

/// An array as it lies in a file, in any type and order.
struct StoredArray {
    MappedFile file; ///< from its first element on
    NumberType type;
    Dimensions shape;
    Dimensions strides; ///< in bytes
    bool whole = false; ///< it was text, in which every number was written as an integer

    /// The elements whose index along `axis` is `index`.
    [[nodiscard]] StoredArray slice(std::size_t axis, std::uint64_t index) const;

    /// Converted to `to`, in C order. It is copied only if it is not in that form already.
    [[nodiscard]] StoredArray packedAs(ElementType to) const;
    /// As `packedAs`, but returns an `Array`.
    [[nodiscard]] Array as(ElementType to) const;

    /// The same elements as a vector, in C order. Throws InputError where they are complex.
    [[nodiscard]] StoredArray flattened() const;
};

/// The strides of contiguous items.
[[nodiscard]] Dimensions stridesOf(const Dimensions& shape, std::uint64_t itemBytes,
                                   bool fortranOrder = false);

/// A contiguous array in C order.
[[nodiscard]] StoredArray packedArray(MappedFile file, NumberType type, Dimensions shape);

} // namespace segscope::io
