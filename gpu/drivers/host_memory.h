#pragma once

#include <cstddef>
#include <span>

class QRhiBuffer;
class QRhiCommandBuffer;

namespace segscope::gpu {

enum class Direction : bool { ToDevice, FromDevice };

/// Memory of the host that the device copies from, or to. It must last until the frame has ended.
class HostMemory {
public:
    HostMemory() = default;
    HostMemory(const HostMemory&) = delete;
    HostMemory& operator=(const HostMemory&) = delete;
    virtual ~HostMemory() = default;

    [[nodiscard]] virtual std::span<std::byte> bytes() = 0;

    /// Each records a copy of the first `count` bytes: to a place in the buffer, or from its start.
    virtual void send(QRhiCommandBuffer& commands, QRhiBuffer& buffer, std::size_t offset,
                      std::size_t count) = 0;
    virtual void fetch(QRhiCommandBuffer& commands, QRhiBuffer& buffer, std::size_t count) = 0;

    /// After the frame of a `fetch`. False if the bytes did not come.
    [[nodiscard]] virtual bool receive(std::size_t /*count*/) { return true; }
};

} // namespace segscope::gpu
