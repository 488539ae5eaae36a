#pragma once

#include "gpu/device/discovery.h"
#include "gpu/user/interface.h"

class QCborMap;
class QProcess;

namespace segscope::gpu {

/// One dispatch. The buffers are whole words.
struct ShaderBatch {
    std::string ids;
    std::string values;
    Sizes sizes;
    std::array<std::uint32_t, 3> groups;
};

/// A user's shader, compiled and ready in a process of its own. It stays on one thread. Everything here
/// throws GpuError where the process crashes or runs out of time, and is of no further use then.
class ShaderProcess {
public:
    /// Whether each buffer has `guardElements` at both ends, which the shader's indices pass over.
    enum class Guards : bool { None, Both };

    /// Throws InputError where the shader does not compile or fit, and UnsupportedShader where no device of
    /// the choice can run it.
    ShaderProcess(UserKernel kernel, const DeviceChoice& choice, const Progress& progress = ignoreProgress,
                  Guards guards = Guards::None);
    ShaderProcess(const ShaderProcess&) = delete;
    ShaderProcess& operator=(const ShaderProcess&) = delete;
    ~ShaderProcess();

    [[nodiscard]] const UserKernel& kernel() const { return kernel_; }
    [[nodiscard]] std::string name() const;
    [[nodiscard]] const DeviceInfo& device() const { return device_; }
    [[nodiscard]] const Interface& interface() const { return interface_; }
    [[nodiscard]] const Limits& limits() const { return limits_; }

    /// What the bins hold at first: these bytes, or so many zero bytes.
    void startBins(const std::variant<std::string, std::size_t>& bytes);
    /// `waiting` is called every few milliseconds, and may throw.
    void add(const ShaderBatch& batch, const std::function<void()>& waiting);
    [[nodiscard]] std::string readBins();

private:
    QCborMap ask(const QCborMap& request, double seconds, const std::function<void()>& waiting = [] {});

    UserKernel kernel_;
    std::unique_ptr<QProcess> process_;
    DeviceInfo device_;
    Interface interface_;
    Limits limits_;
};

/// A correct shader, with the interface explained.
[[nodiscard]] std::string kernelTemplate();

} // namespace segscope::gpu
