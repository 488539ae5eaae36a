#include "gpu/device/shader_needs.h"

#include "core/support/text.h"

#include <algorithm>
#include <array>
#include <format>

namespace segscope::gpu {
namespace {

/// The numbers are those of the SPIR-V specification.
enum class SpirvOp : std::uint16_t {
    Extension = 10,
    Capability = 17,
    TypeBool = 20,
    TypeInt = 21,
    TypeFloat = 22,
    TypeVector = 23,
    TypeMatrix = 24,
    TypeArray = 28,
    TypeStruct = 30,
    TypePointer = 32,
    Constant = 43,
    SpecConstant = 50,
    SpecConstantOp = 52,
    Variable = 59,
    AccessChain = 65,
    InBoundsAccessChain = 66,
    IAdd = 128,
    ISub = 130,
    IMul = 132,
    UDiv = 134,
    SDiv = 135,
    ShiftRightLogical = 194,
    ShiftRightArithmetic = 195,
    ShiftLeft = 196,
    AtomicLoad = 227,
    AtomicStore = 228,
    AtomicXor = 242,
    AtomicFMin = 5614,
    AtomicFMax = 5615,
    AtomicFAdd = 6035,
};
constexpr std::uint32_t workgroupStorage = 4;
constexpr std::size_t spirvHeaderWords = 5;

struct Capability {
    std::uint32_t number;
    std::string_view feature;
    std::string_view words;
};

constexpr auto capabilities = std::to_array<Capability>({
    {9, "shaderFloat16", "16-bit floats"},
    {10, "shaderFloat64", "64-bit floats"},
    {11, "shaderInt64", "64-bit integers"},
    {22, "shaderInt16", "16-bit integers"},
    {39, "shaderInt8", "8-bit integers"},
    {62, "VK_SUBGROUP_FEATURE_VOTE_BIT", "subgroup votes"},
    {63, "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT", "subgroup arithmetic"},
    {64, "VK_SUBGROUP_FEATURE_BALLOT_BIT", "subgroup ballots"},
    {65, "VK_SUBGROUP_FEATURE_SHUFFLE_BIT", "subgroup shuffles"},
    {66, "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT", "relative subgroup shuffles"},
    {67, "VK_SUBGROUP_FEATURE_CLUSTERED_BIT", "clustered subgroup operations"},
    {68, "VK_SUBGROUP_FEATURE_QUAD_BIT", "quad operations"},
    {4423, "VK_EXT_shader_subgroup_ballot", "subgroup operations"},
    {4431, "VK_EXT_shader_subgroup_vote", "subgroup operations"},
    {4433, "storageBuffer16BitAccess", "16-bit numbers in buffers"},
    {4434, "uniformAndStorageBuffer16BitAccess", "16-bit numbers in buffers"},
    {4441, "variablePointersStorageBuffer", "variable pointers"},
    {4442, "variablePointers", "variable pointers"},
    {4448, "storageBuffer8BitAccess", "8-bit numbers in buffers"},
    {4449, "uniformAndStorageBuffer8BitAccess", "8-bit numbers in buffers"},
    {5055, "shaderSubgroupClock", "a clock"},
    {5345, "vulkanMemoryModel", "Vulkan's memory model"},
    {5346, "vulkanMemoryModelDeviceScope", "Vulkan's memory model"},
});

/// The capabilities that every Vulkan 1.1 device has, and the atomic ones, where the feature needed depends
/// on the memory that each instruction accesses.
constexpr auto capabilitiesWithNoFeature =
    std::to_array<std::uint32_t>({0, 1, 12, 61, 5612, 5613, 5616, 6033, 6034, 6095});

/// The extensions that come with no capability.
constexpr auto bareExtensions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"SPV_KHR_maximal_reconvergence", "shaderMaximalReconvergence"},
    {"SPV_KHR_subgroup_uniform_control_flow", "shaderSubgroupUniformControlFlow"},
    {"SPV_KHR_non_semantic_info", "VK_KHR_shader_non_semantic_info"},
});

/// Evaluates the operations used in array sizes. Any other gives 0, and the driver checks the size.
std::uint32_t evaluate(SpirvOp op, std::uint32_t a, std::uint32_t b) {
    switch (op) {
    case SpirvOp::IAdd:
        return a + b;
    case SpirvOp::ISub:
        return a - b;
    case SpirvOp::IMul:
        return a * b;
    case SpirvOp::UDiv:
    case SpirvOp::SDiv:
        return a / std::max(b, 1U);
    case SpirvOp::ShiftRightLogical:
    case SpirvOp::ShiftRightArithmetic:
        return a >> (b % 32);
    case SpirvOp::ShiftLeft:
        return a << (b % 32);
    default:
        return 0;
    }
}

class SpirvReader {
public:
    using Operands = std::span<const std::uint32_t>;

