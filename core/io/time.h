#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace segscope {

/// On an axis, a date or a timestamp is its seconds since 1970 in UTC.

/// A date that starts with its year, as in ISO 8601 or 2024/3/5, perhaps with a time and a zone. With no zone
/// it is taken as UTC.
[[nodiscard]] std::optional<double> parseTime(std::string_view text);

/// Whether it lies in the years 1 to 9999.
[[nodiscard]] bool isCalendarTime(double seconds);

/// "2024-03-05", "2024-03-05 14:30:00" or "2024-03-05 14:30:00.25", to the microsecond; outside the calendar,
/// the number.
[[nodiscard]] std::string formatTime(double seconds);

} // namespace segscope
