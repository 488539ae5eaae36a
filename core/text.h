#pragma once

#include <concepts>
#include <functional>
#include <string>
#include <string_view>

namespace segscope {

/// Puts commas into a whole number's digits: "-65536" becomes "-65,536".
[[nodiscard]] std::string groupDigits(std::string number);

[[nodiscard]] std::string grouped(std::integral auto value) {
    return groupDigits(std::to_string(value));
}

/// "1 row", "2,048 rows".
[[nodiscard]] std::string counted(std::integral auto count, std::string_view noun) {
    return grouped(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

/// The user's text with its control characters replaced, so that it cannot steer a terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// The user's text for a message: printable, cut short where it is long, and in quotes.
[[nodiscard]] std::string inQuotes(std::string_view text);

[[nodiscard]] std::string_view trimmed(std::string_view text);

/// Folds ASCII letters only.
[[nodiscard]] bool equalIgnoringCase(std::string_view a, std::string_view b);

/// "a, b, c", where `name` gives each item's text.
template <class Items, class Name = std::identity>
[[nodiscard]] std::string listed(const Items& items, Name name = {}) {
    std::string list;
    for (const auto& item : items) {
        list += list.empty() ? "" : ", ";
        list += std::invoke(name, item);
    }
    return list;
}

} // namespace segscope
