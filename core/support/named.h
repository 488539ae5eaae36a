#pragma once

#include "core/support/error.h"
#include "core/support/text.h"

namespace segscope {

/// A value, and the word that users choose it by.
template <class T>
struct Named {
    std::string_view name;
    T value;
};

/// The entry of a table whose `name` is `name`, in any letter case. Throws InputError, listing the names;
/// `noun` says what they name.
[[nodiscard]] const auto& findNamed(const auto& table, std::string_view name, std::string_view noun) {
    for (const auto& entry : table) {
        if (equalIgnoringCase(entry.name, name)) {
            return entry;
        }
    }
    throw InputError("there is no " + std::string(noun) + ' ' + inQuotes(name) + "; choose from " +
                     listed(table, [](const auto& entry) { return entry.name; }));
}

} // namespace segscope
