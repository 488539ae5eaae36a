#pragma once

#include "gpu/device/device.h"

namespace segscope::gpu {

/// Host memory through which bytes pass to or from the device. It is made and destroyed on the device's
/// thread, and any thread may use its bytes.
class Staging {
public:
    /// Throws GpuError.
    Staging(Device& device, std::size_t bytes, Direction direction);
    Staging(Staging&&) noexcept = default;
    Staging& operator=(Staging&&) = delete;
    ~Staging();

    /// Memory for the device may be very slow to read.
    [[nodiscard]] std::span<std::byte> bytes() const { return memory_->bytes().first(bytes_); }
    [[nodiscard]] HostMemory& memory() const { return *memory_; }

private:
    Device& device_;
    Direction direction_;
    std::size_t bytes_;
    std::unique_ptr<HostMemory> memory_;
};

/// Words that are ready to go to a place in a buffer, with their checksum.
class Upload {
public:
    /// Gives the bytes from `offset` on, as many as `scratch` has: where they lie, or else in `scratch`.
    using Reader = std::function<const std::byte*(std::size_t offset, std::span<std::byte> scratch)>;

    Upload(Device& device, std::size_t bytes, std::size_t offsetInBuffer = 0)
        : staging_(device, bytes, Direction::ToDevice), offset_(offsetInBuffer) {}

    /// Copies and sums in one pass, on every core. It may run while the device's thread waits for a frame.
    void fill(const Reader& read);
    void fill(std::span<const std::byte> bytes);

    [[nodiscard]] const Staging& staging() const { return staging_; }
    [[nodiscard]] std::size_t offset() const { return offset_; }
    [[nodiscard]] std::uint32_t checksum() const { return checksum_; }

private:
    Staging staging_;
    std::size_t offset_;
    std::uint32_t checksum_ = 0;
};

} // namespace segscope::gpu
