#include "core/support/error.h"

#include <algorithm>

namespace segscope {

std::string spelled(std::string_view message, const Spelling& spelling) {
    constexpr std::string_view marks = PARAMETER("");
    std::string text;
    while (true) {
        const std::size_t start = message.find(marks.front());
        const std::size_t end = message.find(marks.back(), start);
        if (end == std::string_view::npos) {
            return text.append(message);
        }
        const std::string_view words = message.substr(start + 1, end - start - 1);
        const std::string_view name = words.substr(0, words.find(' '));
        text.append(message.substr(0, start)) +=
            spelling(name, words.substr(std::min(name.size() + 1, words.size())));
        message.remove_prefix(end + 1);
    }
}

std::string spelled(const InputError& error, const Spelling& spelling) {
    const std::string message = spelled(error.what(), spelling);
    return message.starts_with("it") && !error.parameter().empty()
               ? spelling(error.parameter(), {}) + ": " + message
               : message;
}

InputError errorIn(std::string_view place, const InputError& error) {
    return InputError(std::string(place) + ": " + error.what(), error.parameter());
}

} // namespace segscope
