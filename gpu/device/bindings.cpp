#include "gpu/device/bindings.h"

#include <cstring>

namespace segscope::gpu {
namespace {

constexpr quint32 uniformPageBytes = 65'536;
constexpr std::size_t mostKnownBindings = 512;

quint32 std140Size(const Bindings::Uniform& uniform) {
    return static_cast<quint32>((uniform.bytes.size() + 15) / 16 * 16);
}

} // namespace

void Bindings::beginFrame() {
    pagesUsed_ = 0;
    if (known_.size() > mostKnownBindings) {
        known_.clear();
    }
}

void Bindings::endFrame() {
    if (!std::exchange(page_, {}).empty()) {
        pages_[pagesUsed_ - 1]->endFullDynamicBufferUpdateForCurrentFrame();
    }
}

void Bindings::turnPage() {
    constexpr std::string_view what = "allocate a shader's parameters";
    endFrame();
    if (pagesUsed_ == pages_.size()) {
        std::unique_ptr<QRhiBuffer> page(
            device_.rhi().newBuffer(QRhiBuffer::Dynamic, QRhiBuffer::UniformBuffer, uniformPageBytes));
        device_.check(page->create(), what, Device::Step::TakesMemory);
        pages_.push_back(std::move(page));
        ++device_.usage().allocations;
    }
    // Mapped directly, since an update batch only warns if the memory cannot be mapped.
    char* mapped = pages_[pagesUsed_++]->beginFullDynamicBufferUpdateForCurrentFrame();
    page_ = std::span(mapped, mapped != nullptr ? uniformPageBytes : 0);
    bytesUsed_ = 0;
    device_.check(mapped != nullptr, what, Device::Step::TakesMemory);
}

Bindings::Bound Bindings::bind(std::span<const Buffer* const> buffers,
                               std::initializer_list<Uniform> uniforms) {
    const auto roomFor = [&](const Uniform& uniform) {
        return static_cast<std::size_t>(device_.rhi().ubufAligned(static_cast<int>(std140Size(uniform))));
    };
    std::size_t room = 0;
    for (const Uniform& uniform : uniforms) {
        room += roomFor(uniform);
    }
    if (room != 0 && bytesUsed_ + room > page_.size()) {
        turnPage();
    }

    using Binding = QRhiShaderResourceBinding;
    std::vector<Binding> bindings;
    std::vector<quint64> key{buffers.size()};
    for (const Buffer* buffer : buffers) {
        bindings.push_back(Binding::bufferLoadStore(static_cast<int>(bindings.size()), Binding::ComputeStage,
                                                    buffer->handle()));
        key.push_back(buffer->handle()->globalResourceId());
    }
    std::vector<QRhiCommandBuffer::DynamicOffset> offsets;
    for (const Uniform& uniform : uniforms) {
        if (uniform.bytes.empty()) {
            continue;
        }
        QRhiBuffer* page = pages_[pagesUsed_ - 1].get();
        bindings.push_back(Binding::uniformBufferWithDynamicOffset(uniform.binding, Binding::ComputeStage,
                                                                   page, std140Size(uniform)));
        key.insert(key.end(), {page->globalResourceId(), std140Size(uniform)});
        offsets.emplace_back(uniform.binding, static_cast<quint32>(bytesUsed_));
        std::memset(&page_[bytesUsed_], 0, std140Size(uniform));
        std::memcpy(&page_[bytesUsed_], uniform.bytes.data(), uniform.bytes.size());
        bytesUsed_ += roomFor(uniform);
    }

    std::unique_ptr<QRhiShaderResourceBindings>& known = known_[key];
    if (!known) {
        std::unique_ptr<QRhiShaderResourceBindings> made(device_.rhi().newShaderResourceBindings());
        made->setBindings(bindings.begin(), bindings.end());
        device_.check(made->create(), "bind a shader's buffers", Device::Step::TakesMemory);
        known = std::move(made);
        ++device_.usage().allocations;
    }
    return {.resources = *known, .offsets = std::move(offsets)};
}

} // namespace segscope::gpu
