#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

class QRhi;
class QRhiCommandBuffer;

namespace segscope::gpu {

/// In order of preference. OpenGL tells only whether a device is software.
enum class DeviceKind : std::uint8_t { Discrete, Hardware, Integrated, Software };

/// Whether Vulkan's validation layer checks every call. A complaint from it is then a GpuError.
enum class Validation : bool { Off, On };

/// How a complaint ends where a smaller attempt may succeed.
inline constexpr std::string_view outOfMemoryComplaint = "out of memory";

/// What one graphics API needs beneath QRhi. It uses no display and no window system, so it works alike
/// under every Qt platform plugin, on any one thread. A QGuiApplication must exist.
class Driver {
public:
    Driver() = default;
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    virtual ~Driver() = default;

    /// One for each device, without opening any.
    [[nodiscard]] virtual std::vector<DeviceKind> devices() const = 0;

    /// Call once. The result must be destroyed before the driver. Throws GpuError.
    [[nodiscard]] virtual std::unique_ptr<QRhi> open(std::size_t device) = 0;

    /// The largest storage buffer that the open device binds, which QRhi cannot tell.
    [[nodiscard]] virtual std::uint64_t maxStorageBytes() const = 0;

    /// For an API on which QRhi puts no barrier between a shader's writes and a readback.
    virtual void prepareReadback(QRhiCommandBuffer& /*commands*/) {}

    /// What the API has complained of since the last call, which QRhi ignores. Empty if nothing.
    [[nodiscard]] virtual std::string takeComplaint() = 0;
};

[[nodiscard]] std::unique_ptr<Driver> loadVulkan(Validation validation);
[[nodiscard]] std::unique_ptr<Driver> loadOpenGl(Validation validation);

} // namespace segscope::gpu
