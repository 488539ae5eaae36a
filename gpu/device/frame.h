#pragma once

#include "gpu/device/buffer.h"
#include "gpu/device/staging.h"

#include <initializer_list>
#include <list>
#include <set>

class QRhiCommandBuffer;

namespace segscope::gpu {

/// One submission of work, and the only way to use the device. QRhi ignores most failures, so every step here
/// is checked, and throws GpuError. Buffers must outlive the frame.
class Frame {
public:
    explicit Frame(Device& device, const Limits& limits = {});
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;
    ~Frame();

    [[nodiscard]] Device& device() const { return device_; }

    /// Fills part of a buffer that this frame has not used yet, and verifies it by checksum.
    void upload(const Buffer& buffer, Upload filled);
    void upload(const Buffer& buffer, std::span<const std::byte> bytes);

    /// Uploads into a buffer of just that size, which lasts as long as the frame.
    [[nodiscard]] const Buffer& stage(std::span<const std::byte> bytes);

    /// Makes `submit` fail unless the upload's part of the buffer has its checksum on the device.
    void confirm(const Buffer& buffer, const Upload& filled);

    void clear(const Buffer& buffer);

    /// Runs a shader over some items. `buffers` are its storage bindings, in order.
    void run(Shader shader, Items items, std::initializer_list<const Buffer*> buffers,
             std::span<const std::byte> parameters = {});
    void run(Shader shader, std::size_t items, std::initializer_list<const Buffer*> buffers,
             std::span<const std::byte> parameters = {}) {
        run(shader, Items{.first = 0, .end = static_cast<std::uint32_t>(items)}, buffers, parameters);
    }

    /// One dispatch of a user's shader, with so many groups along each axis.
    void runGroups(Shader shader, std::array<std::uint32_t, 3> groups,
                   std::span<const Buffer* const> buffers) {
        dispatch(shader, groups, buffers, {}, {});
    }

    /// `out` is filled by `submit`.
    void read(const Buffer& buffer, std::span<std::byte> out);
    /// The same with no copy. The memory is the frame's, and is aligned for any number.
    [[nodiscard]] std::span<const std::byte> fetch(const Buffer& buffer, std::size_t bytes);

    /// Returns when the device has finished, with the seconds that it worked, by its own timestamps.
    double submit();

private:
    struct Readback {
        Staging staging;
        std::span<std::byte> copy{};
    };
    struct Confirmation {
        Buffer checksum;
        std::uint32_t expected = 0;
        std::uint32_t found = 0;
    };

    void dispatch(Shader shader, std::array<std::uint32_t, 3> groups, std::span<const Buffer* const> buffers,
                  std::span<const std::byte> span, std::span<const std::byte> parameters);
    [[nodiscard]] bool end();

    Device& device_;
    std::uint32_t maxGroups_;
    std::uint64_t mark_;                    ///< a value that no memory held before this frame
    QRhiCommandBuffer* commands_ = nullptr; ///< null once the frame has ended
    std::list<Buffer> staged_;
    std::set<const Buffer*> used_;
    std::list<Upload> uploads_;
    std::list<Readback> readbacks_;
    std::list<Confirmation> confirmations_;
};

template <class T>
[[nodiscard]] std::span<const std::byte> bytesOf(const T& value) {
    return std::as_bytes(std::span(&value, 1));
}

} // namespace segscope::gpu
