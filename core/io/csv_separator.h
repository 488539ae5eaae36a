#pragma once

#include "core/io/csv_sample.h"
#include "core/io/read_options.h"

namespace segscope::io {

/// The sample split by the separator that the text really uses. `spaced` is `text` after `squeezeSpaces`.
/// Throws InputError if the separator is ambiguous.
[[nodiscard]] CsvSample bestSample(std::string_view text, std::string_view spaced,
                                   const ReadOptions& options);

} // namespace segscope::io
