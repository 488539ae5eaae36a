#pragma once

#include "app/figure/view.h"
#include "app/run/request.h"

namespace segscope {

/// What to compute, and how to draw it.
struct Run {
    Request request;
    View view{};
};

/// An option's value as it is typed, or nothing for its default. A switch that is on has an empty text.
using Flag = std::optional<std::string>;

/// Options that commands take together, under one heading of the help.
enum class Section : std::uint8_t {
    Inputs,
    File,
    Segments,
    Scatter,
    Operator,
    Scenario,
    Samples,
    Grid,
    Engine,
    Device,
    Kernel,
    Observed,
    Tolerance,
    View
};

/// How an option's text becomes a part of a run, and back.
struct Binding {
    /// Throws InputError, and starts a message about the text with `field`.
    std::function<void(Run& run, const Flag& text, std::string_view field)> read;
    std::function<Flag(const Run& run)> write;
    std::vector<std::string_view> choices{}; ///< where the value is one of a few names
};

/// The one declaration of an option. The command line, its help, the saved run, "Copy as command" and the
/// window's controls all come from it.
struct Option {
    enum class Kind : std::uint8_t { Text, Path, PathOrNumber, Paths };

    Section section;
    std::string_view name;  ///< after "--", and in a saved run
    std::string_view value; ///< what stands for it in the help; empty for a switch
    std::string help;       ///< "{}" in it stands for the list of choices
    Binding binding;
    std::string_view label{}; ///< of its control in the window, if it has one
    Kind kind = Kind::Text;

    [[nodiscard]] bool isSwitch() const { return value.empty(); }
};

/// In the order in which they are applied, and written.
[[nodiscard]] std::span<const Option> allOptions();

/// Null where there is none.
[[nodiscard]] const Option* findOption(std::string_view name);

/// Several paths as one flag, with the one character between them that no path has.
[[nodiscard]] Flag flagFor(std::span<const std::filesystem::path> paths);
[[nodiscard]] std::vector<std::filesystem::path> pathsIn(const Flag& flag);

} // namespace segscope
