#pragma once

#include "core/support/stopwatch.h"
#include "gpu/device/backend.h"
#include "gpu/device/dispatch_plan.h"
#include "gpu/device/shader.h"

#include <list>
#include <map>

class QRhiComputePipeline;
class QRhiShaderResourceBindings;
struct QRhiReadbackResult;

namespace segscope::gpu {

struct DeviceInfo {
    const Backend* backend = nullptr;
    std::size_t index = 0; ///< among its backend's devices
    std::string name{};
    DeviceKind kind = DeviceKind::Software;
    std::uint32_t maxGroups = 0;
    std::uint32_t maxGroupSize = 0;
    std::uint64_t maxStorageBytes = 0;
    std::string passedOver{}; ///< why a hardware device failed to open, if software replaces it
    std::string unfit{};      ///< why the preferred devices cannot run the user's shader

    [[nodiscard]] bool software() const { return kind == DeviceKind::Software; }

    /// The name with the backend, and with "software driver" where it is one.
    [[nodiscard]] std::string label() const;
};

enum class Stage : std::uint8_t { Generate, Upload, Bin, ReadBack };
inline constexpr std::array<std::string_view, 4> stageNames{"generate", "upload", "bin", "read back"};
using StageSeconds = std::array<double, stageNames.size()>;

class Buffer;
struct KeptPoints;

/// An open device. It stays on the thread that opened it.
class Device {
public:
    /// Opens the device that `place` gives by backend and index, and completes its description. Throws
    /// GpuError if it cannot be opened, or cannot run segscope's shaders.
    Device(DeviceInfo place, std::unique_ptr<Driver> driver,
           const std::optional<ShaderNeeds>& userShader = {});
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    [[nodiscard]] const DeviceInfo& info() const { return info_; }

    /// Limits that suit this device, or the caller's where those are tighter.
    [[nodiscard]] Limits limits(const Limits& wanted = {}) const;

    [[nodiscard]] QRhi& rhi() const { return *rhi_; }

    [[nodiscard]] Driver& driver() const { return *driver_; }

    /// The destinations of a frame's readbacks. After a failed frame QRhi may still write to them at any
    /// time, so the device owns them, and they are cleared only after a successful frame.
    [[nodiscard]] std::list<QRhiReadbackResult>& readbacks() { return readbacks_; }

    /// The buffer for the marker that ends each frame, and a marker value that no earlier frame has used.
    [[nodiscard]] const Buffer& endMark() const { return *endMark_; }
    [[nodiscard]] std::uint64_t nextEndMark() { return ++lastEndMark_; }

    /// Built on first use. `layout` must be the same in every call for one shader. Throws UnsupportedShader
    /// if the driver's compiler rejects a user's shader.
    [[nodiscard]] QRhiComputePipeline& pipeline(Shader shader, const QRhiShaderResourceBindings& layout);

    /// The points cached on the device between runs; null until there are some.
    [[nodiscard]] std::shared_ptr<KeptPoints>& kept() { return kept_; }
    void forgetPoints() { kept_.reset(); }
    /// The variant that was timed as fastest, for each kind of work.
    [[nodiscard]] std::map<std::string, Variant>& fastestVariants() { return fastestVariants_; }
    /// The time spent in each stage since the device was opened.
    [[nodiscard]] StageSeconds& stageSeconds() { return stageSeconds_; }

    /// QRhi gives no reason for a failure, so a failed step that allocates counts as out of memory.
    enum class Step : bool { Other, TakesMemory };

    /// Throws GpuError about `what` if `ok` is false, the driver reported an error, or the device is lost.
    void check(bool ok, std::string_view what, Step step = Step::Other);

private:
    struct Pipeline;

    // Destroyed from the bottom up, as each needs the one above.
    std::unique_ptr<Driver> driver_;
    std::list<QRhiReadbackResult> readbacks_;
    std::unique_ptr<QRhi> rhi_;
    std::unique_ptr<Buffer> endMark_;
    std::uint64_t lastEndMark_;
    std::map<std::string, std::unique_ptr<Pipeline>> pipelines_;
    std::shared_ptr<KeptPoints> kept_;
    std::map<std::string, Variant> fastestVariants_;
    StageSeconds stageSeconds_{};
    DeviceInfo info_;
};

/// Adds its own lifetime to a stage's total.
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
