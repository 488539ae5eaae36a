#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace segscope::cli {

/// One line on standard error that follows a long run, and is erased afterwards. It shows only on a terminal.
class ProgressLine {
public:
    ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    void show(std::string_view stage, std::uint64_t done, std::uint64_t total);

private:
    using Clock = std::chrono::steady_clock;

    bool terminal_;
    bool shown_ = false;
    Clock::time_point due_;
    std::string_view stage_;
    Clock::time_point stageStart_;
};

} // namespace segscope::cli
