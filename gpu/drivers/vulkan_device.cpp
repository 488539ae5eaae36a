#include "gpu/drivers/vulkan_device.h"

#include "core/support/text.h"
#include "gpu/device/error.h"

#include <QVulkanFunctions>

#include <format>
#include <utility>

namespace segscope::gpu {
namespace {

/// The device's features that a user's shader may need, as the chain of structures that enables them.
class VulkanFeatures {
public:
    VulkanFeatures(QVulkanFunctions& vulkan, VkPhysicalDevice physical) {
        std::uint32_t count = 0;
        vulkan.vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr);
        offered_.resize(count);
        vulkan.vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, offered_.data());

        for (const char* name : {"VK_EXT_shader_subgroup_ballot", "VK_EXT_shader_subgroup_vote",
                                 "VK_KHR_shader_non_semantic_info"}) {
            useExtension(name);
        }
        link("VK_EXT_robustness2", robustness_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT);
        link("VK_KHR_shader_atomic_int64", int64Atomics_,
             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES);
        link("VK_EXT_shader_atomic_float", floatAtomics_,
             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT);
        link("VK_EXT_shader_atomic_float2", moreFloatAtomics_,
             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT);
        link("VK_KHR_shader_float16_int8", smallTypes_,
             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES);
        link("VK_KHR_vulkan_memory_model", memoryModel_,
             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES);
        link("VK_KHR_shader_clock", clock_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR);
        link("VK_KHR_shader_maximal_reconvergence", reconvergence_,
             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR);
        link("VK_KHR_shader_subgroup_uniform_control_flow", uniformFlow_,
             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR);
        link("VK_KHR_16bit_storage", storage16_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES);
        link("VK_KHR_8bit_storage", storage8_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES);
        link("VK_KHR_variable_pointers", pointers_,
             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VARIABLE_POINTERS_FEATURES);
        link("VK_KHR_shader_subgroup_extended_types", subgroupTypes_,
             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES);
        link("VK_KHR_zero_initialize_workgroup_memory", zeroedMemory_,
             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES);
        core_.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
        vulkan.vkGetPhysicalDeviceFeatures2(physical, &core_);
        subgroups_.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES;
        VkPhysicalDeviceProperties2 properties{
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &subgroups_, .properties = {}};
        vulkan.vkGetPhysicalDeviceProperties2(physical, &properties);
        vulkan.vkGetPhysicalDeviceProperties(physical, &properties_);
    }
    VulkanFeatures(const VulkanFeatures&) = delete;
    VulkanFeatures& operator=(const VulkanFeatures&) = delete;

    [[nodiscard]] const VkPhysicalDeviceFeatures2* chain() const { return &core_; }
    [[nodiscard]] std::span<const char* const> extensions() const { return extensions_; }

    /// Throws UnsupportedShader.
    void require(ShaderNeeds needs) const {
        if (std::cmp_less(VK_API_VERSION_MINOR(properties_.apiVersion), needs.vulkanMinor)) {
            throw UnsupportedShader(std::format("{} lacks Vulkan 1.{}, which that version of SPIR-V needs",
                                                properties_.deviceName, needs.vulkanMinor));
        }
        std::erase_if(needs.features, [&](const auto& feature) { return has(feature.first); });
        if (!needs.features.empty()) {
            throw UnsupportedShader(std::format("{} lacks {}", properties_.deviceName, needs.listFeatures()));
        }
        if (const std::uint32_t most = properties_.limits.maxComputeSharedMemorySize;
            needs.sharedBytes > most) {
            throw UnsupportedShader(std::format("{} has {} of shared memory, and the shader takes {}",
                                                properties_.deviceName, counted(most, "byte"),
                                                grouped(needs.sharedBytes)));
        }
    }

private:
    bool useExtension(const char* name) {
        const bool offered = std::ranges::any_of(offered_, [&](const VkExtensionProperties& each) {
            return std::string_view(name) == each.extensionName;
        });
        if (offered) {
            extensions_.push_back(name);
        }
        return offered;
    }

