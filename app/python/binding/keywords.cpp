#include "app/python/binding/binding.h"

#include "core/sum/reduce.h"

#include <format>

namespace segscope::python {

void Keywords::refuse(const char* name, std::string_view expected) const {
    throw nb::type_error(
        std::format("`{}` must be {}, not {}", name, expected, inQuotes(nb::str(find(name)).c_str()))
            .c_str());
}

std::optional<ObservedArray> Keywords::numbers(const char* name) const {
    try {
        return find(name).is_none() ? std::nullopt : std::optional(numbersIn(find(name)));
    } catch (const InputError& error) {
        throw errorIn(std::format("`{}`", name), error);
    }
}

std::optional<Array> Keywords::array(const char* name) const {
    const std::optional<ObservedArray> given = numbers(name);
    if (given && given->isComplex()) {
        throw nb::type_error(std::format("`{}` is {}, and must be real", name, given->type).c_str());
    }
    return given ? std::optional(given->array) : std::nullopt;
}

std::optional<std::uint64_t> Keywords::count(const char* name) const {
    const std::optional<std::int64_t> value = integer(name);
    if (value && *value < 0) {
        throw InputError(std::format("`{}` is {}, and cannot be negative", name, *value));
    }
    return value;
}

bool Keywords::choosesSecond(const char* name, std::string_view first, std::string_view second) const {
    const std::array words{Named<bool>{.name = first, .value = false},
                           Named<bool>{.name = second, .value = true}};
    return findNamed(words, text(name).value_or(std::string(first)), std::format("`{}` policy", name)).value;
}

std::optional<Reduce> Keywords::reduce() const {
    const std::optional<std::string> name = text("reduce");
    return name ? std::optional(reduceNamed(*name)) : std::nullopt;
}

Reduce reduceNamed(std::string_view name) {
    // As PyTorch's scatter_reduce calls them.
    return findNamed(reduceNames, name.substr(isAnyOf(name, {"amin", "amax"}) ? 1 : 0), "reduction").value;
}

std::string asKeyword(std::string_view name, std::string_view value) {
    std::string keyword(name == "weight" ? "weights" : name);
    std::ranges::replace(keyword, '-', '_');
    if (value.empty()) {
        return '`' + keyword + '`';
    }
    const std::string_view quote = parseWhole<double>(value) ? "" : "\"";
    return std::format("`{0}={1}{2}{1}`", keyword, quote, value);
}

} // namespace segscope::python
