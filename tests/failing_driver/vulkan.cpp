// An installable Vulkan driver in front of lavapipe.
#include "tests/failing_driver/plan.h"
#include "tests/failing_driver/wrapper.h"

#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace segscope::test::failing {
namespace {

/// Work waits until someone waits for it, so that a loss finds it undone, as on hardware.
struct Submission {
    VkQueue queue;
    std::vector<VkCommandBuffer> commands;
    VkFence fence;
};

std::optional<Submission>& pending() {
    static std::optional<Submission> submission;
    return submission;
}

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* batches, VkFence fence);

/// False where the device is lost.
bool runPending() {
    const std::optional<Submission> work = std::exchange(pending(), std::nullopt);
    if (strikes(lost)) {
        return false;
    }
    if (work) {
        VkSubmitInfo batch{};
        batch.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO;
        batch.commandBufferCount = static_cast<std::uint32_t>(work->commands.size());
        batch.pCommandBuffers = work->commands.data();
        real<submit>()(work->queue, 1, &batch, work->fence);
    }
    return true;
}

VkResult submit(VkQueue queue, std::uint32_t /*count*/, const VkSubmitInfo* batches, VkFence fence) {
    if (!runPending()) {
        return VK_ERROR_DEVICE_LOST;
    }
    if (allocationFails()) {
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    // QRhi submits one batch at a time, with no semaphores.
    const std::uint32_t kept = strikes(dropped) ? 0 : batches->commandBufferCount;
    pending() = {.queue = queue,
                 .commands = {batches->pCommandBuffers, batches->pCommandBuffers + kept},
                 .fence = fence};
    return VK_SUCCESS;
}

/// Each of these is instantiated for one function, whose parameters tell it from the others.
template <class... Parameters>
VkResult wait(Parameters... arguments) {
    return runPending() ? real<wait<Parameters...>>()(arguments...) : VK_ERROR_DEVICE_LOST;
}

template <class... Parameters>
VkResult allocate(Parameters... arguments) {
    return allocationFails() ? VK_ERROR_OUT_OF_DEVICE_MEMORY : real<allocate<Parameters...>>()(arguments...);
}

template <class... Parameters>
void wrapWait(VkResult (* /*type*/)(Parameters...), auto&&... lookup) {
    wrap<wait<Parameters...>>(lookup...);
}

template <class... Parameters>
void wrapAllocation(VkResult (* /*type*/)(Parameters...), auto&&... lookup) {
    wrap<allocate<Parameters...>>(lookup...);
}

PFN_vkVoidFunction deviceFunction(VkDevice device, const char* name) {
    PFN_vkVoidFunction function = real<deviceFunction>()(device, name);
    wrap<submit>("vkQueueSubmit", name, function);
    wrapWait(PFN_vkWaitForFences{}, "vkWaitForFences", name, function);
    wrapWait(PFN_vkQueueWaitIdle{}, "vkQueueWaitIdle", name, function);
    wrapAllocation(PFN_vkAllocateMemory{}, "vkAllocateMemory", name, function);
    wrapAllocation(PFN_vkMapMemory{}, "vkMapMemory", name, function);
    wrapAllocation(PFN_vkCreateBuffer{}, "vkCreateBuffer", name, function);
    wrapAllocation(PFN_vkCreateDescriptorPool{}, "vkCreateDescriptorPool", name, function);
    wrapAllocation(PFN_vkAllocateDescriptorSets{}, "vkAllocateDescriptorSets", name, function);
    wrapAllocation(PFN_vkAllocateCommandBuffers{}, "vkAllocateCommandBuffers", name, function);
    wrapAllocation(PFN_vkCreateFence{}, "vkCreateFence", name, function);
    return function;
}

void getProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
    real<getProperties>()(device, properties);
    if (strikes(cramped)) {
        properties->limits.maxComputeSharedMemorySize = 4;
    }
}

template <class Function>
Function* lavapipe(const char* name) {
    return reinterpret_cast<Function*>(dlsym(dlopen(LAVAPIPE_LIBRARY, RTLD_NOW | RTLD_NODELETE), name));
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the loader's names
extern "C" VkResult vk_icdNegotiateLoaderICDInterfaceVersion(std::uint32_t* version) {
    return lavapipe<decltype(vk_icdNegotiateLoaderICDInterfaceVersion)>(__func__)(version);
}

extern "C" PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
    PFN_vkVoidFunction function = lavapipe<decltype(vk_icdGetInstanceProcAddr)>(__func__)(instance, name);
    wrap<getProperties>("vkGetPhysicalDeviceProperties", name, function);
    wrap<deviceFunction>("vkGetDeviceProcAddr", name, function);
    return function;
}
// NOLINTEND(readability-identifier-naming)

} // namespace segscope::test::failing
