#include "gpu/device/device.h"

#include "gpu/device/bindings.h"
#include "gpu/device/error.h"

#include <QRandomGenerator>
#include <rhi/qrhi.h>

#include <algorithm>
#include <format>

namespace segscope::gpu {
namespace {

/// Mesa falls back to software on a hardware EGL device that it has no driver for; only the name tells.
bool isSoftwareName(const QByteArray& name) {
    return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "SwiftShader"},
                               [&](const char* software) { return name.contains(software); });
}

} // namespace

struct Device::Pipeline {
    std::unique_ptr<QRhiShaderResourceBindings> layout;
    std::unique_ptr<QRhiComputePipeline> pipeline;
};

std::string DeviceInfo::label() const {
    return std::format("{}, {}{}", name, backend->title, software() ? " software driver" : "");
}

Device::Device(DeviceInfo place, std::unique_ptr<Driver> driver, const std::optional<ShaderNeeds>& userShader)
    : driver_(std::move(driver)),
      rhi_(driver_->open(place.index, userShader)),
      bindings_(std::make_unique<Bindings>(*this)),
      // Random, since fresh memory may still hold an earlier process's markers.
      lastEndMark_(QRandomGenerator::global()->generate64()),
      info_(std::move(place)) {
    const QByteArray name = rhi_->driverInfo().deviceName;
    const auto limit = [&](QRhi::ResourceLimit which) {
        // Limits pass through int, so the largest come out negative.
        return static_cast<std::uint32_t>(rhi_->resourceLimit(which));
    };
    info_.name = name.simplified().toStdString();
    info_.kind = isSoftwareName(name) ? DeviceKind::Software : driver_->devices().at(info_.index);
    info_.maxGroups = limit(QRhi::MaxThreadGroupsPerDimension);
    info_.maxGroupSize = std::min(limit(QRhi::MaxThreadsPerThreadGroup), limit(QRhi::MaxThreadGroupX));
    if (!rhi_->isFeatureSupported(QRhi::Compute) ||
        !rhi_->isFeatureSupported(QRhi::ReadBackNonUniformBuffer) || info_.maxGroupSize < groupSize) {
        throw GpuError(
            std::format("{} cannot run compute shaders in groups of {}", info_.label(), groupSize));
    }
    info_.maxStorageBytes = driver_->maxStorageBytes();
    info_.has64BitAtomics = driver_->has64BitAtomics();
    endMark_ = std::make_unique<Buffer>(*this, sizeof lastEndMark_);
}

Device::~Device() = default;

void Device::releaseMemory() {
    kept_.reset();
    spareBuffers_.clear();
    std::ranges::for_each(spareStaging_, &Pool<HostMemory>::clear);
}

Limits Device::limits(const Limits& wanted) const {
    Limits limits = wanted;
    limits.groups = std::min(wanted.groups, info_.maxGroups);
    limits.bufferBytes = std::min({wanted.bufferBytes, Limits{}.bufferBytes, info_.maxStorageBytes});
    const std::size_t rowsInBuffer = limits.bufferBytes / 32 * 4;
    limits.batchRows = std::min(wanted.batchRows, rowsInBuffer);
    limits.dispatchRows = std::min(info_.software() ? wanted.batchRows : wanted.dispatchRows, rowsInBuffer);
    return limits;
}

QRhiComputePipeline& Device::pipeline(Shader shader, const QRhiShaderResourceBindings& layout) {
    auto& cached = pipelines_[shader.key()];
    if (!cached) {
        auto built = std::make_unique<Pipeline>();
        built->layout.reset(rhi_->newShaderResourceBindings());
        built->layout->setBindings(layout.cbeginBindings(), layout.cendBindings());
        built->pipeline.reset(rhi_->newComputePipeline());
        built->pipeline->setShaderStage({QRhiShaderStage::Compute, loadShader(shader)});
        built->pipeline->setShaderResourceBindings(built->layout.get());
        const std::string what = std::format("build the shader {}", shader.name);
        check(built->layout->create(), what, Step::TakesMemory);
        const bool accepted = built->pipeline->create();
        check(accepted || shader.compiled != nullptr, what);
        if (!accepted) {
            throw UnsupportedShader(info_.name + " cannot build the shader");
        }
        cached = std::move(built);
    }
    return *cached->pipeline;
}

void Device::check(bool ok, std::string_view what, Step step) {
    const std::string cause = rhi_->isDeviceLost() ? std::string(lostComplaint) : driver_->takeComplaint();
    if (ok && cause.empty()) {
        return;
    }
    const std::string message =
        std::format("{}: could not {}{}{}", info_.label(), what, cause.empty() ? "" : ": ", cause);
    if (cause.empty() ? step == Step::TakesMemory : cause.ends_with(outOfMemoryComplaint)) {
        throw OutOfDeviceMemory(message);
    }
    throw GpuError(message);
}

} // namespace segscope::gpu
