#pragma once

#include "gpu/device/buffer.h"

#include <initializer_list>
#include <list>
#include <set>

class QRhiCommandBuffer;
class QRhiResource;

namespace segscope::gpu {

/// One submission of work, and the only way to use the device. QRhi ignores most failures, so every step here
/// is checked, and throws GpuError. Buffers must outlive the frame.
class Frame {
public:
    explicit Frame(Device& device, const Limits& limits = {});
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;
    ~Frame();

    /// Fills the start of a buffer that this frame has not used yet, and verifies it by checksum.
    void upload(const Buffer& buffer, std::span<const std::byte> bytes);

    /// Uploads into a buffer of just that size, which lasts as long as the frame.
    [[nodiscard]] const Buffer& stage(std::span<const std::byte> bytes);

    /// Makes `submit` fail unless the start of the buffer on the device has the same checksum as `bytes`.
    void confirm(const Buffer& buffer, std::span<const std::byte> bytes);

    void clear(const Buffer& buffer);

    /// Runs a shader over items [0, items). `buffers` are its storage bindings, in order.
    void run(Shader shader, std::size_t items, std::initializer_list<const Buffer*> buffers,
             std::span<const std::byte> parameters = {});

    /// One dispatch of a user's shader, with so many groups along each axis.
    void runGroups(Shader shader, std::array<std::uint32_t, 3> groups,
                   std::span<const Buffer* const> buffers) {
        dispatch(shader, groups, buffers, {});
    }

    /// `out` is filled by `submit`.
    void read(const Buffer& buffer, std::span<std::byte> out);

    /// Returns when the device has finished.
    void submit();

private:
    struct Readback {
        std::span<std::byte> out;
        const QRhiReadbackResult& result;
    };
    struct Confirmation;

    struct Uniform {
        int binding;
        std::span<const std::byte> bytes;
    };

    void write(const Buffer& buffer, std::span<const std::byte> bytes);
    [[nodiscard]] QRhiBuffer* uniformBuffer(std::span<const std::byte> bytes);
    void dispatch(Shader shader, std::array<std::uint32_t, 3> groups, std::span<const Buffer* const> buffers,
                  std::initializer_list<Uniform> uniforms);

    Device& device_;
    std::uint32_t maxGroups_;
    QRhiCommandBuffer* commands_ = nullptr; ///< null once the frame has ended
    std::vector<std::unique_ptr<QRhiResource>> resources_;
    std::list<Buffer> staged_;
    std::set<const Buffer*> used_;
    std::list<Readback> readbacks_;
    std::list<Confirmation> confirmations_;
};

template <class T>
[[nodiscard]] std::span<const std::byte> bytesOf(const T& value) {
    return std::as_bytes(std::span(&value, 1));
}

} // namespace segscope::gpu
