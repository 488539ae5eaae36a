#pragma once

#include "gpu/device/device.h"

class QRhiBuffer;

namespace segscope::gpu {

/// A storage buffer of whole 32-bit words. Its contents are undefined until uploaded or cleared.
class Buffer {
public:
    /// Vulkan keeps a copy on the host of a buffer that may be uploaded to again.
    enum class Uploads : bool { Many, One };

    /// Throws GpuError where the device lacks the memory.
    Buffer(Device& device, std::size_t bytes, Uploads uploads = Uploads::Many);
    Buffer(Buffer&&) noexcept;
    Buffer& operator=(Buffer&&) noexcept;
    ~Buffer();

    [[nodiscard]] std::size_t bytes() const;
    [[nodiscard]] QRhiBuffer* handle() const { return buffer_.get(); }

private:
    std::unique_ptr<QRhiBuffer> buffer_;
};

} // namespace segscope::gpu
