#include "gpu/device/frame.h"

#include <rhi/qrhi.h>

#include <cstring>

namespace segscope::gpu {
namespace {

constexpr std::size_t wordBytes = sizeof(std::uint32_t);

/// The same checksum as resources/shaders/checksum.comp. It hashes each word with its index. The index is
/// first spread over all 32 bits; otherwise an array of small ids could have the same checksum as zeros.
std::uint32_t checksumOf(std::span<const std::byte> bytes) {
    std::uint32_t sum = 0;
    const auto words = static_cast<std::uint32_t>(bytes.size() / wordBytes);
    for (std::uint32_t item = 0; item < words; ++item) {
        std::uint32_t word = 0;
        std::memcpy(&word, bytes.data() + item * wordBytes, wordBytes);
        const std::uint32_t mixed = (word + item * 0x85EBCA6BU) * 0x9E3779B1U;
        sum += mixed ^ (mixed >> 15U);
    }
    return sum;
}

} // namespace

struct Frame::Confirmation {
    Buffer checksum;
    std::uint32_t expected = 0;
    std::uint32_t found = 0;
};

Frame::Frame(Device& device, const Limits& limits)
    : device_(device), maxGroups_(device.limits(limits).groups) {
    if (device.rhi().beginOffscreenFrame(&commands_) != QRhi::FrameOpSuccess) {
        device.check(false, "start a frame");
    }
}

Frame::~Frame() {
    if (commands_ != nullptr) {
        device_.rhi().endOffscreenFrame();
    }
}

void Frame::upload(const Buffer& buffer, std::span<const std::byte> bytes) {
    // Metal writes into the live buffer, where an earlier dispatch of the frame would see the new data.
    if (used_.contains(&buffer) || bytes.size() > buffer.bytes()) {
        throw std::logic_error("an upload must fit its buffer, and come before the frame uses it");
    }
    if (bytes.empty()) {
        return;
    }
    write(buffer, bytes);
    // Where Vulkan's staging memory runs out, QRhi only warns, and shaders read what was there before.
    confirm(buffer, bytes);
}

void Frame::write(const Buffer& buffer, std::span<const std::byte> bytes) {
    QRhiResourceUpdateBatch* batch = device_.rhi().nextResourceUpdateBatch();
    batch->uploadStaticBuffer(buffer.handle(), 0, static_cast<quint32>(bytes.size()), bytes.data());
    commands_->resourceUpdate(batch);
}

const Buffer& Frame::stage(std::span<const std::byte> bytes) {
    const Buffer& buffer = staged_.emplace_back(device_, bytes.size());
    upload(buffer, bytes);
    return buffer;
}

void Frame::confirm(const Buffer& buffer, std::span<const std::byte> bytes) {
    auto& confirmation = confirmations_.emplace_back(
        Confirmation{.checksum = Buffer(device_, wordBytes), .expected = checksumOf(bytes)});
    clear(confirmation.checksum);
    run(shaders::checksum, bytes.size() / wordBytes, {&buffer, &confirmation.checksum});
    read(confirmation.checksum, std::as_writable_bytes(std::span(&confirmation.found, 1)));
}

void Frame::clear(const Buffer& buffer) {
    run(shaders::clear, buffer.bytes() / wordBytes, {&buffer});
}

QRhiBuffer* Frame::uniformBuffer(std::span<const std::byte> bytes) {
    // A new buffer for each use, since the whole frame sees a write to a dynamic buffer.
    constexpr std::size_t std140Alignment = 16;
    const auto size =
        static_cast<quint32>((bytes.size() + std140Alignment - 1) / std140Alignment * std140Alignment);

    QRhiBuffer* buffer = device_.rhi().newBuffer(QRhiBuffer::Dynamic, QRhiBuffer::UniformBuffer, size);
    resources_.emplace_back(buffer);
    // Mapped directly, since an update batch only warns if the memory cannot be mapped.
    char* mapped = buffer->create() ? buffer->beginFullDynamicBufferUpdateForCurrentFrame() : nullptr;
    if (mapped != nullptr) {
        std::memset(mapped, 0, size);
        std::memcpy(mapped, bytes.data(), bytes.size());
        buffer->endFullDynamicBufferUpdateForCurrentFrame();
    }
    device_.check(mapped != nullptr, "allocate a shader's parameters", Device::Step::TakesMemory);
    return buffer;
}

void Frame::dispatch(Shader shader, std::array<std::uint32_t, 3> groups,
                     std::span<const Buffer* const> buffers, std::initializer_list<Uniform> uniforms) {
    using Binding = QRhiShaderResourceBinding;
    std::vector<Binding> bindings;
    for (const Buffer* buffer : buffers) {
        bindings.push_back(Binding::bufferLoadStore(static_cast<int>(bindings.size()), Binding::ComputeStage,
                                                    buffer->handle()));
        used_.insert(buffer);
    }
    for (const Uniform& uniform : uniforms) {
        if (!uniform.bytes.empty()) {
            bindings.push_back(
                Binding::uniformBuffer(uniform.binding, Binding::ComputeStage, uniformBuffer(uniform.bytes)));
        }
    }
    QRhiShaderResourceBindings* resources = device_.rhi().newShaderResourceBindings();
    resources_.emplace_back(resources);
    resources->setBindings(bindings.begin(), bindings.end());
    device_.check(resources->create(), "bind a shader's buffers", Device::Step::TakesMemory);
    QRhiComputePipeline& pipeline = device_.pipeline(shader, *resources);

    device_.driver().barrier(*commands_);
    // A pass and a binding for each dispatch, because Direct3D 12 places its barriers only there.
    commands_->beginComputePass();
    commands_->setComputePipeline(&pipeline);
    commands_->setShaderResources(resources);
    commands_->dispatch(static_cast<int>(groups[0]), static_cast<int>(groups[1]),
                        static_cast<int>(groups[2]));
    commands_->endComputePass();
}

void Frame::run(Shader shader, std::size_t items, std::initializer_list<const Buffer*> buffers,
                std::span<const std::byte> parameters) {
    for (const Dispatch& part :
         planDispatches(static_cast<std::uint32_t>(items), groupSize * shader.turns, maxGroups_)) {
        const std::array span{part.first, part.end};
        dispatch(shader, {part.groups, 1, 1}, buffers,
                 {{.binding = spanBinding, .bytes = bytesOf(span)},
                  {.binding = parametersBinding, .bytes = parameters}});
    }
}

void Frame::read(const Buffer& buffer, std::span<std::byte> out) {
    if (out.size() > buffer.bytes()) {
        throw std::logic_error("a readback must fit its buffer");
    }
    device_.driver().barrier(*commands_);
    QRhiReadbackResult& result = device_.readbacks().emplace_back();
    readbacks_.push_back({.out = out, .result = result});
    QRhiResourceUpdateBatch* batch = device_.rhi().nextResourceUpdateBatch();
    batch->readBackBuffer(buffer.handle(), 0, static_cast<quint32>(out.size()), &result);
    commands_->resourceUpdate(batch);
}

void Frame::submit() {
    // A driver may report success for work that it never finished, and the readbacks are then garbage. So the
    // frame's last step writes and reads back a marker value that no memory held before.
    const std::uint64_t mark = device_.nextEndMark();
    std::uint64_t markFound = 0;
    device_.driver().barrier(*commands_);
    write(device_.endMark(), bytesOf(mark));
    read(device_.endMark(), std::as_writable_bytes(std::span(&markFound, 1)));
    device_.driver().barrier(*commands_);

    commands_ = nullptr;
    const bool ended = device_.rhi().endOffscreenFrame() == QRhi::FrameOpSuccess;
    device_.driver().awaitIdle();
    device_.check(ended, "finish a frame");
    for (const Readback& readback : readbacks_) {
        // An empty result is the only sign of a failed readback.
        device_.check(std::cmp_equal(readback.result.data.size(), readback.out.size()), "read a result back",
                      Device::Step::TakesMemory);
        std::memcpy(readback.out.data(), readback.result.data.constData(), readback.out.size());
    }
    device_.readbacks().clear();
    // Running out of staging memory also loses the marker, so retry smaller before the run fails.
    device_.check(markFound == mark, "finish a frame: its last step did not run", Device::Step::TakesMemory);
    for (const Confirmation& confirmation : confirmations_) {
        device_.check(confirmation.found == confirmation.expected,
                      "upload its input: the device's checksum differs", Device::Step::TakesMemory);
    }
}

} // namespace segscope::gpu
