#include "gpu/user/rewrite.h"

namespace segscope::gpu {
namespace {

constexpr std::uint32_t wordOf(auto enumerator) {
    return static_cast<std::uint32_t>(enumerator);
}

class Rewriter {
public:
    Rewriter(const SpirvModule& module, const Reflection& reflection, std::uint32_t guard)
        : module_(module), reflection_(reflection), guard_(guard), declarations_(module.header()) {}

    SpirvWords run() && {
        // The storage class of buffers came with 1.3.
        std::uint32_t& version = declarations_[SpirvModule::Version];
        version = std::max(version, 0x1'03'00U);
        bool inFunctions = false;
        for (const Instruction& each : module_.code()) {
            inFunctions = inFunctions || each.op == spv::Op::OpFunction;
            inFunctions ? addCode(each) : addDeclaration(each);
        }
        declarations_.insert(declarations_.end(), code_.begin(), code_.end());
        return std::move(declarations_);
    }

private:
    void addDeclaration(Instruction each) {
        using enum spv::Decoration;
        if (each.op == spv::Op::OpDecorate) {
            if (!std::exchange(bound_, true)) {
                addBindings();
            }
            if (each.has(1, Binding) || each.has(1, DescriptorSet)) {
                return;
            }
            each.operands[1] = each.has(1, BufferBlock) ? wordOf(Block) : each.operands[1];
        } else if (each.op == spv::Op::OpTypePointer || each.op == spv::Op::OpVariable) {
            using enum spv::StorageClass;
            const std::size_t place = each.op == spv::Op::OpVariable ? 2 : 1;
            if (each.has(place, Uniform) || each.has(place, PushConstant)) {
                each.operands[place] = wordOf(StorageBuffer);
            }
        } else if (each.op == spv::Op::OpExecutionModeId && each.has(1, spv::ExecutionMode::LocalSizeId)) {
            // That mode needs a feature, and the size is known.
            const auto [x, y, z] = reflection_.interface.groupSize;
            each = {.op = spv::Op::OpExecutionMode,
                    .operands = {each.operands[0], wordOf(spv::ExecutionMode::LocalSize), x, y, z}};
        }
        each.appendTo(declarations_);
    }

    void addBindings() {
        SpirvWords variables(reflection_.buffers.begin(), reflection_.buffers.end());
        std::ranges::transform(reflection_.blocks, std::back_inserter(variables), &ParameterBlock::variable);
        for (std::uint32_t binding = 0; binding < variables.size(); ++binding) {
            for (const auto& [decoration, value] :
                 {std::pair{spv::Decoration::DescriptorSet, 0U}, {spv::Decoration::Binding, binding}}) {
                if (variables[binding] != 0) {
                    Instruction{.op = spv::Op::OpDecorate,
                                .operands = {variables[binding], wordOf(decoration), value}}
                        .appendTo(declarations_);
                }
            }
        }
    }

    void addCode(Instruction each) {
        if (guard_ != 0 && each.isAccessChain()) {
            // Only the three buffers have an unsized array, which is the one member of its block.
            const Instruction& base = module_[module_.pointeeOf(each.operands[2])];
            const bool block = base.op == spv::Op::OpTypeStruct && base.operands.size() == 2;
            const std::size_t place = block ? 4 : 3;
            if ((block ? module_[base.operands[1]] : base).op == spv::Op::OpTypeRuntimeArray &&
                place < each.operands.size()) {
                each.operands[place] = pastGuard(each.operands[place]);
            }
        } else if (guard_ != 0 && each.op == spv::Op::OpArrayLength) {
            const std::uint32_t type = each.operands[0];
            const std::uint32_t result = std::exchange(each.operands[1], newId());
            each.appendTo(code_);
            each = {.op = spv::Op::OpISub,
                    .operands = {type, result, each.operands[1], constant(type, 2 * guard_)}};
        }
        each.appendTo(code_);
    }

    /// Adds the code that moves an index, and gives the id of the result.
    std::uint32_t pastGuard(std::uint32_t index) {
        std::uint32_t type = module_[index].operands[0];
        if (module_[type].operands[1] < 32) { // the sum might not fit
            auto integers = module_.all(spv::Op::OpTypeInt);
            type = std::ranges::find_if(integers, [](const Instruction& each) {
                       return each.has(1, 32);
                   })->operands[0];
            const Instruction widening{.op = spv::Op::OpSConvert, .operands = {type, newId(), index}};
            widening.appendTo(code_);
            index = widening.operands[1];
        }
        const Instruction sum{.op = spv::Op::OpIAdd,
                              .operands = {type, newId(), index, constant(type, guard_)}};
        sum.appendTo(code_);
        return sum.operands[1];
    }

    std::uint32_t newId() { return declarations_[SpirvModule::IdBound]++; }

    std::uint32_t constant(std::uint32_t type, std::uint32_t value) {
        Instruction made{.op = spv::Op::OpConstant, .operands = {type, newId(), value}};
        made.operands.resize(module_[type].has(1, 64) ? 4 : 3);
        made.appendTo(declarations_);
        return made.operands[1];
    }

    const SpirvModule& module_;
    const Reflection& reflection_;
    std::uint32_t guard_;
    SpirvWords declarations_;
    SpirvWords code_;
    bool bound_ = false;
};

} // namespace

SpirvWords rewrite(const SpirvModule& module, const Reflection& reflection, std::uint32_t guard) {
    return Rewriter(module, reflection, guard).run();
}

} // namespace segscope::gpu
