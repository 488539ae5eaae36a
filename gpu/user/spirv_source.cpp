#include "gpu/user/spirv_source.h"

#include "core/support/text.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <spirv-tools/optimizer.hpp>

#include <format>
#include <list>

namespace segscope::gpu {
namespace {

using namespace Qt::StringLiterals;

constexpr qint64 maxShaderBytes = 16 << 20;

std::optional<std::string> contentsOf(const QString& path) {
    QFile file(path);
    return QFileInfo(path).isFile() && file.size() <= maxShaderBytes && file.open(QIODevice::ReadOnly)
               ? std::optional(file.readAll().toStdString())
               : std::nullopt;
}

/// Looks beside the file that includes.
class Includer final : public glslang::TShader::Includer {
public:
    IncludeResult* includeLocal(const char* name, const char* includer, std::size_t depth) override {
        const QString path = QFileInfo(QString::fromUtf8(includer)).dir().filePath(QString::fromUtf8(name));
        const std::optional<std::string> contents = depth < 64 ? contentsOf(path) : std::nullopt;
        if (!contents) {
            return nullptr;
        }
        const std::string& text = texts_.emplace_back(*contents);
        return &results_.emplace_back(path.toStdString(), text.data(), text.size(), nullptr);
    }
    IncludeResult* includeSystem(const char* name, const char* includer, std::size_t depth) override {
        return includeLocal(name, includer, depth);
    }
    void releaseInclude(IncludeResult* /*result*/) override {}

    [[nodiscard]] const std::list<std::string>& texts() const { return texts_; }

private:
    std::list<std::string> texts_;
    std::list<IncludeResult> results_;
};

/// glslang's "ERROR: file:line: cause" lines, as an editor would follow them.
std::string errorsIn(const QString& log, const QString& path) {
    std::string errors;
    for (const auto& match :
         QRegularExpression(uR"(ERROR: (.*?):(\d+): (?:'' : +)?(.*\S))"_s).globalMatch(log)) {
        if (!match.captured(3).contains(u"compilation terminated")) {
            const QString file = match.captured(1).isEmpty() ? path : match.captured(1);
            errors += (errors.empty() ? "" : "\n") +
                      printable(u"%1:%2: %3"_s.arg(file, match.captured(2), match.captured(3)).toStdString());
        }
    }
    return errors.empty() ? printable((path + u": "_s + log.simplified()).toStdString()) : errors;
}

bool isIdentifier(const std::string& name) {
    return QString::fromStdString(name).contains(QRegularExpression(uR"(^[A-Za-z_]\w*$)"_s));
}

/// Takes the defines that are macros: those that the source mentions, and does not declare.
std::string takeMacros(const QString& source, Assignments& defines) {
    std::string preamble;
    std::erase_if(defines, [&](const auto& define) {
        const QString name = QString::fromStdString(define.first);
        const auto has = [&](const QString& pattern) { return source.contains(QRegularExpression(pattern)); };
        const bool macro =
            isIdentifier(define.first) && has(uR"(\b%1\b)"_s.arg(name)) &&
            !has(uR"(\b(u?int\w*|float\w*|double|bool)\s+(\w+\s*,\s*)*%1\s*[=;,])"_s.arg(name));
        preamble += macro ? std::format("#define {} {}\n", define.first, define.second) : "";
        return macro;
    });
    return preamble;
}

/// A source for glslang, which keeps pointers to its parts.
struct GlslSource {
    GlslSource(const std::string& source, const std::string& path, std::string macros)
        : texts{source.c_str(), path.c_str()},
          length(static_cast<int>(source.size())),
          preamble(std::move(macros)) {
        shader.setStringsWithLengthsAndNames(texts.data(), &length, &texts[1], 1);
        shader.setPreamble(preamble.c_str());
        shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
        shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
        shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    }

    std::array<const char*, 2> texts;
    int length;
    std::string preamble;
    glslang::TShader shader{EShLangCompute};
};

/// The source, and after it all that it includes where every define is a macro.
QString withIncludes(const std::string& source, const std::string& path, const Assignments& defines) {
    std::string macros;
    for (const auto& [name, value] : defines) {
        macros += isIdentifier(name) ? std::format("#define {} {}\n", name, value) : "";
    }
    Includer includer;
    std::string expanded;
    GlslSource(source, path, macros)
        .shader.preprocess(GetDefaultResources(), 450, ENoProfile, false, false, EShMsgDefault, &expanded,
                           includer);
    return QString::fromStdString(source + listed(includer.texts()));
}

SpirvWords compileGlsl(const std::string& source, const std::string& path, Assignments& defines) {
    glslang::InitializeProcess();
    GlslSource glsl(source, path,
                    defines.empty() ? "" : takeMacros(withIncludes(source, path, defines), defines));
    glslang::TShader& shader = glsl.shader;
    Includer includer;
    glslang::TProgram program;
    program.addShader(&shader);
    if (!shader.parse(GetDefaultResources(), 450, false, EShMsgDefault, includer) ||
        !program.link(EShMsgDefault)) {
        throw InputError(
            errorsIn(QString::fromUtf8(shader.getInfoLog()) + QString::fromUtf8(program.getInfoLog()),
                     QString::fromStdString(path)));
    }
    SpirvWords words;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), words);
    return words;
}

