#include "gpu/user/reflection.h"

#include "core/support/text.h"

#include <QRegularExpression>

#include <format>
#include <set>

namespace segscope::gpu {
namespace {

using spv::Op;

struct DeclaredBuffer {
    std::uint32_t variable = 0;
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::vector<std::string> names{}; ///< of its block, its variable and its array, where it has them
    BufferType type{};
    bool written = false;

    [[nodiscard]] std::string place() const {
        return set == 0 ? std::to_string(binding) : std::format("{}.{}", set, binding);
    }
    [[nodiscard]] std::string name() const { return names.empty() ? place() : printable(names.front()); }
    [[nodiscard]] bool answersTo(const std::string& word) const {
        return word == std::to_string(binding) || word == std::format("{}.{}", set, binding) ||
               std::ranges::count(names, word) != 0;
    }
    /// What its use and its names suggest.
    [[nodiscard]] std::optional<Role> likelyRole() const {
        const std::string all = listed(names);
        const bool ids = nameMatches(all, R"(ids?\b|idx|index|indices|key|seg|label)");
        const bool values = type.numbers.isFloat() || nameMatches(all, "val|data|weight|src");
        if (written || ids == values) {
            return written ? std::optional(BinsRole) : std::nullopt;
        }
        return ids ? IdsRole : ValuesRole;
    }
};

class Reflector {
public:
    Reflector(const SpirvModule& module, const UserKernel& kernel) : module_(module), kernel_(kernel) {}

    Reflection run(Assignments defines) && {
        readEntryPoint();
        findWrites();
        std::vector<std::uint32_t> blocks;
        for (const Instruction& variable : module_.all(Op::OpVariable)) {
            using enum spv::StorageClass;
            const std::uint32_t id = variable.operands[1];
            const std::uint32_t type = module_.pointeeOf(id);
            if (variable.has(2, StorageBuffer) || module_.decorationOf(type, spv::Decoration::BufferBlock)) {
                buffers_.push_back(declared(id, type));
            } else if (variable.has(2, UniformConstant) ||
                       (variable.has(2, Uniform) && module_[type].op != Op::OpTypeStruct)) {
                refuseShader(kernel_, "it can have no images, samplers or arrays of blocks");
            } else if (variable.has(2, Uniform) || variable.has(2, PushConstant)) {
                blocks.push_back(id);
            }
        }
        assignRoles();
        result_.blocks = parameterBlocks(module_, blocks, kernel_, std::move(defines));
        for (const ParameterBlock& block : result_.blocks) {
            for (const ParameterBlock::Slot& slot : block.slots) {
                result_.interface.takesFeatures |= slot.size == Size::Features;
                result_.interface.hasUnnamedSizes |= slot.unnamed;
            }
        }
        return std::move(result_);
    }

private:
    void readEntryPoint() {
        auto entries = module_.all(Op::OpEntryPoint);
        if (std::ranges::distance(entries) != 1 || !entries.front().has(0, spv::ExecutionModel::GLCompute)) {
            refuseShader(kernel_, "it must have one entry point, which is a compute shader");
        }
        result_.entryPoint = entries.front().textAt(2);
        std::array<std::uint32_t, 3>& size = result_.interface.groupSize;
        const auto fromConstants = [&](const Instruction& list) {
            std::ranges::transform(std::span(list.operands).last(3), size.begin(),
                                   [&](std::uint32_t id) { return module_[id].operands.back(); });
        };
        // The built-in comes later in the module, and takes precedence.
        for (const Instruction& each : module_.code()) {
            const bool builtIn = each.op == Op::OpDecorate && each.has(1, spv::Decoration::BuiltIn);
            if (each.op == Op::OpExecutionMode && each.has(1, spv::ExecutionMode::LocalSize)) {
                std::ranges::copy(std::span(each.operands).last(3), size.begin());
            } else if (each.op == Op::OpExecutionModeId && each.has(1, spv::ExecutionMode::LocalSizeId)) {
                fromConstants(each);
            } else if (builtIn && each.has(2, spv::BuiltIn::WorkgroupSize)) {
                fromConstants(module_[each.operands[0]]);
            } else if (builtIn && each.has(2, spv::BuiltIn::NumWorkgroups)) {
                result_.interface.readsGroupCount = true;
            }
        }
        const std::string shape = std::format("its workgroup is {} × {} × {}", size[0], size[1], size[2]);
        if (std::ranges::min(size) == 0 || elementCount(Dimensions(size.begin(), size.end())) > INT32_MAX) {
            refuseShader(kernel_, shape);
        }
        if (size[1] * size[2] != 1 && kernel_.groups.empty()) {
            refuseShader(kernel_, shape + ", and must lie along x unless " PARAMETER(
                                              "groups") " says how many to dispatch along each axis");
        }
    }

