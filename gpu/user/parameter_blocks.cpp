// What each member of a shader's uniform and push-constant blocks is given.
#include "core/support/text.h"
#include "gpu/user/reflection.h"

#include <format>

namespace segscope::gpu {
namespace {

struct BlockMember {
    std::size_t block;
    std::size_t offset;
    NumberType type;
    std::string name; ///< empty where names were stripped
};

/// What a member's name suggests.
std::optional<Size> sizeSuggestedBy(const BlockMember& member) {
    constexpr auto patterns = std::to_array<std::pair<Size, std::string_view>>({
        {Size::Segments, "^(n|num|number)?_?(of)?_?(seg(ment)?|bin|bucket|class(e)?)s?_?(count)?$|^k$"},
        {Size::Features,
         "^(n|num|number)?_?(of)?_?(feat(ure)?|col(umn)?|channel)s?_?(count|dim)?$|^(d|f|dim|width)$"},
        {Size::Count, "^(n|num|number)?_?(of)?_?(row|elem(ent)?|item|sample|point|id)s?_?(count)?$|^(n|count|"
                      "len|length)$"},
    });
    for (const auto& [size, pattern] : patterns) {
        if (!member.type.isFloat() && nameMatches(member.name, pattern)) {
            return size;
        }
    }
    return std::nullopt;
}

class BlockReader {
public:
    BlockReader(const SpirvModule& module, const UserKernel& kernel) : module_(module), kernel_(kernel) {}

    void read(std::uint32_t variable) {
        blocks_.push_back({.variable = variable});
        addMembers(module_.pointeeOf(variable), 0, module_.nameOf(variable));
    }

    std::vector<ParameterBlock> finish(Assignments defines) && {
        const bool inOrder = goesByOrder();
        for (std::size_t place = 0; const BlockMember& member : members_) {
            const std::string name = member.name.empty() ? std::format("member{}", place) : member.name;
            const auto define = defines.extract(name);
            const auto* word = define ? std::ranges::find(sizeNames, define.mapped()) : sizeNames.end();
            if (word != sizeNames.end()) {
                give(member, static_cast<Size>(word - sizeNames.begin()));
            } else if (define) {
                blocks_[member.block].constants.replace(
                    member.offset, member.type.bytes,
                    bytesOfDefine(kernel_, {name, define.mapped()}, member.type));
            } else if (const auto size = inOrder ? static_cast<Size>(place) : sizeSuggestedBy(member)) {
                give(member, *size, member.name.empty());
            } else if (!nameMatches(name, "^_*(pad|unused|reserved)")) {
                refuseShader(kernel_,
                             std::format("segscope cannot tell what to put in {0}. Say so with " PARAMETER(
                                             "define {0}=VALUE") ", where VALUE is a number, or one of {1}",
                                         printable(name), listed(sizeNames)));
            }
            ++place;
        }
        if (!defines.empty()) {
            refuseShader(kernel_,
                         std::format(PARAMETER("define") " names {}, which is no macro, specialisation "
                                                         "constant, push constant or uniform of the shader",
                                     inQuotes(defines.begin()->first)));
        }
        return std::move(blocks_);
    }

private:
    // NOLINTNEXTLINE(misc-no-recursion): the validator limits how deep structures are nested
    void addMembers(std::uint32_t id, std::size_t offset, const std::string& name) {
        const Instruction& type = module_[id];
        if (const std::optional<NumberType> number = numberTypeOf(type); number && offset < 65'536) {
            members_.push_back(
                {.block = blocks_.size() - 1, .offset = offset, .type = *number, .name = name});
            std::string& bytes = blocks_.back().constants;
            bytes.resize(std::max(bytes.size(), (offset + number->bytes + 15) / 16 * 16));
        } else if (type.op == spv::Op::OpTypeVector) {
            for (std::size_t lane = 0; lane < type.operands[2]; ++lane) {
                addMembers(type.operands[1], offset + lane * module_[type.operands[1]].operands[1] / 8,
                           name.empty() ? "" : name + '.' + "xyzw"[lane % 4]);
            }
        } else if (type.op == spv::Op::OpTypeStruct) {
            for (std::uint32_t member = 0; member + 1 < type.operands.size(); ++member) {
                const std::string own = module_.nameOf(id, member);
                addMembers(type.operands[member + 1],
                           offset + module_.decorationOf(id, spv::Decoration::Offset, member).value_or(0),
                           own.empty() && type.operands.size() == 2 ? name : own);
            }
        } else {
            refuseShader(kernel_, std::format("the uniform or push constant {} must be a number or a vector",
                                              inQuotes(name)));
        }
    }

    /// Where there are no names, and in the template's block, whose names are the user's to choose.
    [[nodiscard]] bool goesByOrder() const {
        const auto integers = std::ranges::none_of(members_, &NumberType::isFloat, &BlockMember::type);
        if (blocks_.size() != 1 || !integers || members_.size() > 3) {
            return false;
        }
        if (std::ranges::all_of(members_, &std::string::empty, &BlockMember::name)) {
            return true;
        }
        const bool segmentsFirst = sizeSuggestedBy(members_.front()) == Size::Segments &&
                                   (members_.size() == 1 ? members_[0].name.size() > 1
                                                         : sizeSuggestedBy(members_[1]) == Size::Count);
        return module_.decorationOf(blocks_[0].variable, spv::Decoration::Binding) == 3U &&
               members_.size() <= 2 && !segmentsFirst && kernel_.features.empty();
    }

    void give(const BlockMember& member, Size size, bool unnamed = false) {
        blocks_[member.block].slots.push_back(
            {.offset = member.offset, .type = member.type, .size = size, .unnamed = unnamed});
    }

    const SpirvModule& module_;
    const UserKernel& kernel_;
    std::vector<ParameterBlock> blocks_;
    std::vector<BlockMember> members_;
};

} // namespace

std::string ParameterBlock::bytesFor(const Sizes& sizes) const {
    std::string bytes = constants;
    for (const Slot& slot : slots) {
        const std::int64_t value = sizes[static_cast<std::size_t>(slot.size)];
        bytes.replace(slot.offset, slot.type.bytes, bytesAs(slot.type, std::span(&value, 1)));
    }
    return bytes;
}

std::vector<ParameterBlock> parameterBlocks(const SpirvModule& module,
                                            std::span<const std::uint32_t> variables,
                                            const UserKernel& kernel, Assignments defines) {
    BlockReader reader(module, kernel);
    for (const std::uint32_t variable : variables) {
        reader.read(variable);
    }
    return std::move(reader).finish(std::move(defines));
}

} // namespace segscope::gpu
