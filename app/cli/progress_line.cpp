#include "app/cli/progress_line.h"

#include <unistd.h>

#include <format>
#include <iostream>

namespace segscope::cli {
namespace {

constexpr std::string_view eraseLine = "\r\x1b[K";
constexpr std::chrono::milliseconds interval(200);

} // namespace

ProgressLine::ProgressLine() : terminal_(isatty(STDERR_FILENO) != 0), due_(Clock::now() + interval) {}

ProgressLine::~ProgressLine() {
    if (shown_) {
        std::cerr << eraseLine;
    }
}

void ProgressLine::show(std::string_view stage, std::uint64_t done, std::uint64_t total) {
    const Clock::time_point now = Clock::now();
    if (stage != stage_) {
        stage_ = stage;
        stageStart_ = now;
    }
    if (!terminal_ || now < due_ || done == 0) {
        return;
    }
    due_ = now + interval;
    shown_ = true;
    const double part = static_cast<double>(done) / static_cast<double>(total);
    const double left = std::chrono::duration<double>(now - stageStart_).count() * (1 - part) / part;
    std::cerr << std::format("{}{}: {:.0f}%, {:.0f} s left", eraseLine, stage, 100 * part, left);
}

} // namespace segscope::cli