    void findWrites() {
        for (const Instruction& each : module_.code()) {
            if (each.op == Op::OpStore || each.op == Op::OpAtomicStore) {
                written_.insert(module_.rootOf(each.operands[0]));
            } else if ((each.op >= Op::OpAtomicExchange && each.op <= Op::OpAtomicXor) ||
                       each.op == Op::OpAtomicFAddEXT || each.op == Op::OpAtomicFMinEXT ||
                       each.op == Op::OpAtomicFMaxEXT) {
                written_.insert(module_.rootOf(each.operands[2]));
            }
        }
    }

    [[nodiscard]] DeclaredBuffer declared(std::uint32_t variable, std::uint32_t block) const {
        DeclaredBuffer buffer{
            .variable = variable,
            .set = module_.decorationOf(variable, spv::Decoration::DescriptorSet).value_or(0),
            .binding = module_.decorationOf(variable, spv::Decoration::Binding).value_or(0),
            .names = {module_.nameOf(block), module_.nameOf(variable), module_.nameOf(block, 0)},
            .written = written_.contains(variable)};
        // HLSL's buffers of one type share a block, whose names tell nothing.
        if (std::ranges::count(module_.all(Op::OpVariable), block,
                               [&](const Instruction& each) { return module_.pointeeOf(each.operands[1]); }) >
                1 ||
            nameMatches(listed(buffer.names), "@data|StructuredBuffer|ByteAddressBuffer")) {
            buffer.names = {module_.nameOf(variable)};
        }
        std::erase(buffer.names, "");
        const std::optional<BufferType> type = elementsOf(module_[block]);
        if (!type || module_.decorationOf(block, spv::Decoration::Offset, 0) != 0U) {
            refuseShader(kernel_, std::format("the buffer {} must be std430, with one unsized array of "
                                              "numbers, or of vectors of 2 or 4",
                                              buffer.name()));
        }
        buffer.type = *type;
        return buffer;
    }

    [[nodiscard]] std::optional<BufferType> elementsOf(const Instruction& block) const {
        if (block.op != Op::OpTypeStruct || block.operands.size() != 2 ||
            module_[block.operands[1]].op != Op::OpTypeRuntimeArray) {
            return std::nullopt;
        }
        const std::uint32_t array = block.operands[1];
        const Instruction& element = module_[module_[array].operands[1]];
        const bool vector = element.op == Op::OpTypeVector;
        const std::optional<NumberType> type = numberTypeOf(vector ? module_[element.operands[1]] : element);
        const std::size_t stride = module_.decorationOf(array, spv::Decoration::ArrayStride).value_or(0);
        return type && std::has_single_bit(stride) &&
                       stride == type->bytes * (vector ? element.operands[2] : 1)
                   ? std::optional(BufferType{.numbers = *type, .stride = stride})
                   : std::nullopt;
    }

    [[noreturn]] void refuseBindings(std::string_view cause) const {
        std::map<Role, std::string> guess;
        for (const DeclaredBuffer& buffer : buffers_) {
            const bool shared = std::ranges::count(buffers_, buffer.place(), &DeclaredBuffer::place) > 1;
            guess.emplace(buffer.likelyRole().value_or(guess.contains(IdsRole) ? ValuesRole : IdsRole),
                          shared ? buffer.name() : buffer.place());
        }
        std::string example;
        for (const auto& [role, place] : guess) {
            example += std::format("{}{}={}", example.empty() ? "" : ",", roleNames[role], place);
        }
        refuseShader(kernel_,
                     guess.size() == buffers_.size() && guess.contains(IdsRole) && guess.contains(BinsRole)
                         ? std::format("{}. Say which is which, as in " PARAMETER("bind {}"), cause, example)
                         : std::format("{}. A shader reads a buffer of ids, and perhaps one of values, "
                                       "and writes one of bins; " PARAMETER("bind") " says which is which",
                                       cause));
    }

