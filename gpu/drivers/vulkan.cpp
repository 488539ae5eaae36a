#include "gpu/device/error.h"
#include "gpu/drivers/driver.h"
#include "gpu/drivers/environment.h"
#include "gpu/drivers/vulkan_device.h"
#include "gpu/drivers/vulkan_memory.h"

#include <QVulkanFunctions>
#include <QtGui/private/qbasicvulkanplatforminstance_p.h>
#include <QtGui/private/qvulkaninstance_p.h>
#include <rhi/qrhi.h>

#include <format>

namespace segscope::gpu {
namespace {

constexpr auto validationLayer = "VK_LAYER_KHRONOS_validation";

/// From Vulkan 1.2 on, QRhi turns on the 64-bit atomics that a device has. An older device still opens.
constexpr int usualMinorVersion = 2;

/// Qt's platform plugins either need a display or have no Vulkan. Compute needs no plugin and no surface.
class HeadlessInstance final : public QBasicPlatformVulkanInstance {
public:
    explicit HeadlessInstance(QVulkanInstance& instance) : instance_(instance) {
        loadVulkanLibrary(QStringLiteral("vulkan"), 1);
    }

    void createOrAdoptInstance() override { initInstance(&instance_, {}); }

private:
    QVulkanInstance& instance_;
};

DeviceKind kindOf(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return DeviceKind::Discrete;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return DeviceKind::Integrated;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return DeviceKind::Software;
    default:
        return DeviceKind::Hardware;
    }
}

class VulkanDriver final : public Driver {
public:
    VulkanDriver() { createInstance(usualMinorVersion); }

    [[nodiscard]] std::vector<DeviceKind> devices() const override {
        std::vector<DeviceKind> kinds;
        kinds.reserve(devices_.size());
        for (VkPhysicalDevice device : devices_) {
            kinds.push_back(kindOf(propertiesOf(device).deviceType));
        }
        return kinds;
    }

    [[nodiscard]] std::unique_ptr<QRhi> open(std::size_t device,
                                             const std::optional<ShaderNeeds>& userShader) override {
        if (userShader && userShader->vulkanMinor > usualMinorVersion) {
            instance_.destroy();
            createInstance(userShader->vulkanMinor);
        }
        opened_ = devices_.at(device);
        QRhiVulkanInitParams parameters;
        parameters.inst = &instance_;
        QRhiVulkanNativeHandles handles;
        handles.physDev = opened_;
        if (userShader) {
            handles.dev = robust_.emplace(instance_, opened_, *userShader).handle();
            handles.gfxQueueFamilyIdx = robust_->queueFamily();
        }
        std::unique_ptr<QRhi> rhi(QRhi::create(QRhi::Vulkan, &parameters, QRhi::EnableTimestamps, &handles));
        if (!rhi) {
            throw GpuError(std::string("could not open ") + propertiesOf(opened_).deviceName);
        }
        const auto* native = static_cast<const QRhiVulkanNativeHandles*>(rhi->nativeHandles());
        functions_ = instance_.deviceFunctions(native->dev);
        device_ = native->dev;
        queue_ = native->gfxQueue;
        return rhi;
    }

    [[nodiscard]] std::uint64_t maxStorageBytes() const override {
        return propertiesOf(opened_).limits.maxStorageBufferRange;
    }

    [[nodiscard]] bool has64BitAtomics() const override {
        if (propertiesOf(opened_).apiVersion < VK_API_VERSION_1_2) {
            return false;
        }
        VkPhysicalDeviceShaderAtomicInt64Features atomics{};
        atomics.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES;
        VkPhysicalDeviceFeatures2 core{
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &atomics, .features = {}};
        instance_.functions()->vkGetPhysicalDeviceFeatures2(opened_, &core);
        return core.features.shaderInt64 != VK_FALSE && atomics.shaderBufferInt64Atomics != VK_FALSE;
    }

