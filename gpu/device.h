#pragma once

#include "core/stopwatch.h"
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

enum class Stage : std::uint8_t { Generate, Upload, Bin, ReadBack };
inline constexpr std::array<std::string_view, 4> stageNames{"generate", "upload", "bin", "read back"};
using StageSeconds = std::array<double, stageNames.size()>;

struct KeptPoints;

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

    /// Null until points are kept.
    [[nodiscard]] std::unique_ptr<KeptPoints>& kept() { return kept_; }
    void forgetPoints();
    /// By the kind of work.
    [[nodiscard]] std::map<std::string, Variant>& fastestVariants() { return fastestVariants_; }
    /// Since it was opened.
    [[nodiscard]] StageSeconds& stageSeconds() { return stageSeconds_; }

    /// QRhi gives no reason for a failure, but that of some steps is a want of memory.
    enum class Step : bool { Other, TakesMemory };

    /// Throws GpuError for `what` unless `ok`, or if the driver has complained or the device is lost.
    void check(bool ok, std::string_view what, Step step = Step::Other);

private:
    struct Pipeline;

    // Destroyed from the bottom up, as each needs the one above.
    std::unique_ptr<Driver> driver_;
    std::unique_ptr<QRhi> rhi_;
    std::map<std::string, std::unique_ptr<Pipeline>> pipelines_;
    std::unique_ptr<KeptPoints> kept_;
    std::map<std::string, Variant> fastestVariants_;
    StageSeconds stageSeconds_{};
    DeviceInfo info_;
};

/// Adds the time for which it lives to a stage's.
class StageTimer : public Stopwatch {
public:
    StageTimer(Device& device, Stage stage)
        : total_(device.stageSeconds()[static_cast<std::size_t>(stage)]) {}
    StageTimer(const StageTimer&) = delete;
    StageTimer& operator=(const StageTimer&) = delete;
    ~StageTimer() { total_ += seconds(); }

private:
    double& total_;
};

} // namespace segscope::gpu
