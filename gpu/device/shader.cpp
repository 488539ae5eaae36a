#include "gpu/device/shader.h"

#include "gpu/device/error.h"

#include <QResource>
#include <rhi/qshader.h>

#include <format>

namespace segscope::gpu {

QShader loadShader(Shader shader) {
    if (shader.compiled != nullptr) {
        return *shader.compiled;
    }
    const QResource resource(QString::fromStdString(std::format(":/shaders/{}.comp.qsb", shader.key())));
    QShader compiled = QShader::fromSerialized(resource.uncompressedData());
    if (!compiled.isValid()) {
        throw GpuError(std::format("this build lacks the shader {}", shader.name));
    }
    return compiled;
}

} // namespace segscope::gpu
