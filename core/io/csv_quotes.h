#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace segscope::io {

/// A cell that starts with a stray quote runs on to the next quote, and swallows the rows between. If `row`
/// looks like that, this returns the question for the user, worded to follow "line N". `width` is the table's
/// number of columns.
[[nodiscard]] std::optional<std::string> askOfStrayQuote(std::string_view row, char separator,
                                                         std::size_t width);

} // namespace segscope::io
