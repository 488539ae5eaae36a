#include "gpu/device/staging.h"

#include "core/cpu/checksum.h"
#include "core/platform/pages.h"
#include "core/support/text.h"

#include <rhi/qrhi.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <bit>
#include <cstring>

namespace segscope::gpu {
namespace {

/// For a driver that maps no memory. QRhi makes a copy of its own each way.
class PortableMemory final : public HostMemory {
public:
    PortableMemory(Device& device, std::size_t bytes)
        : device_(device), bytes_(largeVector<std::byte>(bytes)) {}

    [[nodiscard]] std::span<std::byte> bytes() override { return bytes_; }

    void send(QRhiCommandBuffer& commands, QRhiBuffer& buffer, std::size_t offset,
              std::size_t count) override {
        QRhiResourceUpdateBatch* batch = device_.rhi().nextResourceUpdateBatch();
        batch->uploadStaticBuffer(&buffer, static_cast<quint32>(offset),
                                  QByteArray::fromRawData(reinterpret_cast<const char*>(bytes_.data()),
                                                          static_cast<qsizetype>(count)));
        commands.resourceUpdate(batch);
    }

    void fetch(QRhiCommandBuffer& commands, QRhiBuffer& buffer, std::size_t count) override {
        result_ = &device_.readbacks().emplace_back();
        QRhiResourceUpdateBatch* batch = device_.rhi().nextResourceUpdateBatch();
        batch->readBackBuffer(&buffer, 0, static_cast<quint32>(count), result_);
        commands.resourceUpdate(batch);
    }

    /// An empty result is the only sign of a failed readback.
    [[nodiscard]] bool receive(std::size_t count) override {
        if (std::cmp_not_equal(result_->data.size(), count)) {
            return false;
        }
        std::memcpy(bytes_.data(), result_->data.constData(), count);
        return true;
    }

private:
    Device& device_;
    std::vector<std::byte> bytes_;
    QRhiReadbackResult* result_ = nullptr;
};

/// Sizes come in steps of an eighth or less, so that memory can be used again for a slightly different one.
std::size_t stagingSizeFor(std::size_t bytes) {
    const std::size_t step = std::max<std::size_t>(std::bit_floor(bytes) / 8, 4096);
    return std::max((bytes + step - 1) / step * step, step);
}

} // namespace

Staging::Staging(Device& device, std::size_t bytes, Direction direction)
    : device_(device),
      direction_(direction),
      bytes_(bytes),
      memory_(device.spareStaging(direction).take(stagingSizeFor(bytes))) {
    if (!memory_) {
        memory_ = device.driver().mapMemory(stagingSizeFor(bytes), direction);
        device.check(true, "map " + counted(bytes, "byte"));
        ++device.usage().allocations;
    }
    if (!memory_) {
        memory_ = std::make_unique<PortableMemory>(device, stagingSizeFor(bytes));
    }
}

Staging::~Staging() {
    if (memory_) {
        device_.spareStaging(direction_).give(stagingSizeFor(bytes_), std::move(memory_));
    }
}

void Upload::fill(const Reader& read) {
    constexpr std::size_t blockBytes = 8192;
    constexpr std::size_t blocksPerTask = 32;
    using Blocks = tbb::blocked_range<std::size_t>;
    const std::span<std::byte> out = staging_.bytes();
    checksum_ = tbb::parallel_reduce(
        Blocks(0, (out.size() + blockBytes - 1) / blockBytes, blocksPerTask), std::uint32_t{0},
        [&](const Blocks& blocks, std::uint32_t sum) {
            alignas(64) std::array<std::byte, blockBytes> scratch;
            for (std::size_t block = blocks.begin(); block != blocks.end(); ++block) {
                const std::size_t first = block * blockBytes;
                const std::size_t count = std::min(blockBytes, out.size() - first);
                sum += cpu::copyWithChecksum(read(first, std::span(scratch).first(count)),
                                             out.subspan(first, count), offset_ + first);
            }
            return sum;
        },
        std::plus());
}

void Upload::fill(std::span<const std::byte> bytes) {
    fill([bytes](std::size_t offset, std::span<std::byte> /*scratch*/) { return &bytes[offset]; });
}

} // namespace segscope::gpu
