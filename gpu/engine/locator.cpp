#include "gpu/engine/locator.h"

#include <algorithm>
#include <limits>

namespace segscope::gpu {
namespace {

template <class T>
constexpr Shader shaderFor() {
    if constexpr (std::is_integral_v<T>) {
        return shaders::locateLattice;
    } else {
        return sizeof(T) == sizeof(float) ? shaders::locateFloat32 : shaders::locateFloat64;
    }
}

float narrowed(double value) {
    constexpr double largest = std::numeric_limits<float>::max();
    return static_cast<float>(std::clamp(value, -largest, largest));
}

/// Windows of at most `most` thresholds, each starting at the last threshold of the one before.
template <class T>
std::vector<Window> windowsOf(const Thresholds<T>& thresholds, std::uint32_t most) {
    const auto total = static_cast<std::uint32_t>(thresholds.values.size());
    std::vector<Window> windows;
    for (std::uint32_t first = 0; first == 0 || first + 1 < total; first += most - 1) {
        windows.push_back({.origin = narrowed(thresholds.origin),
                           .scale = narrowed(thresholds.scale),
                           .offset = narrowed(static_cast<double>(thresholds.offset) - first),
                           .first = first,
                           .count = std::min(most, total - first),
                           .total = total,
                           .equalBins = thresholds.uniform ? 1U : 0U});
    }
    return windows;
}

} // namespace

template <class T>
Locator::Locator(Device& device, const Limits& limits, const GridThresholds<T>& thresholds,
                 std::string_view shader)
    : shader_(shaderFor<T>()) {
    shader_.name = shader;
    const auto most = static_cast<std::uint32_t>(limits.bufferBytes / sizeof(T) / 2);
    const std::vector<Window> windowsY =
        thresholds.size() > 1 ? windowsOf(thresholds[1], most) : std::vector<Window>(1);
    for (const Window& x : windowsOf(thresholds[0], most)) {
        for (Window y : windowsY) {
            std::vector<T> values;
            const auto append = [&](const Thresholds<T>& axis, const Window& window) {
                const auto part = std::span(axis.values).subspan(window.first, window.count);
                values.insert(values.end(), part.begin(), part.end());
            };
            append(thresholds[0], x);
            if (thresholds.size() > 1) {
                y.base = x.count;
                append(thresholds[1], y);
            }
            const auto bytes = std::as_bytes(std::span(values));
            windowPairs_.push_back(
                {.thresholds = Buffer(device, bytes.size()), .parameters = {.x = x, .y = y, .weights = {}}});
            Frame frame(device, limits);
            frame.upload(windowPairs_.back().thresholds, bytes);
            frame.submit();
        }
    }
}

template Locator::Locator(Device&, const Limits&, const GridThresholds<std::int32_t>&, std::string_view);
template Locator::Locator(Device&, const Limits&, const GridThresholds<float>&, std::string_view);
template Locator::Locator(Device&, const Limits&, const GridThresholds<double>&, std::string_view);

void Locator::locate(Frame& frame, const PointBuffers& points, std::size_t rows, Format weights,
                     const Buffer& ids, Tally& tally) const {
    const Buffer& counts = tally.begin(frame);
    for (const WindowPair& pair : windowPairs_) {
        LocateParameters parameters = pair.parameters;
        parameters.weights = weights;
        frame.run(shader_, rows,
                  {&counts, &points.x(), parameters.y.total != 0 ? &points.y() : &points.x(),
                   &points.weights(), &pair.thresholds, &ids},
                  bytesOf(parameters));
    }
    tally.end(frame);
}

} // namespace segscope::gpu
