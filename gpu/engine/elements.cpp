#include "gpu/engine/elements.h"

namespace segscope::gpu {

Format shaderFormat(ElementType type) {
    const ElementFormat& format = formatOf(type);
    return {.bits = format.bits,
            .exponentBits = format.isFloat() ? format.bits - 1 - format.fractionBits : 0};
}

void fillWithValues(Upload& upload, const Values& values, ElementType type) {
    const std::size_t size = deviceBytes(type);
    upload.fill([&](std::size_t offset, std::span<std::byte> scratch) -> const std::byte* {
        const Values part = values.slice(offset / size, scratch.size() / size);
        if (part.stride == 1 && part.type == type && formatOf(type).bytes() == size) {
            return part.data;
        }
        withElementType(part.type, [part, type, out = scratch.data()]<ElementType Type> {
            using Word = std::conditional_t<deviceBytes(Type) == 8, std::uint64_t, std::uint32_t>;
            const auto pack = [&](const auto& elementAt) {
                for (std::size_t i = 0; i < part.count; ++i) {
                    const auto element = elementAt(i);
                    std::memcpy(out + i * sizeof element, &element, sizeof element);
                }
            };
            if (type == Type) {
                pack([&](std::size_t i) { return static_cast<Word>(part.at<Type>(i)); });
            } else if (type == ElementType::Float32) {
                pack([&](std::size_t i) { return part.numberAt<Type, float>(i); });
            } else {
                pack([&](std::size_t i) { return part.numberAt<Type, double>(i); });
            }
        });
        return scratch.data();
    });
}

void uploadValues(Frame& frame, const Buffer& buffer, const Values& values, std::optional<ElementType> type) {
    Upload upload(frame.device(), values.count * deviceBytes(type.value_or(values.type)));
    fillWithValues(upload, values, type.value_or(values.type));
    frame.upload(buffer, std::move(upload));
}

std::vector<TableTile> uploadTable(Device& device, const Limits& limits, const Values& values) {
    std::vector<TableTile> tiles;
    const std::size_t most = limits.bufferBytes / deviceBytes(values.type);
    for (std::size_t first = 0; first < values.count; first += most) {
        const std::size_t count = std::min(most, values.count - first);
        tiles.push_back({.elements = Buffer(device, count * deviceBytes(values.type)),
                         .first = static_cast<std::uint32_t>(first),
                         .count = static_cast<std::uint32_t>(count)});
        Frame frame(device, limits);
        uploadValues(frame, tiles.back().elements, values.slice(first, count));
        frame.submit();
    }
    return tiles;
}

} // namespace segscope::gpu
