#include "gpu/engine/elements.h"

namespace segscope::gpu {

Format shaderFormat(ElementType type) {
    const ElementFormat& format = formatOf(type);
    return {.bits = format.bits,
            .exponentBits = format.isFloat() ? format.bits - 1 - format.fractionBits : 0};
}

void uploadValues(Frame& frame, const Buffer& buffer, const Values& values) {
    if (values.stride == 1 && formatOf(values.type).bytes() == deviceBytes(values.type)) {
        frame.upload(buffer, {values.data, values.count * deviceBytes(values.type)});
        return;
    }
    withElementType(values.type, [&]<ElementType Type> {
        using Word = std::conditional_t<deviceBytes(Type) == 8, std::uint64_t, std::uint32_t>;
        std::vector<Word> packed(values.count);
        for (std::size_t i = 0; i < values.count; ++i) {
            packed[i] = static_cast<Word>(values.at<Type>(i));
        }
        frame.upload(buffer, std::as_bytes(std::span(packed)));
    });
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
