#pragma once

#define SPV_ENABLE_UTILITY_CODE
#include <glslang/SPIRV/spirv.hpp11>

#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>

namespace segscope::gpu {

using SpirvWords = std::vector<std::uint32_t>;

struct Instruction {
    spv::Op op;
    SpirvWords operands;

    /// The string that starts at an operand.
    [[nodiscard]] std::string textAt(std::size_t operand) const {
        return reinterpret_cast<const char*>(&operands.at(operand));
    }
    template <class Enum>
    [[nodiscard]] bool has(std::size_t operand, Enum value) const {
        return operand < operands.size() && operands[operand] == static_cast<std::uint32_t>(value);
    }
    [[nodiscard]] bool isAccessChain() const {
        return op == spv::Op::OpAccessChain || op == spv::Op::OpInBoundsAccessChain;
    }
    void appendTo(SpirvWords& words) const;
};

/// A valid SPIR-V module, for looking things up.
class SpirvModule {
public:
    enum HeaderWord : std::uint8_t { Version = 1, IdBound = 3, HeaderWords = 5 };

    explicit SpirvModule(std::span<const std::uint32_t> words);

    [[nodiscard]] const SpirvWords& header() const { return header_; }
    [[nodiscard]] std::span<const Instruction> code() const { return code_; }
    [[nodiscard]] auto all(spv::Op op) const {
        return code_ | std::views::filter([op](const Instruction& each) { return each.op == op; });
    }

    /// The instruction that defines an id.
    [[nodiscard]] const Instruction& operator[](std::uint32_t id) const { return code_[places_.at(id)]; }
    /// The id of the type that a pointer points to.
    [[nodiscard]] std::uint32_t pointeeOf(std::uint32_t pointer) const;
    /// The variable, or else the parameter, that a pointer leads into.
    [[nodiscard]] std::uint32_t rootOf(std::uint32_t pointer) const;

    /// Of an id, or of a member of that structure. It is empty where names were stripped.
    [[nodiscard]] std::string nameOf(std::uint32_t id, std::optional<std::uint32_t> member = {}) const;
    /// The value of a decoration that has one.
    [[nodiscard]] std::optional<std::uint32_t> decorationOf(std::uint32_t id, spv::Decoration decoration,
                                                            std::optional<std::uint32_t> member = {}) const;

private:
    SpirvWords header_;
    std::vector<Instruction> code_;
    std::map<std::uint32_t, std::size_t> places_;
};

} // namespace segscope::gpu