    /// What was not bound has the binding that the template has.
    [[nodiscard]] std::optional<Role> roleOf(const DeclaredBuffer& buffer) const {
        for (const Role role : {IdsRole, ValuesRole, BinsRole}) {
            const auto bound = kernel_.bindings.find(roleNames[role]);
            if (bound != kernel_.bindings.end() && buffer.answersTo(bound->second)) {
                return role;
            }
        }
        return buffer.binding < roleNames.size() && !kernel_.bindings.contains(roleNames[buffer.binding])
                   ? std::optional(static_cast<Role>(buffer.binding))
                   : std::nullopt;
    }

    void assignRoles() {
        std::array<const DeclaredBuffer*, 3> byRole{};
        for (const DeclaredBuffer& buffer : buffers_) {
            const std::optional<Role> role = roleOf(buffer);
            if (!role || byRole[*role] != nullptr) {
                refuseBindings(std::format("the buffer {} has binding {}, which {}", buffer.name(),
                                           buffer.place(),
                                           role ? "another has too" : "is none of the ids, values and bins"));
            }
            byRole[*role] = &buffer;
            result_.buffers[*role] = buffer.variable;
        }
        for (const Role role : {IdsRole, ValuesRole, BinsRole}) {
            const auto bound = kernel_.bindings.find(roleNames[role]);
            if (byRole[role] == nullptr && (role != ValuesRole || bound != kernel_.bindings.end())) {
                refuseBindings(std::format("it has no buffer of {} at binding {}", roleNames[role],
                                           bound != kernel_.bindings.end() ? printable(bound->second)
                                                                           : std::to_string(role)));
            }
        }
        const auto [ids, values, bins] = byRole;
        checkRoles(*ids, values, *bins);
        Interface& interface = result_.interface;
        interface.ids = reinterpreted(ids->type, kernel_.idType);
        interface.values = values != nullptr ? std::optional(typeOfNumbers(*values)) : std::nullopt;
        interface.bins = typeOfNumbers(*bins);
        interface.readsLength =
            std::ranges::any_of(module_.all(Op::OpArrayLength), [&](const Instruction& each) {
                return module_.rootOf(each.operands[2]) != result_.buffers[BinsRole];
            });
    }

    void checkRoles(const DeclaredBuffer& ids, const DeclaredBuffer* values,
                    const DeclaredBuffer& bins) const {
        if (!bins.written && std::ranges::any_of(buffers_, &DeclaredBuffer::written)) {
            refuseBindings(
                std::format("it never writes to the buffer {}, which is bound as the bins", bins.name()));
        }
        if (ids.type.numbers.isFloat()) {
            refuseBindings(std::format("the buffer {} holds floats, and is bound as the ids", ids.name()));
        }
        const auto isCalledIds = [](const DeclaredBuffer& buffer) {
            return nameMatches(listed(buffer.names), R"(\b(ids?|idx|index|indices|keys|segment_?ids)\b)");
        };
        if (values != nullptr && !kernel_.bindings.contains("ids") && isCalledIds(*values) &&
            !isCalledIds(ids)) {
            refuseBindings(std::format("the buffer {} is bound as the ids, and {} as the values", ids.name(),
                                       values->name()));
        }
    }

    static BufferType reinterpreted(BufferType declared, const std::optional<NumberType>& given) {
        declared.numbers = given.value_or(declared.numbers);
        return declared;
    }

    [[nodiscard]] BufferType typeOfNumbers(const DeclaredBuffer& buffer) const {
        const NumberType& declared = buffer.type.numbers;
        if (kernel_.valueType && *kernel_.valueType != declared &&
            (declared.isFloat() || declared.bytes > kernel_.valueType->bytes)) {
            refuseShader(kernel_,
                         std::format("the buffer {} holds {}, and cannot be read as " PARAMETER("dtype {}"),
                                     buffer.name(), declared.name(), kernel_.valueType->name()));
        }
        const bool floatWords = buffer.name() == "FloatBins" && declared.name() == "uint32";
        return reinterpreted(buffer.type, floatWords && !kernel_.valueType ? numberTypeNamed("float32")
                                                                           : kernel_.valueType);
    }

    const SpirvModule& module_;
    const UserKernel& kernel_;
    std::set<std::uint32_t> written_;
    std::vector<DeclaredBuffer> buffers_;
    Reflection result_;
};

} // namespace

bool nameMatches(const std::string& name, std::string_view pattern) {
    return QString::fromStdString(name).contains(
        QRegularExpression(QString::fromUtf8(pattern), QRegularExpression::CaseInsensitiveOption));
}

Reflection reflect(const SpirvModule& module, const UserKernel& kernel, Assignments defines) {
    return Reflector(module, kernel).run(std::move(defines));
}

} // namespace segscope::gpu
