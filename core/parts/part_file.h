#pragma once

#include "core/parts/part.h"

/// The bytes of a .segpart file; docs/parts.md describes them.
namespace segscope {

[[nodiscard]] std::string formatPart(const Part& part);

/// Throws InputError, and leaves the file's name to the caller.
[[nodiscard]] Part parsePart(std::string_view bytes);

} // namespace segscope
