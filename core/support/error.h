#pragma once

#include "core/segscope.h"

#include <functional>

/// Marks a parameter, and perhaps after a space its value, within a message: "add " PARAMETER("quotes none").
/// Only a front end knows whether that is a flag, a control or an argument. Users' text cannot forge the
/// marks, since `printable` removes them.
#define PARAMETER(text) "\x0e" text "\x0f"

namespace segscope {

/// A front end's words for a parameter. `value` may be empty.
using Spelling = std::function<std::string(std::string_view name, std::string_view value)>;

/// The message, with each `PARAMETER` in those words.
[[nodiscard]] std::string spelled(std::string_view message, const Spelling& spelling);

/// Likewise. A message that starts with "it" is put after the parameter at fault.
[[nodiscard]] std::string spelled(const InputError& error, const Spelling& spelling);

/// The same error, after a phrase that says where it is.
[[nodiscard]] InputError errorIn(std::string_view place, const InputError& error);

/// Thrown by a subject that cannot run, through no fault of the input.
class SubjectFailure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// What to tell the user for std::bad_alloc.
inline constexpr auto outOfMemory = "out of memory; use fewer bins or a smaller file";

} // namespace segscope
