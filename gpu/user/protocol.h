#pragma once

#include <QCborMap>
#include <QCborValue>

#include <cstdint>

/// segscope and segscope-shader-host talk over a pair of pipes. Each request gets one reply.
namespace segscope::gpu::protocol {

/// The members of a message, which is a CBOR map after its length as a uint32.
enum Key : std::uint8_t {
    // The first request opens a device and compiles a shader.
    Path,
    Backend,
    Index,
    // Its reply adds these.
    DeviceName,
    Kind,
    PassedOver,
    Unfit,
    GroupSize,
    ValueType,
    BinType,
    MaxRows,
    MaxBins,
    // Any later request may start new bins, add a batch to them, and read them, in that order.
    Segments,
    SpareBins,
    Ids,
    Values,
    Bins,
    // A reply has one of these where the request failed.
    BadInput,
    Unsupported,
    GpuFailure,
};

[[nodiscard]] inline QByteArray packed(const QCborMap& message) {
    const QByteArray body = message.toCborValue().toCbor();
    const auto length = static_cast<std::uint32_t>(body.size());
    return QByteArray(reinterpret_cast<const char*>(&length), sizeof length) + body;
}

} // namespace segscope::gpu::protocol
