#include "gpu/drivers/vulkan_memory.h"

#include <QVulkanFunctions>
#include <rhi/qrhi.h>

#include <optional>

namespace segscope::gpu {
namespace {

/// The host reads uncached memory many times more slowly. Vulkan lists plain memory before the scarce kinds,
/// and promises a coherent one.
std::optional<std::uint32_t> memoryTypeFor(const VkPhysicalDeviceMemoryProperties& offered,
                                           std::uint32_t allowed, Direction direction) {
    constexpr VkMemoryPropertyFlags needed =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryPropertyFlags best =
        direction == Direction::FromDevice ? needed | VK_MEMORY_PROPERTY_HOST_CACHED_BIT : needed;
    for (const VkMemoryPropertyFlags wanted : {best, needed}) {
        for (std::uint32_t type = 0; type < offered.memoryTypeCount; ++type) {
            if ((allowed >> type & 1U) != 0 && (offered.memoryTypes[type].propertyFlags & wanted) == wanted) {
                return type;
            }
        }
    }
    return std::nullopt;
}

VkBuffer vulkanBufferOf(QRhiBuffer& buffer) {
    return *static_cast<const VkBuffer*>(buffer.nativeBuffer().objects[0]);
}

} // namespace

VulkanHostMemory::~VulkanHostMemory() {
    vulkan_.vkDestroyBuffer(device_, buffer_, nullptr);
    vulkan_.vkFreeMemory(device_, memory_, nullptr);
}

VkResult VulkanHostMemory::allocate(const VkPhysicalDeviceMemoryProperties& offered, std::size_t bytes,
                                    Direction direction) {
    VkBufferCreateInfo wanted{};
    wanted.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO;
    wanted.size = bytes;
    wanted.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    // A call that fails leaves its output undefined.
    VkBuffer buffer = VK_NULL_HANDLE;
    if (const VkResult result = vulkan_.vkCreateBuffer(device_, &wanted, nullptr, &buffer);
        result != VK_SUCCESS) {
        return result;
    }
    buffer_ = buffer;

    VkMemoryRequirements needs{};
    vulkan_.vkGetBufferMemoryRequirements(device_, buffer_, &needs);
    const std::optional<std::uint32_t> type = memoryTypeFor(offered, needs.memoryTypeBits, direction);
    if (!type) {
        return VK_ERROR_FEATURE_NOT_PRESENT;
    }
    const VkMemoryAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                          .pNext = nullptr,
                                          .allocationSize = needs.size,
                                          .memoryTypeIndex = *type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    if (const VkResult result = vulkan_.vkAllocateMemory(device_, &allocation, nullptr, &memory);
        result != VK_SUCCESS) {
        return result;
    }
    memory_ = memory;
    if (const VkResult result = vulkan_.vkBindBufferMemory(device_, buffer_, memory_, 0);
        result != VK_SUCCESS) {
        return result;
    }
    void* start = nullptr;
    const VkResult result = vulkan_.vkMapMemory(device_, memory_, 0, VK_WHOLE_SIZE, 0, &start);
    mapped_ = std::span(static_cast<std::byte*>(start), result == VK_SUCCESS ? bytes : 0);
    return result;
}

void VulkanHostMemory::copy(QRhiCommandBuffer& commands, VkBuffer from, VkBuffer to,
                            const VkBufferCopy& region) {
    commands.beginExternal();
    vulkan_.vkCmdCopyBuffer(
        static_cast<const QRhiVulkanCommandBufferNativeHandles*>(commands.nativeHandles())->commandBuffer,
        from, to, 1, &region);
    commands.endExternal();
}

void VulkanHostMemory::send(QRhiCommandBuffer& commands, QRhiBuffer& buffer, std::size_t offset,
                            std::size_t count) {
    copy(commands, buffer_, vulkanBufferOf(buffer), {.srcOffset = 0, .dstOffset = offset, .size = count});
}

void VulkanHostMemory::fetch(QRhiCommandBuffer& commands, QRhiBuffer& buffer, std::size_t count) {
    copy(commands, vulkanBufferOf(buffer), buffer_, {.srcOffset = 0, .dstOffset = 0, .size = count});
}

} // namespace segscope::gpu
