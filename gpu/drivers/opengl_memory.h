#pragma once

#include "gpu/drivers/host_memory.h"

#include <QOpenGLContext>

namespace segscope::gpu {

/// A buffer that stays mapped, which needs GL_ARB_buffer_storage. Where OpenGL refuses it, it has no bytes.
class OpenGlHostMemory final : public HostMemory {
public:
    OpenGlHostMemory(QOpenGLContext& context, QSurface& surface, std::size_t bytes, Direction direction);
    ~OpenGlHostMemory() override;

    [[nodiscard]] std::span<std::byte> bytes() override { return mapped_; }
    void send(QRhiCommandBuffer& commands, QRhiBuffer& buffer, std::size_t offset,
              std::size_t count) override;
    void fetch(QRhiCommandBuffer& commands, QRhiBuffer& buffer, std::size_t count) override;

private:
    [[nodiscard]] bool makeCurrent();
    void copy(QRhiCommandBuffer& commands, GLuint from, GLuint to, std::size_t offset, std::size_t count);

    QOpenGLContext& context_;
    QSurface& surface_;
    GLuint buffer_ = 0;
    std::span<std::byte> mapped_;
};

} // namespace segscope::gpu
