#pragma once

#include "core/data/array.h"
#include "core/io/number_type.h"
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

    /// In C order: in place where it is so already, and otherwise a copy.
    [[nodiscard]] StoredArray packedAs(ElementType to) const;
    /// Likewise.
    [[nodiscard]] Array as(ElementType to) const;

    /// The same elements as a vector, in C order.
    [[nodiscard]] StoredArray flattened() const;
};

/// Of items that follow each other with no gaps.
[[nodiscard]] Dimensions stridesOf(const Dimensions& shape, std::uint64_t itemBytes,
                                   bool fortranOrder = false);

/// In C order, with no gaps.
[[nodiscard]] StoredArray packedArray(MappedFile file, NumberType type, Dimensions shape);

} // namespace segscope::io
