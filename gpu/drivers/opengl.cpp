#include "gpu/device/error.h"
#include "gpu/drivers/driver.h"
#include "gpu/drivers/environment.h"
#include "gpu/drivers/opengl_memory.h"

#include <QOpenGLContext>
#include <QOpenGLExtraFunctions>
#include <qpa/qplatformoffscreensurface.h>
#include <rhi/qrhi.h>

#define QT_EGL_NO_X11
#include <QtGui/private/qeglconvenience_p.h>
#include <QtGui/private/qeglplatformcontext_p.h>

#include <format>

namespace segscope::gpu {
namespace {

/// Compute shaders need OpenGL 4.3.
QSurfaceFormat computeFormat() {
    QSurfaceFormat format;
    format.setRenderableType(QSurfaceFormat::OpenGL);
    format.setProfile(QSurfaceFormat::CoreProfile);
    format.setVersion(4, 3);
    // Otherwise a context that was reset would silently do nothing. Qt also requests bounds checks with it.
    format.setOption(QSurfaceFormat::ResetNotification);
    return format;
}

template <class Function>
Function eglFunction(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

/// Qt wants a surface to make a context current on, although EGL does not.
class NoSurface final : public QSurface {
public:
    NoSurface() : QSurface(Offscreen) {}

    [[nodiscard]] QSurfaceFormat format() const override { return computeFormat(); }
    [[nodiscard]] QPlatformSurface* surfaceHandle() const override { return &handle_; }
    [[nodiscard]] SurfaceType surfaceType() const override { return OpenGLSurface; }
    [[nodiscard]] QSize size() const override { return {1, 1}; }

private:
    mutable QPlatformOffscreenSurface handle_{nullptr};
};

class SurfacelessContext final : public QEGLPlatformContext {
public:
    SurfacelessContext(EGLDisplay display, EGLConfig config)
        : QEGLPlatformContext(computeFormat(), nullptr, display, &config) {}

protected:
    EGLSurface eglSurfaceForPlatformSurface(QPlatformSurface* /*surface*/) override { return EGL_NO_SURFACE; }
};

/// Talks to EGL devices directly, and hands QRhi the finished context.
class OpenGlDriver final : public Driver {
public:
    OpenGlDriver() {
        preferSystemMesa();
        if (const auto queryDevices = eglFunction<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")) {
            constexpr EGLint most = 64;
            EGLint count = 0;
            devices_.resize(most);
            queryDevices(most, devices_.data(), &count);
            devices_.resize(static_cast<std::size_t>(count));
        }
        if (devices_.empty()) {
            throw GpuError("no EGL driver was found");
        }
    }

    [[nodiscard]] std::vector<DeviceKind> devices() const override {
        const auto queryString = eglFunction<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
        std::vector<DeviceKind> kinds;
        kinds.reserve(devices_.size());
        for (EGLDeviceEXT device : devices_) {
            const bool software =
                QByteArrayView(queryString(device, EGL_EXTENSIONS)).contains("EGL_MESA_device_software");
            kinds.push_back(software ? DeviceKind::Software : DeviceKind::Hardware);
        }
        return kinds;
    }

    [[nodiscard]] std::unique_ptr<QRhi> open(std::size_t device,
                                             const std::optional<ShaderNeeds>& userShader) override {
        // Never terminated: all users of the device share this display, and EGL keeps no reference count.
        EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices_.at(device), nullptr);
        if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE) {
            throw GpuError(std::format("could not open device {} (EGL error {:#x})", device, eglGetError()));
        }
        auto context = std::make_unique<SurfacelessContext>(
            display, q_configFromGLFormat(display, computeFormat(), false, EGL_PBUFFER_BIT));
        if (!context->isValid()) {
            throw GpuError(std::format("device {} gave no OpenGL 4.3 context", device));
        }
        QOpenGLContextPrivate::get(&context_)->adopt(context.release());

        QRhiGles2InitParams parameters;
        parameters.format = computeFormat();
        parameters.fallbackSurface = &surface_;
        QRhiGles2NativeHandles handles;
        handles.context = &context_;
        std::unique_ptr<QRhi> rhi(
            QRhi::create(QRhi::OpenGLES2, &parameters, QRhi::EnableTimestamps, &handles));
        if (!rhi) {
            throw GpuError(std::format("could not use the OpenGL context of device {}", device));
        }
        // Discard errors left by QRhi's own probing, so that the first frame is not blamed for them.
        std::ignore = takeComplaint();
        GLint flags = 0;
        context_.functions()->glGetIntegerv(GL_CONTEXT_FLAGS, &flags);
        if (userShader && (flags & GL_CONTEXT_FLAG_ROBUST_ACCESS_BIT) == 0) {
            throw UnsupportedShader(
                std::format("device {} does not check a shader's accesses to buffers", device));
        }
        if (context_.hasExtension("GL_ARB_robustness")) {
            resetStatus_ = eglFunction<PFNGLGETGRAPHICSRESETSTATUSPROC>("glGetGraphicsResetStatusARB");
        }
        return rhi;
    }

    [[nodiscard]] std::uint64_t maxStorageBytes() const override {
        GLint64 bytes = 0;
        context_.extraFunctions()->glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &bytes);
        return static_cast<std::uint64_t>(bytes);
    }

    [[nodiscard]] std::unique_ptr<HostMemory> mapMemory(std::size_t bytes, Direction direction) override {
        if (!context_.hasExtension("GL_ARB_buffer_storage")) {
            return nullptr;
        }
        auto memory = std::make_unique<OpenGlHostMemory>(context_, surface_, bytes, direction);
        return memory->bytes().empty() ? nullptr : std::move(memory);
    }

    void barrier(QRhiCommandBuffer& commands) override {
        commands.beginExternal();
        context_.extraFunctions()->glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT |
                                                   GL_BUFFER_UPDATE_BARRIER_BIT);
        commands.endExternal();
    }

    void awaitIdle() override {
        context_.functions()->glFinish();
        lost_ = lost_ || (resetStatus_ != nullptr && resetStatus_() != GL_NO_ERROR);
    }

    [[nodiscard]] std::string takeComplaint() override {
        const GLenum error = context_.functions()->glGetError();
        if (lost_ || error == GL_CONTEXT_LOST) {
            return std::string(lostComplaint);
        }
        if (error == GL_NO_ERROR) {
            return {};
        }
        return error == GL_OUT_OF_MEMORY ? std::string(outOfMemoryComplaint)
                                         : std::format("OpenGL error {:#x}", error);
    }

private:
    std::vector<EGLDeviceEXT> devices_;
    NoSurface surface_;
    QOpenGLContext context_;
    PFNGLGETGRAPHICSRESETSTATUSPROC resetStatus_ = nullptr;
    bool lost_ = false; ///< remembered, since OpenGL reports a reset only for a while
};

} // namespace

std::unique_ptr<Driver> loadOpenGl() {
    return std::make_unique<OpenGlDriver>();
}

} // namespace segscope::gpu
