#pragma once

#include "gpu/device/device.h"

namespace segscope::gpu {

/// A storage buffer of whole 32-bit words. Its contents are undefined until uploaded or cleared.
class Buffer {
public:
    /// Throws GpuError where the device lacks the memory.
    Buffer(Device& device, std::size_t bytes);
    Buffer(Buffer&&) noexcept;
    Buffer& operator=(Buffer&&) = delete;
    ~Buffer();

    [[nodiscard]] std::size_t bytes() const;
    [[nodiscard]] QRhiBuffer* handle() const { return buffer_.get(); }

private:
    Device& device_;
    std::unique_ptr<QRhiBuffer> buffer_;
};

} // namespace segscope::gpu
