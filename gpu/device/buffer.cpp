#include "gpu/device/buffer.h"

#include "core/support/text.h"

#include <rhi/qrhi.h>

namespace segscope::gpu {

Buffer::Buffer(Device& device, std::size_t bytes) : device_(device) {
    // A driver would allocate an oversized buffer, and then bind only part of it.
    if (bytes > device.limits().bufferBytes) {
        throw std::logic_error("a storage buffer was planned past the device's limit");
    }
    bytes = std::max(bytes, sizeof(std::uint32_t));
    buffer_ = device.spareBuffers().take(bytes);
    if (!buffer_) {
        buffer_.reset(device.rhi().newBuffer(QRhiBuffer::Static, QRhiBuffer::StorageBuffer,
                                             static_cast<quint32>(bytes)));
        device.check(buffer_->create(), "allocate " + counted(bytes, "byte"), Device::Step::TakesMemory);
        ++device.usage().allocations;
    }
}

Buffer::Buffer(Buffer&&) noexcept = default;

Buffer::~Buffer() {
    if (buffer_) {
        const std::size_t size = bytes();
        device_.spareBuffers().give(size, std::move(buffer_));
    }
}

std::size_t Buffer::bytes() const {
    return buffer_->size();
}

} // namespace segscope::gpu
