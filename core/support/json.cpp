#include "core/support/json.h"

#include "core/support/text.h"

#include <rapidjson/prettywriter.h>

#include <cmath>
#include <format>

namespace segscope {

void Json::write(auto& writer) const { // NOLINT(misc-no-recursion)
    if (const auto* members = std::get_if<Object>(&value_)) {
        writer.StartObject();
        for (const auto& [name, member] : *members) {
            writer.Key(name.c_str());
            member.write(writer);
        }
        writer.EndObject();
    } else if (const auto* items = std::get_if<List>(&value_)) {
        writer.StartArray();
        for (const Json& item : *items) {
            item.write(writer);
        }
        writer.EndArray();
    } else if (const auto* text = std::get_if<std::string>(&value_)) {
        const std::string valid = asUtf8(*text);
        writer.String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
    } else if (const auto* whole = std::get_if<std::int64_t>(&value_)) {
        writer.Int64(*whole);
    } else if (const auto* flag = std::get_if<bool>(&value_)) {
        writer.Bool(*flag);
    } else if (const auto* number = std::get_if<double>(&value_);
               number != nullptr && std::isfinite(*number)) {
        // A whole number has no point or exponent, so that a reader may take it as an integer.
        const std::string digits = *number == std::trunc(*number) && std::abs(*number) < 0x1p63
                                       ? std::to_string(static_cast<std::int64_t>(*number))
                                       : std::format("{}", *number);
        writer.RawValue(digits.data(), digits.size(), rapidjson::kNumberType);
    } else {
        writer.Null();
    }
}

std::string Json::text() const {
    rapidjson::StringBuffer buffer;
    rapidjson::PrettyWriter writer(buffer);
    write(writer);
    return std::string(buffer.GetString(), buffer.GetSize()) + '\n';
}

} // namespace segscope
