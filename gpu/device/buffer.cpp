#include "gpu/device/buffer.h"

#include "core/support/text.h"

#include <rhi/qrhi.h>

namespace segscope::gpu {

Buffer::Buffer(Device& device, std::size_t bytes, Uploads uploads) {
    // A driver would allocate an oversized buffer, and then bind only part of it.
    if (bytes > device.limits().bufferBytes) {
        throw std::logic_error("a storage buffer was planned past the device's limit");
    }
    buffer_.reset(device.rhi().newBuffer(uploads == Uploads::One ? QRhiBuffer::Immutable : QRhiBuffer::Static,
                                         QRhiBuffer::StorageBuffer,
                                         static_cast<quint32>(std::max(bytes, sizeof(std::uint32_t)))));
    device.check(buffer_->create(), "allocate " + counted(bytes, "byte"), Device::Step::TakesMemory);
}

Buffer::Buffer(Buffer&&) noexcept = default;
Buffer& Buffer::operator=(Buffer&&) noexcept = default;
Buffer::~Buffer() = default;

std::size_t Buffer::bytes() const {
    return buffer_->size();
}

} // namespace segscope::gpu
