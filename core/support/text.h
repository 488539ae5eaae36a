#pragma once

#include <charconv>
#include <concepts>
#include <functional>
#include <optional>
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

/// With every digit that tells it from its neighbours, and commas in the whole part.
[[nodiscard]] std::string formatWeight(double weight);

/// Likewise, but a fraction has no more than nine digits.
[[nodiscard]] std::string formatAmount(double amount);

/// The value, if it is the whole text.
template <class T>
[[nodiscard]] std::optional<T> parseWhole(std::string_view text) {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// The user's text with its control characters replaced, so that it cannot steer a terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// The offset of the first byte that is no part of UTF-8, or npos.
[[nodiscard]] std::size_t findNonUtf8(std::string_view text);

/// With a replacement character for each such byte.
[[nodiscard]] std::string asUtf8(std::string text);

/// The user's text for a message: printable, valid UTF-8, cut short where it is long, and in quotes.
[[nodiscard]] std::string inQuotes(std::string_view text);

[[nodiscard]] std::string_view trimmed(std::string_view text);

/// Folds ASCII letters only.
[[nodiscard]] bool equalIgnoringCase(std::string_view a, std::string_view b);

/// Likewise.
[[nodiscard]] bool isAnyOf(std::string_view text, std::initializer_list<std::string_view> words);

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
