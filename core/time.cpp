#include "core/time.h"

#include <arrow/util/value_parsing.h>

#include <chrono>
#include <cmath>
#include <format>

namespace segscope {

std::optional<double> parseTime(std::string_view text) {
    text.remove_suffix(text.ends_with(" UTC") ? 4 : 0);
    // Nanoseconds reach only from 1678 to 2262, so they come last.
    for (const auto& [unit, perSecond] : {std::pair{arrow::TimeUnit::SECOND, 1.0},
                                          {arrow::TimeUnit::MICRO, 1e6},
                                          {arrow::TimeUnit::NANO, 1e9}}) {
        if (std::int64_t ticks = 0;
            arrow::internal::ParseTimestampISO8601(text.data(), text.size(), unit, &ticks)) {
            return static_cast<double>(ticks) / perSecond;
        }
    }
    return std::nullopt;
}

bool isCalendarTime(double seconds) {
    return seconds >= -62'135'596'800.0 && seconds < 253'402'300'799.0;
}

std::string formatTime(double seconds) {
    if (!isCalendarTime(seconds)) {
        return std::format("{}", seconds);
    }
    constexpr std::int64_t million = 1'000'000;
    const double whole = std::floor(seconds);
    const std::chrono::sys_time<std::chrono::microseconds> time{std::chrono::microseconds(
        static_cast<std::int64_t>(whole) * million + std::llround((seconds - whole) * million))};
    const auto day = std::chrono::floor<std::chrono::days>(time);
    const std::chrono::year_month_day date(day);
    std::string text = std::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                                   static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
    if (const std::int64_t micros = (time - day).count(); micros != 0) {
        const std::int64_t second = micros / million;
        text += std::format(" {:02}:{:02}:{:02}.{:06}", second / 3600, second / 60 % 60, second % 60,
                            micros % million);
        text.erase(text.find_last_not_of('0') + 1);
        text.resize(text.size() - (text.ends_with('.') ? 1 : 0));
    }
    return text;
}

} // namespace segscope
