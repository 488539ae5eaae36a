#pragma once

#include "core/platform/mapped_file.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/builder.h>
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

/// Of UTF-8, from `textAt(row)`. An empty text is a null.
[[nodiscard]] std::shared_ptr<arrow::Array> textCells(std::size_t rows, const auto& textAt) {
    arrow::StringBuilder texts;
    orRefuse(texts.Reserve(static_cast<std::int64_t>(rows)));
    for (std::size_t row = 0; row < rows; ++row) {
        if (const auto text = textAt(row); text.empty()) {
            texts.UnsafeAppendNull();
        } else if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) {
            orRefuse(texts.Append(text));
        } else {
            orRefuse(texts.Append(asUtf8(std::string(text))));
        }
    }
    return orRefuse(texts.Finish());
}

/// Seconds since 1970 as timestamps, to the microsecond. What lies outside the calendar is a null.
[[nodiscard]] std::shared_ptr<arrow::Array> timeCells(std::span<const double> seconds);

/// Has Arrow register its compute functions, unless it has already.
void useArrowCompute();

} // namespace segscope::io
