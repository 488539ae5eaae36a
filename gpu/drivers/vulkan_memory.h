#pragma once

#include "gpu/drivers/host_memory.h"

#include <QVulkanInstance>

namespace segscope::gpu {

/// A buffer in coherent host memory, which stays mapped. QRhi allocates, maps and copies for each transfer.
class VulkanHostMemory final : public HostMemory {
public:
    VulkanHostMemory(QVulkanDeviceFunctions& vulkan, VkDevice device) : vulkan_(vulkan), device_(device) {}
    ~VulkanHostMemory() override;

    /// Call once, before any other use. VK_ERROR_FEATURE_NOT_PRESENT means that no memory suits.
    [[nodiscard]] VkResult allocate(const VkPhysicalDeviceMemoryProperties& offered, std::size_t bytes,
                                    Direction direction);

    [[nodiscard]] std::span<std::byte> bytes() override { return mapped_; }
    void send(QRhiCommandBuffer& commands, QRhiBuffer& buffer, std::size_t offset,
              std::size_t count) override;
    void fetch(QRhiCommandBuffer& commands, QRhiBuffer& buffer, std::size_t count) override;

private:
    void copy(QRhiCommandBuffer& commands, VkBuffer from, VkBuffer to, const VkBufferCopy& region);

    QVulkanDeviceFunctions& vulkan_;
    VkDevice device_;
    VkBuffer buffer_ = VK_NULL_HANDLE;
    VkDeviceMemory memory_ = VK_NULL_HANDLE;
    std::span<std::byte> mapped_;
};

} // namespace segscope::gpu
