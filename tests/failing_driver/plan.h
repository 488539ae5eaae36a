#pragma once

#include <string_view>

/// A driver that wraps the software ones, and really fails one of their calls. It is told which through the
/// environment, so that it serves child processes too.
namespace segscope::test::failing {

/// Its value is "FAILURE STEP FILE". The driver counts the calls that can fail in that way, from 0, and
/// creates the file when it reaches the step. A new value starts the count again.
inline constexpr auto planVariable = "FAILING_DRIVER_PLAN";

/// At a submission, a wait or an OpenGL dispatch. Work that was under way is never done, nor is any later
/// work.
inline constexpr std::string_view lost = "lost";
/// A submission is never run, and every call reports success. Vulkan only.
inline constexpr std::string_view dropped = "dropped";
/// One allocation fails.
inline constexpr std::string_view shortage = "shortage";
/// So does every later one.
inline constexpr std::string_view exhausted = "exhausted";
/// The device has only a word of shared memory. Vulkan only.
inline constexpr std::string_view cramped = "cramped";

/// For the driver: counts a call, and tells whether it is to fail.
[[nodiscard]] bool strikes(std::string_view failure);
/// Likewise, for either failure of memory.
[[nodiscard]] bool allocationFails();
/// Whether this failure has struck already.
[[nodiscard]] bool hasStruck(std::string_view failure);

} // namespace segscope::test::failing
