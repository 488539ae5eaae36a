#pragma once

#include "core/platform/mapped_file.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/result.h>

namespace segscope::io {

inline void orRefuse(const arrow::Status& status) {
    if (!status.ok()) {
        throw InputError(
            (status.IsNotImplemented() ? "it cannot be read: " : "it is cut short or corrupt: ") +
            printable(status.message()));
    }
}

template <class T>
[[nodiscard]] T orRefuse(arrow::Result<T> result) {
    orRefuse(result.status());
    return std::move(result).ValueUnsafe();
}

/// The file must outlive the reader.
[[nodiscard]] inline std::shared_ptr<arrow::io::BufferReader> readerOf(const MappedFile& file) {
    return std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(file.bytes));
}

} // namespace segscope::io
