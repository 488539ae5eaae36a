#pragma once

#include "gpu/device/shader_needs.h"
#include "gpu/drivers/host_memory.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

class QRhi;

namespace segscope::gpu {

/// In order of preference. OpenGL tells only whether a device is software.
enum class DeviceKind : std::uint8_t { Discrete, Hardware, Integrated, Software };

/// The end of an error message after which a retry with less memory may succeed.
inline constexpr std::string_view outOfMemoryComplaint = "out of memory";
inline constexpr std::string_view lostComplaint = "the device was lost";

/// What one graphics API needs beneath QRhi. It uses no display and no window system, so it works alike
/// under every Qt platform plugin, on any one thread. A QGuiApplication must exist.
class Driver {
public:
    Driver() = default;
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    virtual ~Driver() = default;

    /// The kind of each device, without opening any.
    [[nodiscard]] virtual std::vector<DeviceKind> devices() const = 0;

    /// Call once. The result must be destroyed before the driver. For a user's shader, every access to a
    /// buffer is checked against its bounds, and what the shader needs is turned on. Throws GpuError.
    [[nodiscard]] virtual std::unique_ptr<QRhi> open(std::size_t device,
                                                     const std::optional<ShaderNeeds>& userShader) = 0;

    /// The largest storage buffer that the open device binds, which QRhi cannot tell.
    [[nodiscard]] virtual std::uint64_t maxStorageBytes() const = 0;

    /// Whether segscope's own shaders may add 64-bit integers atomically in a buffer.
    [[nodiscard]] virtual bool has64BitAtomics() const { return false; }

    /// Memory that stays mapped. Null where there is none, and QRhi's own transfers serve. Where memory ran
    /// out, `takeComplaint` reports it.
    [[nodiscard]] virtual std::unique_ptr<HostMemory> mapMemory(std::size_t /*bytes*/,
                                                                Direction /*direction*/) {
        return nullptr;
    }

    /// Makes later commands, and the host, wait for the writes of all earlier commands. QRhi omits several
    /// such barriers, such as the one between two dispatches on Vulkan.
    virtual void barrier(QRhiCommandBuffer& commands) = 0;

    /// Waits until the device is idle. QRhi ignores the result of its own waits; if this wait fails,
    /// `takeComplaint` reports it.
    virtual void awaitIdle() = 0;

    /// The errors that the API has reported since the last call, which QRhi ignores. Empty if none.
    [[nodiscard]] virtual std::string takeComplaint() = 0;
};

[[nodiscard]] std::unique_ptr<Driver> loadVulkan();
[[nodiscard]] std::unique_ptr<Driver> loadOpenGl();

} // namespace segscope::gpu
