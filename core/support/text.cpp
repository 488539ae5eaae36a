#include "core/support/text.h"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

namespace segscope {

std::string groupDigits(std::string number) {
    const std::size_t firstDigit = number.starts_with('-') ? 1 : 0;
    for (std::size_t end = number.size(); end > firstDigit + 3; end -= 3) {
        number.insert(end - 3, 1, ',');
    }
    return number;
}

std::string formatWeight(double weight) {
    const bool plain = weight == 0 || (std::abs(weight) >= 1e-4 && std::abs(weight) < 1e16);
    if (!plain) {
        return std::format("{}", weight);
    }
    std::array<char, 40> digits{};
    const std::string text(digits.data(),
                           std::to_chars(digits.begin(), digits.end(), weight, std::chars_format::fixed).ptr);
    const std::size_t point = std::min(text.find('.'), text.size());
    return groupDigits(text.substr(0, point)) + text.substr(point);
}

std::string formatAmount(double amount) {
    return formatWeight(amount == std::trunc(amount)
                            ? amount
                            : parseWhole<double>(std::format("{:.9g}", amount)).value_or(amount));
}

std::string printable(std::string_view text) {
    std::string result(text);
    std::ranges::replace_if(result, [](unsigned char c) { return c < 0x20 || c == 0x7f; }, ' ');
    return result;
}

std::size_t findNonUtf8(std::string_view text) {
    for (rapidjson::MemoryStream stream(text.data(), text.size()); stream.Tell() < text.size();) {
        const std::size_t start = stream.Tell();
        if (unsigned character = 0; !rapidjson::UTF8<>::Decode(stream, &character)) {
            return start;
        }
    }
    return std::string_view::npos;
}

std::string asUtf8(std::string text) {
    for (std::size_t bad = findNonUtf8(text); bad != std::string::npos; bad = findNonUtf8(text)) {
        text.replace(bad, 1, "\ufffd");
    }
    return text;
}

std::string inQuotes(std::string_view text) {
    std::size_t length = std::min<std::size_t>(text.size(), 60);
    // Cut between UTF-8 sequences, not inside one.
    while (length > 0 && length < text.size() &&
           (static_cast<unsigned char>(text[length]) & 0xc0U) == 0x80U) {
        --length;
    }
    return '\'' + asUtf8(printable(text.substr(0, length))) + (length < text.size() ? "...'" : "'");
}

std::string_view trimmed(std::string_view text) {
    const auto isSpace = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
    while (!text.empty() && isSpace(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && isSpace(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

bool equalIgnoringCase(std::string_view a, std::string_view b) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return std::ranges::equal(a, b, {}, lower, lower);
}

bool isAnyOf(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return equalIgnoringCase(word, text); });
}

} // namespace segscope
