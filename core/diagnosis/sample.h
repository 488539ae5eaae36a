#pragma once

#include "core/diagnosis/inquiry.h"

namespace segscope::diagnosis {

/// Whether a sample of a long input shows that `model` moves rows against the evidence, which saves its
/// replay.
[[nodiscard]] bool sampleRefutes(const Inquiry& inquiry, const Model& model);

} // namespace segscope::diagnosis
