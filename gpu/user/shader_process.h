#pragma once

#include "core/diagnosis/rows.h"
#include "gpu/device/discovery.h"
#include "gpu/user/interface.h"

class QCborMap;
class QProcess;

namespace segscope::gpu {

/// A user's shader, compiled and ready in a process of its own. It stays on one thread. Everything here
/// throws GpuError where the process crashes or runs out of time, and is of no further use then.
class ShaderProcess {
public:
    /// Throws InputError where the shader does not compile, and UnsupportedShader where no device of the
    /// choice can run it.
    ShaderProcess(UserKernel kernel, const DeviceChoice& choice, const Progress& progress = ignoreProgress);
    ShaderProcess(const ShaderProcess&) = delete;
    ShaderProcess& operator=(const ShaderProcess&) = delete;
    ~ShaderProcess();

    [[nodiscard]] const DeviceInfo& device() const { return device_; }
    [[nodiscard]] const Interface& interface() const { return interface_; }

    /// The bins that the shader makes of rows that are `asIds`. Up to `spareBins` more follow them, which
    /// show writes past the end that bounds checks would drop. Throws InputError for a value that its type
    /// cannot hold, or for more bins than a buffer can.
    [[nodiscard]] Array run(const diagnosis::Rows& rows, const Progress& progress = ignoreProgress,
                            std::uint32_t spareBins = 0);

private:
    /// `waiting` is called every few milliseconds, and may throw.
    QCborMap ask(const QCborMap& request, double seconds, const std::function<void()>& waiting);
    [[nodiscard]] std::uint32_t wordOf(double value, std::uint64_t row) const;
    [[nodiscard]] std::string name() const;

    UserKernel kernel_;
    std::unique_ptr<QProcess> process_;
    DeviceInfo device_;
    Interface interface_;
    std::size_t maxRows_ = 0;
    std::size_t maxBins_ = 0;
};

/// A correct shader, with the interface explained.
[[nodiscard]] std::string kernelTemplate();

} // namespace segscope::gpu
