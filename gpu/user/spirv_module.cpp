#include "gpu/user/spirv_module.h"

namespace segscope::gpu {

void Instruction::appendTo(SpirvWords& words) const {
    words.push_back(static_cast<std::uint32_t>(operands.size() + 1) << spv::WordCountShift |
                    static_cast<std::uint32_t>(op));
    words.insert(words.end(), operands.begin(), operands.end());
}

SpirvModule::SpirvModule(std::span<const std::uint32_t> words)
    : header_(words.begin(), words.begin() + HeaderWords) {
    for (auto rest = words.subspan(HeaderWords); !rest.empty();) {
        const std::uint32_t length = rest[0] >> spv::WordCountShift;
        const auto op = static_cast<spv::Op>(rest[0] & spv::OpCodeMask);
        bool hasResult = false;
        bool hasType = false;
        spv::HasResultAndType(op, &hasResult, &hasType);
        if (hasResult) {
            places_[rest[hasType ? 2 : 1]] = code_.size();
        }
        code_.push_back({.op = op, .operands = SpirvWords(rest.begin() + 1, rest.begin() + length)});
        rest = rest.subspan(length);
    }
}

std::uint32_t SpirvModule::pointeeOf(std::uint32_t pointer) const {
    return (*this)[(*this)[pointer].operands[0]].operands.at(2);
}

std::uint32_t SpirvModule::rootOf(std::uint32_t pointer) const {
    while ((*this)[pointer].isAccessChain() || (*this)[pointer].op == spv::Op::OpCopyObject) {
        pointer = (*this)[pointer].operands[2];
    }
    return pointer;
}

std::string SpirvModule::nameOf(std::uint32_t id, std::optional<std::uint32_t> member) const {
    for (const Instruction& each : all(member ? spv::Op::OpMemberName : spv::Op::OpName)) {
        if (each.has(0, id) && (!member || each.has(1, *member))) {
            return each.textAt(member ? 2 : 1);
        }
    }
    return {};
}

std::optional<std::uint32_t> SpirvModule::decorationOf(std::uint32_t id, spv::Decoration decoration,
                                                       std::optional<std::uint32_t> member) const {
    for (const Instruction& each : all(member ? spv::Op::OpMemberDecorate : spv::Op::OpDecorate)) {
        if (each.has(0, id) && (!member || each.has(1, *member)) && each.has(member ? 2 : 1, decoration)) {
            return each.operands.back();
        }
    }
    return std::nullopt;
}

} // namespace segscope::gpu
