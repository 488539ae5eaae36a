#include "app/figure/ticks.h"
#include "core/io/time.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace segscope {
namespace {

namespace chrono = std::chrono;

constexpr double secondsInDay = 86'400;

Tick tickAt(double seconds, Interval interval, const std::string& label) {
    return {.value = seconds,
            .position = (seconds - interval.lo) / (interval.hi - interval.lo),
            .label = QString::fromStdString(label)};
}

/// Months are counted from the year 0.
std::vector<Tick> monthTicks(Interval interval, double least) {
    constexpr std::array steps{1,   2,   3,    6,    12,   24,     60,     120,
                               240, 600, 1200, 2400, 6000, 12'000, 24'000, 60'000};
    const int step = *std::find_if(steps.begin(), steps.end() - 1,
                                   [&](int months) { return months * 30.44 * secondsInDay >= least; });
    const chrono::year_month_day start{
        chrono::sys_days(chrono::days(static_cast<int>(std::floor(interval.lo / secondsInDay))))};
    std::vector<Tick> ticks;
    for (int month = static_cast<int>(start.year()) * 12 / step * step;; month += step) {
        const chrono::sys_days day = chrono::year(month / 12) / (month % 12 + 1) / 1;
        const double seconds = static_cast<double>(day.time_since_epoch().count()) * secondsInDay;
        if (seconds > interval.hi) {
            return ticks;
        }
        if (seconds >= interval.lo) {
            ticks.push_back(tickAt(seconds, interval, formatTime(seconds).substr(0, step < 12 ? 7 : 4)));
        }
    }
}

/// Midnight has the date, and the other ticks the time alone.
std::string clockLabel(double seconds, double step) {
    const std::string text = formatTime(seconds);
    constexpr std::size_t dateLength = 10;
    return text.size() == dateLength ? text : text.substr(dateLength + 1, step >= 60 ? 5 : std::string::npos);
}

} // namespace

std::vector<Tick> timeTicksFor(Interval interval, int gaps) {
    const double least = (interval.hi - interval.lo) / std::max(gaps, 1);
    if (!isCalendarTime(interval.lo) || !isCalendarTime(interval.hi) || least < 1e-6) {
        return ticksFor(interval, gaps);
    }
    // From a second to a fortnight.
    constexpr std::array<double, 21> steps{1,      2,      5,      10,     15,      30,      60,
                                           120,    300,    600,    900,    1800,    3600,    7200,
                                           10'800, 21'600, 43'200, 86'400, 172'800, 604'800, 1'209'600};
    const auto* step = std::ranges::lower_bound(steps, least);
    if (step == steps.end()) {
        return monthTicks(interval, least);
    }
    std::vector<Tick> ticks;
    if (least < 0.5) {
        for (const Tick& each : ticksFor(interval, gaps)) {
            ticks.push_back(tickAt(each.value, interval, clockLabel(each.value, least)));
        }
        return ticks;
    }
    // Weeks start on Monday, and 1970 started on a Thursday.
    const double origin = *step >= 7 * secondsInDay ? 4 * secondsInDay : 0;
    for (auto i = std::llround(std::ceil((interval.lo - origin) / *step));
         origin + static_cast<double>(i) * *step <= interval.hi; ++i) {
        const double seconds = origin + static_cast<double>(i) * *step;
        ticks.push_back(tickAt(seconds, interval, clockLabel(seconds, *step)));
    }
    return ticks;
}

QString timeAxisTitle(const QString& name, Interval interval) {
    const bool needsDate = interval.hi - interval.lo < 4 * secondsInDay && isCalendarTime(interval.lo);
    return name + (needsDate ? QStringLiteral(" (UTC, from %1)")
                                   .arg(QString::fromStdString(formatTime(interval.lo)).left(10))
                             : QStringLiteral(" (UTC)"));
}

} // namespace segscope
