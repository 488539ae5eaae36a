#include "gpu/drivers/driver.h"
#include "gpu/error.h"

#include <QVulkanFunctions>
#include <QtGui/private/qbasicvulkanplatforminstance_p.h>
#include <QtGui/private/qvulkaninstance_p.h>
#include <rhi/qrhi.h>

namespace segscope::gpu {
namespace {

constexpr auto validationLayer = "VK_LAYER_KHRONOS_validation";

/// Qt's platform plugins either need a display or have no Vulkan. Compute needs neither them nor a surface.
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
    explicit VulkanDriver(Validation validation) {
        QVulkanInstancePrivate::get(&instance_)
            ->platformInst.reset(std::make_unique<HeadlessInstance>(instance_).release());
        instance_.setApiVersion(QVersionNumber(1, 1));
        instance_.setExtensions(QRhiVulkanInitParams::preferredInstanceExtensions());
        if (validation == Validation::On) {
            instance_.setLayers({validationLayer});
        } else {
            instance_.setFlags(QVulkanInstance::NoDebugOutputRedirect);
        }
        if (!instance_.create()) {
            throw GpuError("no Vulkan driver was found");
        }
        if (validation == Validation::On) {
            watchValidation();
        }
        std::uint32_t count = 0;
        instance_.functions()->vkEnumeratePhysicalDevices(instance_.vkInstance(), &count, nullptr);
        devices_.resize(count);
        instance_.functions()->vkEnumeratePhysicalDevices(instance_.vkInstance(), &count, devices_.data());
    }

    [[nodiscard]] std::vector<DeviceKind> devices() const override {
        std::vector<DeviceKind> kinds;
        kinds.reserve(devices_.size());
        for (VkPhysicalDevice device : devices_) {
            kinds.push_back(kindOf(propertiesOf(device).deviceType));
        }
        return kinds;
    }

    [[nodiscard]] std::unique_ptr<QRhi> open(std::size_t device) override {
        opened_ = devices_.at(device);
        QRhiVulkanInitParams parameters;
        parameters.inst = &instance_;
        QRhiVulkanNativeHandles handles;
        handles.physDev = opened_;
        std::unique_ptr<QRhi> rhi(QRhi::create(QRhi::Vulkan, &parameters, {}, &handles));
        if (!rhi) {
            throw GpuError(std::string("could not open ") + propertiesOf(opened_).deviceName);
        }
        return rhi;
    }

    [[nodiscard]] std::uint64_t maxStorageBytes() const override {
        return propertiesOf(opened_).limits.maxStorageBufferRange;
    }

    [[nodiscard]] std::string takeComplaint() override { return std::exchange(complaint_, {}); }

private:
    void watchValidation() {
        // Qt drops a layer that it cannot find without a word.
        if (!instance_.layers().contains(validationLayer)) {
            throw GpuError("the Vulkan validation layer was not found");
        }
        instance_.installDebugOutputFilter([this](QVulkanInstance::DebugMessageSeverityFlags severity,
                                                  QVulkanInstance::DebugMessageTypeFlags type,
                                                  const void* message) {
            if (severity.testFlag(QVulkanInstance::ErrorSeverity) &&
                type.testFlag(QVulkanInstance::ValidationMessage)) {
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

    std::string complaint_; // before the instance, which may complain as it is destroyed
    QVulkanInstance instance_;
    std::vector<VkPhysicalDevice> devices_;
    VkPhysicalDevice opened_ = VK_NULL_HANDLE;
};

} // namespace

std::unique_ptr<Driver> loadVulkan(Validation validation) {
    return std::make_unique<VulkanDriver>(validation);
}

} // namespace segscope::gpu
