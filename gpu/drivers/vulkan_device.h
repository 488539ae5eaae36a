#pragma once

#include "gpu/device/shader_needs.h"

#include <QVulkanInstance>

namespace segscope::gpu {

/// A Vulkan device for a user's shader. The device that QRhi would create has no bounds checks, and would run
/// a shader without enabling the features that it needs.
class RobustVulkanDevice {
public:
    /// Throws UnsupportedShader where the device lacks something, and otherwise GpuError.
    RobustVulkanDevice(QVulkanInstance& instance, VkPhysicalDevice physical, const ShaderNeeds& needs);
    RobustVulkanDevice(const RobustVulkanDevice&) = delete;
    RobustVulkanDevice& operator=(const RobustVulkanDevice&) = delete;
    ~RobustVulkanDevice();

    [[nodiscard]] VkDevice handle() const { return device_; }
    [[nodiscard]] std::uint32_t queueFamily() const { return queueFamily_; }

private:
    QVulkanInstance& instance_;
    std::uint32_t queueFamily_;
    VkDevice device_ = VK_NULL_HANDLE;
};

} // namespace segscope::gpu