    [[nodiscard]] std::unique_ptr<HostMemory> mapMemory(std::size_t bytes, Direction direction) override {
        VkPhysicalDeviceMemoryProperties offered{};
        instance_.functions()->vkGetPhysicalDeviceMemoryProperties(opened_, &offered);
        auto memory = std::make_unique<VulkanHostMemory>(*functions_, device_);
        const VkResult result = memory->allocate(offered, bytes, direction);
        if (result != VK_SUCCESS && result != VK_ERROR_FEATURE_NOT_PRESENT) {
            complaint_ = outOfMemoryComplaint;
        }
        return result == VK_SUCCESS ? std::move(memory) : nullptr;
    }

    void barrier(QRhiCommandBuffer& commands) override {
        constexpr VkPipelineStageFlags work =
            VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
        constexpr VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
        const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .pNext = nullptr,
                                     .srcAccessMask = writes,
                                     .dstAccessMask = writes | VK_ACCESS_SHADER_READ_BIT |
                                                      VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_HOST_READ_BIT};
        commands.beginExternal();
        functions_->vkCmdPipelineBarrier(
            static_cast<const QRhiVulkanCommandBufferNativeHandles*>(commands.nativeHandles())->commandBuffer,
            work, work | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, nullptr, 0, nullptr);
        commands.endExternal();
    }

    void awaitIdle() override {
        if (const VkResult result = functions_->vkQueueWaitIdle(queue_); result == VK_ERROR_DEVICE_LOST) {
            complaint_ = lostComplaint;
        } else if (result != VK_SUCCESS) {
            complaint_ = std::format("Vulkan error {}", static_cast<int>(result));
        }
    }

    [[nodiscard]] std::string takeComplaint() override { return std::exchange(complaint_, {}); }

private:
    void createInstance(int minorVersion) {
        const bool validate = validationIsWanted();
        QVulkanInstancePrivate::get(&instance_)
            ->platformInst.reset(std::make_unique<HeadlessInstance>(instance_).release());
        instance_.setApiVersion(QVersionNumber(1, minorVersion));
        instance_.setExtensions(QRhiVulkanInitParams::preferredInstanceExtensions());
        if (validate) {
            instance_.setLayers({validationLayer});
        } else {
            instance_.setFlags(QVulkanInstance::NoDebugOutputRedirect);
        }
        if (!instance_.create()) {
            throw GpuError("no Vulkan driver was found");
        }
        if (validate) {
            watchValidation();
        }
        std::uint32_t count = 0;
        instance_.functions()->vkEnumeratePhysicalDevices(instance_.vkInstance(), &count, nullptr);
        devices_.resize(count);
        instance_.functions()->vkEnumeratePhysicalDevices(instance_.vkInstance(), &count, devices_.data());
    }

    void watchValidation() {
        // Qt silently drops a layer that it cannot find.
        if (!instance_.layers().contains(validationLayer)) {
            throw GpuError("the Vulkan validation layer was not found");
        }
        instance_.installDebugOutputFilter([this](QVulkanInstance::DebugMessageSeverityFlags severity,
                                                  QVulkanInstance::DebugMessageTypeFlags type,
                                                  const void* message) {
            if (severity.testFlag(QVulkanInstance::ErrorSeverity) &&
                type.testFlag(QVulkanInstance::ValidationMessage) && complaint_.empty()) {
                complaint_ = static_cast<const VkDebugUtilsMessengerCallbackDataEXT*>(message)->pMessage;
            }
            return false;
        });
    }

    [[nodiscard]] VkPhysicalDeviceProperties propertiesOf(VkPhysicalDevice device) const {
        VkPhysicalDeviceProperties properties{};
        instance_.functions()->vkGetPhysicalDeviceProperties(device, &properties);
        return properties;
    }

    std::string complaint_; // declared first, since destroying the instance may report errors
    QVulkanInstance instance_;
    std::vector<VkPhysicalDevice> devices_;
    VkPhysicalDevice opened_ = VK_NULL_HANDLE;
    std::optional<RobustVulkanDevice> robust_;
    QVulkanDeviceFunctions* functions_ = nullptr;
    VkDevice device_ = VK_NULL_HANDLE;
    VkQueue queue_ = VK_NULL_HANDLE;
};

} // namespace

std::unique_ptr<Driver> loadVulkan() {
    return std::make_unique<VulkanDriver>();
}

} // namespace segscope::gpu
