#include "core/io/time.h"

#include "core/data/number_type.h"
#include "core/support/text.h"

#include <arrow/util/value_parsing.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <format>

namespace segscope {

namespace {

constexpr std::int64_t billion = 1'000'000'000;

std::optional<std::int64_t> parseIso(std::string_view text, arrow::TimeUnit::type unit) {
    std::int64_t ticks = 0;
    return arrow::internal::ParseTimestampISO8601(text.data(), text.size(), unit, &ticks)
               ? std::optional(ticks)
               : std::nullopt;
}

std::string_view takeDigits(std::string_view& text) {
    const std::string_view digits(text.begin(),
                                  std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; }));
    text.remove_prefix(digits.size());
    return digits;
}

/// Rewrites a date as ISO 8601, and parses the fraction of a second separately, since Arrow's nanoseconds
/// reach only from 1678 to 2262.
std::optional<double> parseLooseTime(std::string_view text) {
    std::array<char, 48> iso{};
    if (text.size() < 8 || text.size() > 40 ||
        std::string_view("-/.").find(text[4]) == std::string_view::npos) {
        return std::nullopt;
    }
    const char between = text[4];
    char* end = std::ranges::copy(takeDigits(text), iso.data()).out;
    const auto takeField = [&](char before, char isoBefore) {
        if (!text.starts_with(before)) {
            return false;
        }
        text.remove_prefix(1);
        const std::string_view digits = takeDigits(text);
        // No padding after a hyphen or a point: the code 1234-5-6 and the version 2023.1.5 are not dates.
        const bool padded = digits.size() == 1 && before != '-' && before != '.';
        *end++ = isoBefore;
        end = std::ranges::copy(digits, std::fill_n(end, padded ? 1 : 0, '0')).out;
        return true;
    };
    const bool month = takeField(between, '-');
    const bool day = month && takeField(between, '-');
    const bool hour = day && (takeField(' ', ' ') || takeField('T', ' '));
    const bool minute = hour && takeField(':', ':');
    const bool second = minute && takeField(':', ':');
    if (!day) {
        return std::nullopt;
    }
    std::int64_t nanoseconds = 0;
    if (second && text.starts_with('.')) {
        text.remove_prefix(1);
        std::int64_t unit = billion;
        for (const char digit : takeDigits(text)) {
            nanoseconds += (digit - '0') * (unit /= 10);
        }
    }
    end = std::ranges::copy(trimmed(text), end).out;
    const std::optional<std::int64_t> seconds = parseIso({iso.data(), end}, arrow::TimeUnit::SECOND);
    return seconds ? std::optional(secondsAt(*seconds, nanoseconds)) : std::nullopt;
}

} // namespace

std::optional<double> parseTime(std::string_view text) {
    text.remove_suffix(text.ends_with(" UTC") ? 4 : 0);
    constexpr std::int64_t million = 1'000'000;
    const std::optional<std::int64_t> micros = parseIso(text, arrow::TimeUnit::MICRO);
    return micros ? secondsAt(*micros / million, *micros % million * 1000) : parseLooseTime(text);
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
