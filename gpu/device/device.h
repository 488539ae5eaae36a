#pragma once

#include "core/support/stopwatch.h"
#include "gpu/device/backend.h"
#include "gpu/device/dispatch_plan.h"
#include "gpu/device/pool.h"
#include "gpu/device/shader.h"

#include <list>
#include <map>

class QRhiBuffer;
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
    bool has64BitAtomics = false;
    std::string passedOver{}; ///< why a hardware device failed to open, if software replaces it
    std::string unfit{};      ///< why the preferred devices cannot run the user's shader

    [[nodiscard]] bool software() const { return kind == DeviceKind::Software; }

    /// The name with the backend, and with "software driver" where it is one.
    [[nodiscard]] std::string label() const;
};

enum class Stage : std::uint8_t { Generate, Upload, Bin, ReadBack };
inline constexpr std::array<std::string_view, 4> stageNames{"generate", "upload", "bin", "read back"};
using StageSeconds = std::array<double, stageNames.size()>;

/// What a device has done since it was opened.
struct Usage {
    StageSeconds stageSeconds{};   ///< as the host waited for them
    double busySeconds = 0;        ///< by the device's own timestamps
    std::uint64_t allocations = 0; ///< of buffers, host memory and bindings
    std::uint64_t uploadedBytes = 0;
    std::uint64_t fetchedBytes = 0;
    std::optional<Variant> lastVariant{}; ///< of the latest run, if that added rows up
};

class Bindings;
class Buffer;
struct KeptRows;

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

    [[nodiscard]] Bindings& bindings() const { return *bindings_; }
    [[nodiscard]] Pool<QRhiBuffer>& spareBuffers() { return spareBuffers_; }
    [[nodiscard]] Pool<HostMemory>& spareStaging(Direction direction) {
        return spareStaging_[static_cast<std::size_t>(direction)];
    }

    /// The rows that stay on the device between runs; null until there are some.
    [[nodiscard]] std::shared_ptr<KeptRows>& kept() { return kept_; }
    /// Frees those, and all spare memory.
    void releaseMemory();
    /// The variant that was timed as fastest, for each kind of work.
    [[nodiscard]] std::map<std::string, Variant>& fastestVariants() { return fastestVariants_; }
    [[nodiscard]] Usage& usage() { return usage_; }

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
    Pool<QRhiBuffer> spareBuffers_;
    std::array<Pool<HostMemory>, 2> spareStaging_;
    std::unique_ptr<Bindings> bindings_;
    std::unique_ptr<Buffer> endMark_;
    std::uint64_t lastEndMark_;
    std::map<std::string, std::unique_ptr<Pipeline>> pipelines_;
    std::shared_ptr<KeptRows> kept_;
    std::map<std::string, Variant> fastestVariants_;
    Usage usage_;
    DeviceInfo info_;
};

/// Adds its own lifetime to a stage's total.
class StageTimer : public Stopwatch {
public:
    StageTimer(Device& device, Stage stage)
        : total_(device.usage().stageSeconds[static_cast<std::size_t>(stage)]) {}
    StageTimer(const StageTimer&) = delete;
    StageTimer& operator=(const StageTimer&) = delete;
    ~StageTimer() { total_ += seconds(); }

private:
    double& total_;
};

} // namespace segscope::gpu
