#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <functional>
#include <string_view>

namespace segscope {

/// Thrown by a `Progress` to abandon the work that called it.
class Cancelled : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

/// Called between chunks of long work, on the thread that started it.
using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

inline void ignoreProgress(std::uint64_t /*done*/, std::uint64_t /*total*/) {}

/// The same for work that has several stages. `stage` is a fixed phrase for the user.
using StageProgress = std::function<void(std::string_view stage, std::uint64_t done, std::uint64_t total)>;

[[nodiscard]] inline Progress during(const StageProgress& progress, std::string_view stage) {
    return progress ? Progress(std::bind_front(progress, stage)) : ignoreProgress;
}

/// Calls `use(first, count)` for consecutive chunks of [0, total), and `progress` between them.
void forEachChunk(std::size_t total, std::size_t most, const Progress& progress, const auto& use) {
    for (std::size_t first = 0; first < total; first += most) {
        progress(first, total);
        use(first, std::min(most, total - first));
    }
    progress(total, total);
}

} // namespace segscope
