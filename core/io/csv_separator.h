#pragma once

#include "core/io/csv_sample.h"
#include "core/io/read_options.h"

namespace segscope::io {

/// The sample of the separator that the text really uses. `spaced` is `text` as `squeezeSpaces` leaves it.
/// Throws InputError where that is in doubt.
[[nodiscard]] CsvSample bestSample(std::string_view text, std::string_view spaced,
                                   const ReadOptions& options);

} // namespace segscope::io