    void link(const char* extension, auto& features, VkStructureType type) {
        if (useExtension(extension)) {
            features.sType = type;
            features.pNext = std::exchange(core_.pNext, &features);
        }
    }

    [[nodiscard]] bool has(std::string_view feature) const {
#define SEGSCOPE_MEMBER(features, name) {#name, (features).name != VK_FALSE}
#define SEGSCOPE_OPERATIONS(bit) {#bit, (subgroups_.supportedOperations & (bit)) != 0}
        const std::map<std::string_view, bool> known{
            SEGSCOPE_OPERATIONS(VK_SUBGROUP_FEATURE_VOTE_BIT),
            SEGSCOPE_OPERATIONS(VK_SUBGROUP_FEATURE_ARITHMETIC_BIT),
            SEGSCOPE_OPERATIONS(VK_SUBGROUP_FEATURE_BALLOT_BIT),
            SEGSCOPE_OPERATIONS(VK_SUBGROUP_FEATURE_SHUFFLE_BIT),
            SEGSCOPE_OPERATIONS(VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT),
            SEGSCOPE_OPERATIONS(VK_SUBGROUP_FEATURE_CLUSTERED_BIT),
            SEGSCOPE_OPERATIONS(VK_SUBGROUP_FEATURE_QUAD_BIT),
            SEGSCOPE_MEMBER(storage16_, storageBuffer16BitAccess),
            SEGSCOPE_MEMBER(storage16_, uniformAndStorageBuffer16BitAccess),
            SEGSCOPE_MEMBER(storage8_, storageBuffer8BitAccess),
            SEGSCOPE_MEMBER(storage8_, uniformAndStorageBuffer8BitAccess),
            SEGSCOPE_MEMBER(pointers_, variablePointers),
            SEGSCOPE_MEMBER(pointers_, variablePointersStorageBuffer),
            SEGSCOPE_MEMBER(zeroedMemory_, shaderZeroInitializeWorkgroupMemory),
            SEGSCOPE_MEMBER(core_.features, shaderFloat64),
            SEGSCOPE_MEMBER(core_.features, shaderInt16),
            SEGSCOPE_MEMBER(core_.features, shaderInt64),
            SEGSCOPE_MEMBER(smallTypes_, shaderFloat16),
            SEGSCOPE_MEMBER(smallTypes_, shaderInt8),
            SEGSCOPE_MEMBER(int64Atomics_, shaderBufferInt64Atomics),
            SEGSCOPE_MEMBER(floatAtomics_, shaderBufferFloat64Atomics),
            SEGSCOPE_MEMBER(floatAtomics_, shaderBufferFloat64AtomicAdd),
            SEGSCOPE_MEMBER(moreFloatAtomics_, shaderBufferFloat16Atomics),
            SEGSCOPE_MEMBER(moreFloatAtomics_, shaderBufferFloat16AtomicAdd),
            SEGSCOPE_MEMBER(moreFloatAtomics_, shaderBufferFloat16AtomicMinMax),
            SEGSCOPE_MEMBER(moreFloatAtomics_, shaderBufferFloat64AtomicMinMax),
            SEGSCOPE_MEMBER(int64Atomics_, shaderSharedInt64Atomics),
            SEGSCOPE_MEMBER(floatAtomics_, shaderBufferFloat32Atomics),
            SEGSCOPE_MEMBER(floatAtomics_, shaderBufferFloat32AtomicAdd),
            SEGSCOPE_MEMBER(floatAtomics_, shaderSharedFloat32Atomics),
            SEGSCOPE_MEMBER(floatAtomics_, shaderSharedFloat32AtomicAdd),
            SEGSCOPE_MEMBER(floatAtomics_, shaderSharedFloat64Atomics),
            SEGSCOPE_MEMBER(floatAtomics_, shaderSharedFloat64AtomicAdd),
            SEGSCOPE_MEMBER(moreFloatAtomics_, shaderBufferFloat32AtomicMinMax),
            SEGSCOPE_MEMBER(moreFloatAtomics_, shaderSharedFloat16Atomics),
            SEGSCOPE_MEMBER(moreFloatAtomics_, shaderSharedFloat16AtomicAdd),
            SEGSCOPE_MEMBER(moreFloatAtomics_, shaderSharedFloat16AtomicMinMax),
            SEGSCOPE_MEMBER(moreFloatAtomics_, shaderSharedFloat32AtomicMinMax),
            SEGSCOPE_MEMBER(moreFloatAtomics_, shaderSharedFloat64AtomicMinMax),
            SEGSCOPE_MEMBER(memoryModel_, vulkanMemoryModel),
            SEGSCOPE_MEMBER(memoryModel_, vulkanMemoryModelDeviceScope),
            SEGSCOPE_MEMBER(clock_, shaderSubgroupClock),
            SEGSCOPE_MEMBER(reconvergence_, shaderMaximalReconvergence),
            SEGSCOPE_MEMBER(uniformFlow_, shaderSubgroupUniformControlFlow),
        };
#undef SEGSCOPE_MEMBER
#undef SEGSCOPE_OPERATIONS
        const auto found = known.find(feature);
        return found != known.end() ? found->second : std::ranges::count(extensions_, feature) != 0;
    }

