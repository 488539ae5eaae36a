#pragma once

#include "app/options/options.h"

#include <map>

/// A run as the flags that ask for it. The command line, the saved file and "Copy as command" all go through
/// these, so they cannot disagree.
namespace segscope {

/// The options that were given, as typed, by their names.
using Flags = std::map<std::string, std::string, std::less<>>;

/// The scenario or the defaults, changed by the other flags. Throws InputError, also for flags that cannot go
/// together.
[[nodiscard]] Run runFrom(const Flags& flags);

/// Throws InputError for a view whose options cannot go together.
void checkView(const View& view);

/// With the window's own defaults, where the run leaves a choice open: one large plot, the most telling
/// columns, and whole bins for whole numbers.
[[nodiscard]] Run forExploring(Run run, bool keepsPanes = false);

[[nodiscard]] Flags flagsOf(const Run& run);

/// The command line that reproduces a run, quoted for a POSIX shell.
[[nodiscard]] std::string commandOf(const Run& run);

} // namespace segscope
