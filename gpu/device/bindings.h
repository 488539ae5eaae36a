#pragma once

#include "gpu/device/buffer.h"

#include <rhi/qrhi.h>

namespace segscope::gpu {

/// What dispatches read their buffers and parameters through. It is made once, and serves later frames too.
class Bindings {
public:
    struct Uniform {
        int binding;
        std::span<const std::byte> bytes; ///< if empty, it is not bound
    };
    struct Bound {
        QRhiShaderResourceBindings& resources;
        std::vector<QRhiCommandBuffer::DynamicOffset> offsets;
    };

    explicit Bindings(Device& device) : device_(device) {}

    void beginFrame();
    /// Each dispatch of a frame gets a place of its own for its uniforms, since the whole frame sees a write
    /// to a dynamic buffer. Throws GpuError.
    [[nodiscard]] Bound bind(std::span<const Buffer* const> buffers, std::initializer_list<Uniform> uniforms);
    /// Before the frame is submitted.
    void endFrame();

private:
    /// Moves on to the next page of uniforms, and maps it.
    void turnPage();

    Device& device_;
    std::vector<std::unique_ptr<QRhiBuffer>> pages_;
    std::size_t pagesUsed_ = 0;
    std::span<char> page_; ///< the last in use, while it is mapped
    std::size_t bytesUsed_ = 0;
    /// By the ids of their buffers, which QRhi never gives out twice, and the sizes of their uniforms.
    std::map<std::vector<quint64>, std::unique_ptr<QRhiShaderResourceBindings>> known_;
};

} // namespace segscope::gpu
