#include "gpu/device/frame.h"

#include "gpu/device/bindings.h"

namespace segscope::gpu {
namespace {

constexpr std::size_t wordBytes = sizeof(std::uint32_t);

/// A readback's last bytes hold the frame's marker, inverted, until the device overwrites them. Its memory
/// has served before, so a copy that was lost would otherwise leave an earlier result there.
std::span<std::byte> tailOf(std::span<std::byte> bytes) {
    return bytes.last(std::min(bytes.size(), sizeof(std::uint64_t)));
}

} // namespace

Frame::Frame(Device& device, const Limits& limits)
    : device_(device), maxGroups_(device.limits(limits).groups), mark_(device.nextEndMark()) {
    if (device.rhi().beginOffscreenFrame(&commands_) != QRhi::FrameOpSuccess) {
        device.check(false, "start a frame");
    }
    device.bindings().beginFrame();
}

Frame::~Frame() {
    if (commands_ != nullptr) {
        std::ignore = end();
    }
}

bool Frame::end() {
    commands_ = nullptr;
    device_.bindings().endFrame();
    return device_.rhi().endOffscreenFrame() == QRhi::FrameOpSuccess;
}

void Frame::upload(const Buffer& buffer, Upload filled) {
    const std::size_t bytes = filled.staging().bytes().size();
    // Metal writes into the live buffer, where an earlier dispatch of the frame would see the new data.
    if (used_.contains(&buffer) || filled.offset() + bytes > buffer.bytes()) {
        throw std::logic_error("an upload must fit its buffer, and come before the frame uses it");
    }
    if (bytes == 0) {
        return;
    }
    const Upload& sent = uploads_.emplace_back(std::move(filled));
    sent.staging().memory().send(*commands_, *buffer.handle(), sent.offset(), bytes);
    device_.usage().uploadedBytes += bytes;
    // Where Vulkan's staging memory runs out, QRhi only warns, and shaders read what was there before.
    confirm(buffer, sent);
}

void Frame::upload(const Buffer& buffer, std::span<const std::byte> bytes) {
    Upload filled(device_, bytes.size());
    filled.fill(bytes);
    upload(buffer, std::move(filled));
}

const Buffer& Frame::stage(std::span<const std::byte> bytes) {
    const Buffer& buffer = staged_.emplace_back(device_, bytes.size());
    upload(buffer, bytes);
    return buffer;
}

void Frame::confirm(const Buffer& buffer, const Upload& filled) {
    auto& confirmation = confirmations_.emplace_back(
        Confirmation{.checksum = Buffer(device_, wordBytes), .expected = filled.checksum()});
    clear(confirmation.checksum);
    const std::size_t end = filled.offset() + filled.staging().bytes().size();
    run(shaders::checksum,
        Items{.first = static_cast<std::uint32_t>(filled.offset() / wordBytes),
              .end = static_cast<std::uint32_t>(end / wordBytes)},
        {&buffer, &confirmation.checksum});
    read(confirmation.checksum, std::as_writable_bytes(std::span(&confirmation.found, 1)));
}

void Frame::clear(const Buffer& buffer) {
    run(shaders::clear, buffer.bytes() / wordBytes, {&buffer});
}

void Frame::dispatch(Shader shader, std::array<std::uint32_t, 3> groups,
                     std::span<const Buffer* const> buffers, std::span<const std::byte> span,
                     std::span<const std::byte> parameters) {
    used_.insert(buffers.begin(), buffers.end());
    const Bindings::Bound bound =
        device_.bindings().bind(buffers, {{.binding = spanBinding, .bytes = span},
                                          {.binding = parametersBinding, .bytes = parameters}});
    QRhiComputePipeline& pipeline = device_.pipeline(shader, bound.resources);

    device_.driver().barrier(*commands_);
    // A pass and a binding for each dispatch, because Direct3D 12 places its barriers only there.
    commands_->beginComputePass();
    commands_->setComputePipeline(&pipeline);
    commands_->setShaderResources(&bound.resources, static_cast<int>(bound.offsets.size()),
                                  bound.offsets.data());
    commands_->dispatch(static_cast<int>(groups[0]), static_cast<int>(groups[1]),
                        static_cast<int>(groups[2]));
    commands_->endComputePass();
}

void Frame::run(Shader shader, Items items, std::initializer_list<const Buffer*> buffers,
                std::span<const std::byte> parameters) {
    for (const Dispatch& part :
         planDispatches(items.end - items.first, groupSize * shader.turns, maxGroups_)) {
        const Items span{.first = items.first + part.first, .end = items.first + part.end};
        dispatch(shader, {part.groups, 1, 1}, buffers, bytesOf(span), parameters);
    }
}

std::span<const std::byte> Frame::fetch(const Buffer& buffer, std::size_t bytes) {
    if (bytes > buffer.bytes()) {
        throw std::logic_error("a readback must fit its buffer");
    }
    const Staging& staging =
        readbacks_.emplace_back(Readback{.staging = Staging(device_, bytes, Direction::FromDevice)}).staging;
    if (bytes != 0) {
        const std::span tail = tailOf(staging.bytes());
        std::ranges::copy(bytesOf(~mark_).first(tail.size()), tail.begin());
        device_.driver().barrier(*commands_);
        staging.memory().fetch(*commands_, *buffer.handle(), bytes);
        device_.usage().fetchedBytes += bytes;
    }
    return staging.bytes();
}

void Frame::read(const Buffer& buffer, std::span<std::byte> out) {
    std::ignore = fetch(buffer, out.size());
    readbacks_.back().copy = out;
}

double Frame::submit() {
    // A driver may report success for work that it never finished, and the readbacks are then garbage, or an
    // earlier frame's. So the last step writes and reads back a marker value that no memory held before.
    std::uint64_t markFound = 0;
    dispatch(shaders::mark, {1, 1, 1}, std::array{&device_.endMark()}, bytesOf(mark_), {});
    read(device_.endMark(), std::as_writable_bytes(std::span(&markFound, 1)));
    device_.driver().barrier(*commands_);

    QRhiCommandBuffer& commands = *commands_;
    const Stopwatch wait;
    const bool ended = end();
    device_.driver().awaitIdle();
    device_.check(ended, "finish a frame");
    const double stamped = commands.lastCompletedGpuTime(); // 0 on a device that has no timestamps
    const double seconds = stamped > 0 ? stamped : wait.seconds();
    device_.usage().busySeconds += seconds;

    for (const Readback& readback : readbacks_) {
        const std::span<std::byte> bytes = readback.staging.bytes();
        const std::span tail = tailOf(bytes);
        device_.check(bytes.empty() || (readback.staging.memory().receive(bytes.size()) &&
                                        !std::ranges::equal(tail, bytesOf(~mark_).first(tail.size()))),
                      "read a result back", Device::Step::TakesMemory);
        std::ranges::copy(bytes.first(readback.copy.size()), readback.copy.begin());
    }
    device_.readbacks().clear();
    // Running out of memory may also lose the marker, so retry smaller before the run fails.
    device_.check(markFound == mark_, "finish a frame: its last step did not run", Device::Step::TakesMemory);
    for (const Confirmation& confirmation : confirmations_) {
        device_.check(confirmation.found == confirmation.expected,
                      "upload its input: the device's checksum differs", Device::Step::TakesMemory);
    }
    return seconds;
}

} // namespace segscope::gpu
