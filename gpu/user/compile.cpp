#include "gpu/user/compile.h"

#include "core/support/error.h"
#include "core/support/text.h"
#include "gpu/device/error.h"
#include "gpu/device/frame.h"

#include "gpu/user/rewrite.h"

#include <QtShaderTools/private/qspirvshader_p.h>

#include <format>

namespace segscope::gpu {
namespace {

void buildKernel(const CompiledKernel& kernel, Device& device) {
    // OpenGL has no list of features that matches SPIR-V's, so there the compiler is the one to ask.
    const Buffer unused(device, sizeof(std::uint32_t));
    Frame frame(device);
    try {
        frame.runGroups(kernel.shader(), {0, 1, 1},
                        std::vector(roleNames.size() + kernel.reflection.blocks.size(), &unused));
    } catch (const UnsupportedShader& error) {
        const std::string features = kernel.needs.listFeatures();
        throw UnsupportedShader(error.what() + (features.empty() ? "" : ", which uses " + features));
    }
    frame.submit();
}

} // namespace

CompiledKernel compileKernel(const UserKernel& kernel, std::uint32_t guard) {
    const SpirvSource source = spirvOf(kernel);
    const SpirvModule module(source.words);
    const Reflection reflection = reflect(module, kernel, source.defines);
    const SpirvWords words = rewrite(module, reflection, guard);
    const QByteArray spirv(reinterpret_cast<const char*>(words.data()), std::ssize(words) * 4);

    QShader code;
    code.setStage(QShader::ComputeStage);
    code.setShader({QShader::SpirvShader, 100}, {spirv, QByteArray::fromStdString(reflection.entryPoint)});
    QSpirvShader translator;
    translator.setSpirvBinary(spirv, QShader::ComputeStage);
    if (const QByteArray glsl = translator.translateToGLSL(430, {}, QShader::ComputeStage, {}, nullptr);
        !glsl.isEmpty()) {
        code.setShader({QShader::GlslShader, 430}, {glsl, "main"});
    }
    return {.source = kernel, .code = code, .reflection = reflection, .needs = needsOf(words)};
}

std::unique_ptr<Device> deviceFor(const CompiledKernel& kernel, const DeviceChoice& choice) {
    std::string tooLarge;
    const auto build = [&](Device& device) {
        const std::uint32_t invocations = kernel.reflection.interface.invocations();
        if (const std::uint32_t most = device.info().maxGroupSize; invocations > most) {
            tooLarge = std::format("its workgroup has {}, and {} allows {}",
                                   counted(invocations, "invocation"), device.info().name, grouped(most));
            throw UnsupportedShader(tooLarge);
        }
        buildKernel(kernel, device);
    };
    try {
        return openDevice(choice, ShaderTrial{.needs = kernel.needs, .build = build});
    } catch (const UnsupportedShader&) {
        if (!tooLarge.empty()) {
            refuseShader(kernel.source, tooLarge);
        }
        throw;
    }
}

} // namespace segscope::gpu
