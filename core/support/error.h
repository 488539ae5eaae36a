#pragma once

#include <stdexcept>

namespace segscope {

/// Bad usage or bad input. The message is for the user, and names the file, place and cause.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// What to tell the user for std::bad_alloc.
inline constexpr auto outOfMemory = "out of memory; use fewer bins or a smaller file";

} // namespace segscope