/// Takes the defines that name a specialisation constant, or give its number.
std::unordered_map<std::uint32_t, SpirvWords> takeConstants(const SpirvModule& module,
                                                            const UserKernel& kernel, Assignments& defines) {
    std::unordered_map<std::uint32_t, SpirvWords> constants;
    for (const Instruction& each : module.all(spv::Op::OpDecorate)) {
        if (!each.has(1, spv::Decoration::SpecId)) {
            continue;
        }
        const std::uint32_t id = each.operands[0];
        const std::uint32_t number = each.operands[2];
        for (const std::string& name : {module.nameOf(id), std::to_string(number)}) {
            if (const auto define = kernel.defines.find(name); define != kernel.defines.end()) {
                const std::string bytes = bytesOfDefine(
                    kernel, *define, numberTypeOf(module[module[id].operands[0]]).value_or(NumberType{}));
                constants[number].resize((bytes.size() + 3) / 4);
                std::memcpy(constants[number].data(), bytes.data(), bytes.size());
                defines.erase(name);
            }
        }
    }
    return constants;
}

} // namespace

void refuseShader(const UserKernel& kernel, std::string_view cause) {
    throw InputError(std::format("{}: {}", printable(kernel.path.string()), cause));
}

std::optional<NumberType> numberTypeOf(const Instruction& type) {
    using enum NumberType::Kind;
    if (type.op == spv::Op::OpTypeInt) {
        return NumberType{.kind = type.has(2, 1) ? Signed : Unsigned, .bytes = type.operands[1] / 8};
    }
    if (type.op == spv::Op::OpTypeFloat && type.operands.size() == 2) {
        return NumberType{.kind = Float, .bytes = type.operands[1] / 8};
    }
    return type.op == spv::Op::OpTypeBool ? std::optional(NumberType{.kind = Unsigned, .bytes = 4})
                                          : std::nullopt;
}

std::string bytesOfDefine(const UserKernel& kernel, const Assignments::value_type& define,
                          const NumberType& type) {
    const auto& [name, text] = define;
    const double value = isAnyOf(text, {"true", "false"})
                             ? static_cast<double>(equalIgnoringCase(text, "true"))
                             : parseWhole<double>(text).value_or(std::numeric_limits<double>::quiet_NaN());
    const Interval limits = type.limits();
    if (std::isnan(value) || value < limits.lo || value > limits.hi ||
        (!type.isFloat() && (value != std::trunc(value) || std::abs(value) > 0x1p53))) {
        refuseShader(kernel, std::format(PARAMETER("define") " gives {} the value {}, which is no {}",
                                         inQuotes(name), inQuotes(text), type.name()));
    }
    return bytesAs(type, std::span(&value, 1));
}

SpirvSource spirvOf(const UserKernel& kernel) {
    const std::optional<std::string> bytes = contentsOf(QString::fromStdString(kernel.path.string()));
    if (!bytes) {
        refuseShader(kernel, "there is no such file that can be read, of up to 16 MiB. 'segscope "
                             "kernel-template' prints a shader to start from");
    }
    SpirvSource source{.words = SpirvWords(bytes->size() / 4), .defines = kernel.defines};
    const std::string extension = kernel.path.extension().string();
    if (isAnyOf(extension, {".spv", ".spirv"})) {
        std::memcpy(source.words.data(), bytes->data(), source.words.size() * 4);
    } else if (isAnyOf(extension, {".wgsl", ".hlsl", ".slang"})) {
        refuseShader(kernel, "segscope compiles only GLSL; compile this to SPIR-V, and give the .spv file");
    } else {
        source.words = compileGlsl(*bytes, kernel.path.string(), source.defines);
    }

    std::string complaint;
    const auto keepFirst = [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
        complaint = complaint.empty() ? QString::fromUtf8(message).simplified().toStdString() : complaint;
    };
    spvtools::ValidatorOptions leniently;
    leniently.SetSkipBlockLayout(true);
    leniently.SetAllowLocalSizeId(true);
    spvtools::SpirvTools validator(SPV_ENV_VULKAN_1_3);
    validator.SetMessageConsumer(keepFirst);
    bool valid = validator.Validate(source.words.data(), source.words.size(), leniently);
    if (valid) {
        spvtools::Optimizer fixer(SPV_ENV_VULKAN_1_3);
        fixer.SetMessageConsumer(keepFirst);
        fixer.RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(
            takeConstants(SpirvModule(source.words), kernel, source.defines)));
        fixer.RegisterPass(spvtools::CreateFreezeSpecConstantValuePass());
        fixer.RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
        valid = fixer.Run(source.words.data(), source.words.size(), &source.words, leniently, true);
    }
    if (!valid) {
        refuseShader(kernel, "it is not valid SPIR-V for Vulkan: " + printable(complaint));
    }
    return source;
}

} // namespace segscope::gpu
