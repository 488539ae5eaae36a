#pragma once

#include <cstdint>
#include <exception>
#include <functional>

namespace segscope {

/// Thrown by a `Progress` to abandon the work that called it.
class Cancelled : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

/// Called between chunks of long work, on the thread that started it.
using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

inline void ignoreProgress(std::uint64_t /*done*/, std::uint64_t /*total*/) {}

} // namespace segscope
