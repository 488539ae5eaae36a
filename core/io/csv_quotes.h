#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace segscope::io {

/// A cell that starts with a stray quote runs on to the next quote, and swallows the rows between. For a row
/// that looks so, this gives the question to ask, in words that follow the number of its first line. `width`
/// is the table's.
[[nodiscard]] std::optional<std::string> askOfStrayQuote(std::string_view row, char separator,
                                                         std::size_t width);

} // namespace segscope::io