    void read(SpirvOp op, Operands operands) {
        if (op == SpirvOp::Capability) {
            addCapability(operands[0]);
        } else if (op == SpirvOp::Extension) {
            addExtension(reinterpret_cast<const char*>(operands.data()));
        } else if ((op >= SpirvOp::AtomicLoad && op <= SpirvOp::AtomicXor) || op == SpirvOp::AtomicFMin ||
                   op == SpirvOp::AtomicFMax || op == SpirvOp::AtomicFAdd) {
            addAtomic(op, types_[operands[op == SpirvOp::AtomicStore ? 0 : 2]]);
        } else {
            define(op, operands);
        }
    }

    [[nodiscard]] ShaderNeeds finish() && { return std::move(needs_); }

private:
    /// A pointer is described by what it points to.
    struct Type {
        std::uint64_t bytes = 0; ///< with no padding
        bool isFloat = false;
        bool shared = false;
    };

    void addCapability(std::uint32_t number) {
        if (const auto* known = std::ranges::find(capabilities, number, &Capability::number);
            known != capabilities.end()) {
            needs_.features.emplace(known->feature, known->words);
        } else if (std::ranges::count(capabilitiesWithNoFeature, number) == 0) {
            needs_.features.emplace(std::format("SPIR-V capability {}", number),
                                    "a feature that segscope cannot turn on");
        }
    }

    void addExtension(std::string_view name) {
        for (const auto& [extension, feature] : bareExtensions) {
            if (extension == name) {
                needs_.features.emplace(feature, name);
            }
        }
    }

    void addAtomic(SpirvOp op, const Type& target) {
        const std::string_view memory = target.shared ? "Shared" : "Buffer";
        if (target.isFloat) {
            const std::string_view extreme = op >= SpirvOp::AtomicFMin ? "MinMax" : "s";
            needs_.features.emplace(std::format("shader{}Float{}Atomic{}", memory, 8 * target.bytes,
                                                op == SpirvOp::AtomicFAdd ? "Add" : extreme),
                                    "float atomics");
        } else if (target.bytes == 8) {
            needs_.features.emplace(std::format("shader{}Int64Atomics", memory), "64-bit atomics");
        }
    }

    void define(SpirvOp op, Operands operands) {
        switch (op) {
        case SpirvOp::TypeBool:
            types_[operands[0]] = {.bytes = 4};
            break;
        case SpirvOp::TypeInt:
        case SpirvOp::TypeFloat:
            types_[operands[0]] = {.bytes = operands[1] / 8, .isFloat = op == SpirvOp::TypeFloat};
            break;
        case SpirvOp::TypeVector:
        case SpirvOp::TypeMatrix:
            types_[operands[0]] = {.bytes = types_[operands[1]].bytes * operands[2]};
            break;
        case SpirvOp::TypeArray:
            types_[operands[0]] = {.bytes = types_[operands[1]].bytes * constants_[operands[2]]};
            break;
        case SpirvOp::TypeStruct:
            for (const std::uint32_t member : operands.subspan(1)) {
                types_[operands[0]].bytes += types_[member].bytes;
            }
            break;
        case SpirvOp::TypePointer:
            types_[operands[0]] = types_[operands[2]];
            types_[operands[0]].shared = operands[1] == workgroupStorage;
            break;
        case SpirvOp::Constant:
        case SpirvOp::SpecConstant:
            constants_[operands[1]] = operands[2];
            break;
        case SpirvOp::SpecConstantOp:
            constants_[operands[1]] = evaluate(static_cast<SpirvOp>(operands[2]), constants_[operands[3]],
                                               constants_[operands.back()]);
            break;
        case SpirvOp::Variable:
            needs_.sharedBytes += operands[2] == workgroupStorage ? types_[operands[0]].bytes : 0;
            if (operands[2] == workgroupStorage && operands.size() > 3) {
                needs_.features.emplace("shaderZeroInitializeWorkgroupMemory",
                                        "shared memory that starts as zeros");
            }
            [[fallthrough]];
        case SpirvOp::AccessChain:
        case SpirvOp::InBoundsAccessChain:
            types_[operands[1]] = types_[operands[0]];
            break;
        default:
            break;
        }
    }

    std::map<std::uint32_t, Type> types_; ///< by the id of a type, or of a pointer
    std::map<std::uint32_t, std::uint32_t> constants_;
    ShaderNeeds needs_;
};

} // namespace

std::string ShaderNeeds::listFeatures() const {
    return listed(features, [](const auto& feature) { return feature.second + " (" + feature.first + ')'; });
}

ShaderNeeds needsOf(std::span<const std::uint32_t> spirv) {
    SpirvReader reader;
    for (auto rest = spirv.subspan(spirvHeaderWords); !rest.empty();) {
        const std::uint32_t words = rest[0] >> 16U;
        reader.read(static_cast<SpirvOp>(rest[0] & 0xffffU), rest.subspan(1, words - 1));
        rest = rest.subspan(words);
    }
    ShaderNeeds needs = std::move(reader).finish();
    const std::uint32_t spirvMinor = spirv[1] >> 8U & 0xffU;
    needs.vulkanMinor = 1 + (spirvMinor > 3 ? 1 : 0) + (spirvMinor > 5 ? 1 : 0);
    return needs;
}

} // namespace segscope::gpu
