#pragma once

#include "app/options/flags.h"

#include <QByteArray>

/// The .segscope file: a run's flags as JSON. docs/files.md describes it.
namespace segscope {

[[nodiscard]] bool isRunFile(const std::filesystem::path& path);

/// Paths are written relative to `folder` where they lie within it, so that it can be moved as a whole.
[[nodiscard]] QByteArray formatRunFile(const Run& run, const std::filesystem::path& folder);

/// Throws InputError.
[[nodiscard]] RunFlags parseRunFile(std::string_view bytes, const std::filesystem::path& folder);

/// Likewise, naming the file.
[[nodiscard]] RunFlags readRunFile(const std::filesystem::path& path);

/// If `flags.file` is a saved run: its flags, with the others given here in their place. Otherwise `flags`.
[[nodiscard]] RunFlags withSavedRun(const RunFlags& flags);

} // namespace segscope
