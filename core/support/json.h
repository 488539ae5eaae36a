#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace segscope {

/// A JSON value that is being put together. By default it is null.
class Json { // NOLINT(misc-no-recursion)
public:
    using List = std::vector<Json>;
    using Object = std::map<std::string, Json>;

    Json() = default;
    Json(bool value) : value_(value) {}
    Json(std::integral auto value) : value_(static_cast<std::int64_t>(value)) {}
    /// JSON has no infinities and no NaN, so those are written as null.
    Json(double value) : value_(value) {}
    Json(const std::convertible_to<std::string_view> auto& text) : value_(std::string(text)) {}
    Json(List items) : value_(std::move(items)) {}
    Json(Object members) : value_(std::move(members)) {}

    template <class Items, class Convert = std::identity>
    [[nodiscard]] static List listOf(const Items& items, const Convert& convert = {}) {
        List list;
        for (const auto& item : items) {
            list.emplace_back(convert(item));
        }
        return list;
    }

    /// This must be an object.
    [[nodiscard]] Object& members() { return std::get<Object>(value_); }
    Json& operator[](const std::string& name) { return members()[name]; }

    /// Indented, in UTF-8, with a final line break.
    [[nodiscard]] std::string text() const;

private:
    void write(auto& writer) const;

    std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Object> value_;
};

} // namespace segscope