    std::vector<VkExtensionProperties> offered_;
    std::vector<const char*> extensions_;
    VkPhysicalDeviceFeatures2 core_{}; ///< with robustBufferAccess, which every device has
    VkPhysicalDeviceRobustness2FeaturesEXT robustness_{};
    VkPhysicalDeviceShaderAtomicInt64Features int64Atomics_{};
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floatAtomics_{};
    VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT moreFloatAtomics_{};
    VkPhysicalDeviceShaderFloat16Int8Features smallTypes_{};
    VkPhysicalDeviceVulkanMemoryModelFeatures memoryModel_{};
    VkPhysicalDeviceShaderClockFeaturesKHR clock_{};
    VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR reconvergence_{};
    VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR uniformFlow_{};
    VkPhysicalDevice16BitStorageFeatures storage16_{};
    VkPhysicalDevice8BitStorageFeatures storage8_{};
    VkPhysicalDeviceVariablePointersFeatures pointers_{};
    VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures subgroupTypes_{};
    VkPhysicalDeviceZeroInitializeWorkgroupMemoryFeatures zeroedMemory_{};
    VkPhysicalDeviceSubgroupProperties subgroups_{};
    VkPhysicalDeviceProperties properties_{};
};

/// QRhi wants one queue for both graphics and compute.
std::uint32_t queueFamilyOf(QVulkanFunctions& vulkan, VkPhysicalDevice physical) {
    std::uint32_t count = 0;
    vulkan.vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vulkan.vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
    constexpr VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (std::uint32_t family = 0; family < count; ++family) {
        if ((families[family].queueFlags & both) == both) {
            return family;
        }
    }
    throw GpuError("the device has no queue for both graphics and compute");
}

} // namespace

RobustVulkanDevice::RobustVulkanDevice(QVulkanInstance& instance, VkPhysicalDevice physical,
                                       const ShaderNeeds& needs)
    : instance_(instance), queueFamily_(queueFamilyOf(*instance.functions(), physical)) {
    const VulkanFeatures features(*instance.functions(), physical);
    features.require(needs);

    const float priority = 0;
    VkDeviceQueueCreateInfo queue{};
    queue.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO;
    queue.queueFamilyIndex = queueFamily_;
    queue.queueCount = 1;
    queue.pQueuePriorities = &priority;
    VkDeviceCreateInfo device{};
    device.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO;
    device.pNext = features.chain();
    device.queueCreateInfoCount = 1;
    device.pQueueCreateInfos = &queue;
    device.enabledExtensionCount = static_cast<std::uint32_t>(features.extensions().size());
    device.ppEnabledExtensionNames = features.extensions().data();
    if (const VkResult result = instance.functions()->vkCreateDevice(physical, &device, nullptr, &device_);
        result != VK_SUCCESS) {
        throw GpuError(std::format("could not open the device (Vulkan error {})", static_cast<int>(result)));
    }
}

RobustVulkanDevice::~RobustVulkanDevice() {
    instance_.deviceFunctions(device_)->vkDestroyDevice(device_, nullptr);
    instance_.resetDeviceFunctions(device_);
}

} // namespace segscope::gpu
