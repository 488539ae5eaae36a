#pragma once

#include "core/diagnosis/inquiry.h"

namespace segscope::diagnosis {

/// Whether a sample of a long input shows that `model` moves rows to bins that fit the output no better, so
/// that a full replay can be skipped.
[[nodiscard]] bool sampleRefutes(const Inquiry& inquiry, const Model& model);

} // namespace segscope::diagnosis
