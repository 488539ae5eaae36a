#pragma once

#include "app/figure/view.h"
#include "app/run/request.h"

/// A run as the flags that ask for it. The command line, the saved file and "Copy as command" all go through
/// these, so they cannot disagree.
namespace segscope {

/// What to compute, and how to draw it.
struct Run {
    Request request;
    View view{};
};

/// As typed. A switch has an empty value.
struct RunFlags {
    using Flag = std::optional<std::string>;

    Flag file, x, y, weight, reduce, decimal, header, separator, quotes, encoding, strict;
    Flag moreFiles; ///< see `pathsIn`
    Flag ids, data, segments;
    Flag scenario, samples, seed, mean, sigma, rho;
    Flag component; ///< several, with semicolons between
    Flag bins, range;
    Flag engine, backend, device, kernel, timeLimit, observed, exact, rtol, atol;
    Flag pane, difference, colourMap, scale, limits, window, theme, title, size, bare;
};

struct FlagInfo {
    enum class Kind : std::uint8_t { Text, Switch, Path, Paths };

    std::string_view group; ///< in a saved file
    std::string_view name;  ///< there, and after "--"
    RunFlags::Flag RunFlags::* member;
    Kind kind = Kind::Text;
};

[[nodiscard]] std::span<const FlagInfo> flagTable();

/// Several paths as one flag, with the one character between that no path has.
[[nodiscard]] RunFlags::Flag flagFor(std::span<const std::filesystem::path> paths);
[[nodiscard]] std::vector<std::filesystem::path> pathsIn(const RunFlags::Flag& flag);

/// The scenario or the defaults, changed by the other flags. Throws InputError, also for flags that cannot go
/// together.
[[nodiscard]] Request requestFrom(const RunFlags& flags);
[[nodiscard]] View viewFrom(const RunFlags& flags);
[[nodiscard]] std::optional<io::Quotes> quotesFrom(const RunFlags::Flag& flag);

[[nodiscard]] RunFlags flagsOf(const Run& run);

/// The command line that reproduces a run, quoted for a POSIX shell.
[[nodiscard]] std::string commandOf(const Run& run);
[[nodiscard]] std::string shellQuoted(std::string_view argument);

} // namespace segscope
