#include "gpu/drivers/opengl_memory.h"

#include <QOpenGLExtraFunctions>
#include <rhi/qrhi.h>

namespace segscope::gpu {
namespace {

GLuint openGlBufferOf(QRhiBuffer& buffer) {
    return *static_cast<const GLuint*>(buffer.nativeBuffer().objects[0]);
}

} // namespace

OpenGlHostMemory::OpenGlHostMemory(QOpenGLContext& context, QSurface& surface, std::size_t bytes,
                                   Direction direction)
    : context_(context), surface_(surface) {
    if (!makeCurrent()) {
        return;
    }
    const GLbitfield access = (direction == Direction::FromDevice ? GL_MAP_READ_BIT : 0) | GL_MAP_WRITE_BIT |
                              GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const auto size = static_cast<GLsizeiptr>(bytes);
    QOpenGLExtraFunctions& gl = *context.extraFunctions();
    gl.glGenBuffers(1, &buffer_);
    gl.glBindBuffer(GL_COPY_WRITE_BUFFER, buffer_);
    reinterpret_cast<PFNGLBUFFERSTORAGEPROC>(context.getProcAddress("glBufferStorage"))(
        GL_COPY_WRITE_BUFFER, size, nullptr, access | GL_CLIENT_STORAGE_BIT);
    GLint64 got = 0;
    gl.glGetBufferParameteri64v(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &got);
    // Mapping a buffer that has no memory would raise a second error, which would hide the cause.
    if (void* start = got == size ? gl.glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, access) : nullptr) {
        mapped_ = std::span(static_cast<std::byte*>(start), bytes);
    }
}

OpenGlHostMemory::~OpenGlHostMemory() {
    if (makeCurrent()) {
        context_.functions()->glDeleteBuffers(1, &buffer_);
    }
}

bool OpenGlHostMemory::makeCurrent() {
    return QOpenGLContext::currentContext() == &context_ || context_.makeCurrent(&surface_);
}

void OpenGlHostMemory::copy(QRhiCommandBuffer& commands, GLuint from, GLuint to, std::size_t offset,
                            std::size_t count) {
    commands.beginExternal();
    QOpenGLExtraFunctions& gl = *context_.extraFunctions();
    gl.glBindBuffer(GL_COPY_READ_BUFFER, from);
    gl.glBindBuffer(GL_COPY_WRITE_BUFFER, to);
    gl.glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, static_cast<GLintptr>(offset),
                           static_cast<GLsizeiptr>(count));
    commands.endExternal();
}

void OpenGlHostMemory::send(QRhiCommandBuffer& commands, QRhiBuffer& buffer, std::size_t offset,
                            std::size_t count) {
    copy(commands, buffer_, openGlBufferOf(buffer), offset, count);
}

void OpenGlHostMemory::fetch(QRhiCommandBuffer& commands, QRhiBuffer& buffer, std::size_t count) {
    copy(commands, openGlBufferOf(buffer), buffer_, 0, count);
}

} // namespace segscope::gpu
