#include "gpu/user/compile.h"

#include "core/support/error.h"
#include "core/support/text.h"
#include "gpu/device/error.h"
#include "gpu/device/frame.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <rhi/qshaderbaker.h>

#include <format>

namespace segscope::gpu {

namespace {

using namespace Qt::StringLiterals;

[[noreturn]] void refuse(const QString& path, std::string_view cause) {
    throw InputError(std::format("{}: {}. 'segscope kernel-template' prints a shader to start from",
                                 printable(path.toStdString()), cause));
}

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
    if (log.contains(u"requires SPIR-V 1.")) {
        errors += "\nsegscope compiles to SPIR-V 1.0, which lacks the functions of GL_KHR_shader_subgroup";
    }
    return errors.empty() ? printable((path + u": "_s + log.simplified()).toStdString()) : errors;
}

Scalar scalarOf(const QShaderDescription::StorageBlock& block) {
    if (block.members.size() != 1 || block.members.front().arrayDims != QList{0} ||
        block.runtimeArrayStride != 4) {
        return Scalar::Absent;
    }
    switch (block.members.front().type) {
    case QShaderDescription::Int:
        return Scalar::Int;
    case QShaderDescription::Uint:
        return block.blockName == "FloatBins" ? Scalar::Float : Scalar::Uint;
    case QShaderDescription::Float:
        return Scalar::Float;
    default:
        return Scalar::Absent;
    }
}

Interface interfaceOf(const QShaderDescription& description, const QString& path) {
    std::array<Scalar, 3> buffers{};
    for (const auto& block : description.storageBlocks()) {
        const auto binding = static_cast<std::size_t>(block.binding);
        if (binding >= buffers.size() || block.descriptorSet > 0 || buffers[binding] != Scalar::Absent) {
            refuse(path, std::format("the buffer {} has binding {}, and there are only 0 for ids, 1 for "
                                     "values and 2 for bins, once each",
                                     block.blockName.toStdString(), block.binding));
        }
        buffers[binding] = scalarOf(block);
        if (buffers[binding] == Scalar::Absent || (binding == 0 && buffers[0] == Scalar::Float)) {
            refuse(path, std::format("the buffer {} must be std430, with one unsized array of {}",
                                     block.blockName.toStdString(),
                                     binding == 0 ? "int or uint" : "int, uint or float"));
        }
    }
    if (buffers[0] == Scalar::Absent || buffers[2] == Scalar::Absent) {
        refuse(path, "it needs a buffer of ids at binding 0, and one of bins at binding 2");
    }
    for (const auto& block : description.uniformBlocks()) {
        const bool integers = std::ranges::all_of(block.members, [](const auto& member) {
            return member.type == QShaderDescription::Uint || member.type == QShaderDescription::Int;
        });
        if (block.binding != 3 || block.size > 8 || !integers) {
            refuse(path, "the only uniform block is { uint count; uint segments; } at binding 3");
        }
    }
    if (!description.pushConstantBlocks().isEmpty() || !description.storageImages().isEmpty() ||
        !description.combinedImageSamplers().isEmpty()) {
        refuse(path, "it can have no push constants, images or samplers");
    }
    const auto [x, y, z] = description.computeShaderLocalSize();
    if (y != 1 || z != 1 || x == 0) {
        refuse(path, std::format("its workgroup is {} × {} × {}, and must lie along x", x, y, z));
    }
    return {.groupSize = x, .values = buffers[1], .bins = buffers[2]};
}

void buildKernel(const CompiledKernel& kernel, Device& device) {
    // OpenGL has no list of features that matches SPIR-V's, so there the compiler is the one to ask.
    const Buffer unused(device, sizeof(std::uint32_t));
    const std::array<std::uint32_t, 2> sizes{};
    Frame frame(device);
    try {
        frame.runGroups(kernel.shader(), 0, {&unused, &unused, &unused}, bytesOf(sizes));
    } catch (const UnsupportedShader& error) {
        const std::string features = kernel.needs.listFeatures();
        throw UnsupportedShader(error.what() + (features.empty() ? "" : ", which uses " + features));
    }
    frame.submit();
}

} // namespace

CompiledKernel compileKernel(const QString& path) {
    if (const QFileInfo file(path); !file.isFile() || !file.isReadable()) {
        refuse(path, "there is no such file that can be read");
    }
    QShaderBaker baker;
    baker.setSourceFileName(path, QShader::ComputeStage);
    baker.setGeneratedShaderVariants({QShader::StandardShader});
    baker.setGeneratedShaders({{QShader::SpirvShader, 100}});
    QShader code = baker.bake();
    if (!code.isValid()) {
        throw InputError(errorsIn(baker.errorMessage(), path));
    }
    // The compiler marks it as SPIR-V 1.0 even where it reads gl_SubgroupSize, which came with 1.3.
    QByteArray spirv = code.shader({QShader::SpirvShader, 100}).shader();
    constexpr qsizetype minorVersionByte = 5;
    spirv[minorVersionByte] = 3;
    code.setShader({QShader::SpirvShader, 100}, {spirv, "main"});

    baker.setGeneratedShaders({{QShader::GlslShader, 430}});
    if (const QShader translated = baker.bake(); translated.isValid()) {
        code.setShader({QShader::GlslShader, 430}, translated.shader({QShader::GlslShader, 430}));
    }
    std::vector<std::uint32_t> words(static_cast<std::size_t>(spirv.size()) / 4);
    std::memcpy(words.data(), spirv.constData(), words.size() * 4);
    return {.path = path,
            .code = code,
            .interface = interfaceOf(code.description(), path),
            .needs = needsOf(words)};
}

std::unique_ptr<Device> deviceFor(const CompiledKernel& kernel, const DeviceChoice& choice) {
    std::string tooLarge;
    const auto build = [&](Device& device) {
        if (const std::uint32_t most = device.info().maxGroupSize; kernel.interface.groupSize > most) {
            tooLarge = std::format("its workgroup has {}, and {} allows {}",
                                   counted(kernel.interface.groupSize, "invocation"), device.info().name,
                                   grouped(most));
            throw UnsupportedShader(tooLarge);
        }
        buildKernel(kernel, device);
    };
    try {
        return openDevice(choice, ShaderTrial{.needs = kernel.needs, .build = build});
    } catch (const UnsupportedShader&) {
        if (!tooLarge.empty()) {
            refuse(kernel.path, tooLarge);
        }
        throw;
    }
}

} // namespace segscope::gpu
