#pragma once

#include "app/options/flags.h"

#include <QByteArray>

/// The .segscope file: a run's flags as JSON. docs/files.md describes it.
namespace segscope {

[[nodiscard]] bool isRunFile(const std::filesystem::path& path);

/// Paths are written relative to `folder` where they lie within it, so that it can be moved as a whole.
[[nodiscard]] QByteArray formatRunFile(const Run& run, const std::filesystem::path& folder);

/// Throws InputError.
[[nodiscard]] Flags parseRunFile(std::string_view bytes, const std::filesystem::path& folder);

/// Likewise, naming the file.
[[nodiscard]] Flags readRunFile(const std::filesystem::path& path);

/// Adds the files that the user named: points, partial results, or a saved run, whose own flags yield to
/// those that were given. Throws InputError.
[[nodiscard]] Flags withFiles(Flags flags, std::span<const std::filesystem::path> files);

} // namespace segscope
