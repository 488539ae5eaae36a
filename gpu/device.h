#pragma once

#include "gpu/backend.h"
#include "gpu/dispatch_plan.h"
#include "gpu/shader.h"

#include <map>

class QRhiComputePipeline;
class QRhiShaderResourceBindings;

namespace segscope::gpu {

struct DeviceInfo {
    const Backend* backend = nullptr;
    std::size_t index = 0; ///< among its backend's devices
    std::string name;
    DeviceKind kind = DeviceKind::Software;
    std::uint32_t maxGroups = 0;
    std::uint32_t maxGroupSize = 0;
    std::uint64_t maxStorageBytes = 0;
    std::string passedOver{}; ///< why hardware that is present did not open, where software serves instead

    [[nodiscard]] bool software() const { return kind == DeviceKind::Software; }

    /// The name with the backend, and with "software driver" where it is one.
    [[nodiscard]] std::string label() const;
};

/// An open device. It stays on the thread that opened it.
class Device {
public:
    /// Throws GpuError where the device cannot be opened, or cannot run segscope's shaders.
    Device(const Backend& backend, std::unique_ptr<Driver> driver, std::size_t index,
           std::string passedOver = {});
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    [[nodiscard]] const DeviceInfo& info() const { return info_; }

    /// Limits that suit this device, or the caller's where those are tighter.
    [[nodiscard]] Limits limits(const Limits& wanted = {}) const;

    [[nodiscard]] QRhi& rhi() const { return *rhi_; }

    /// Makes what shaders have written visible to a readback that is recorded next.
    void prepareReadback(QRhiCommandBuffer& commands) { driver_->prepareReadback(commands); }

    /// Built on first use. `layout` must be alike in every call for one shader.
    [[nodiscard]] QRhiComputePipeline& pipeline(Shader shader, const QRhiShaderResourceBindings& layout);

    /// Throws GpuError for `what` unless `ok`, or if the driver has complained or the device is lost.
    void check(bool ok, std::string_view what);

private:
    struct Pipeline;

    // Destroyed from the bottom up, as each needs the one above.
    std::unique_ptr<Driver> driver_;
    std::unique_ptr<QRhi> rhi_;
    std::map<std::string, std::unique_ptr<Pipeline>> pipelines_;
    DeviceInfo info_;
};

} // namespace segscope::gpu
