#pragma once

#include "gpu/user/interface.h"

#include <QCborMap>
#include <QCborValue>

/// segscope and segscope-shader-host talk over a pair of pipes. Each request gets one reply.
namespace segscope::gpu::protocol {

/// The members of a message, which is a CBOR map after its length as a uint32.
enum Key : std::uint8_t {
    // The first request opens a device and compiles a shader.
    Path,
    Bindings,
    Defines,
    HasGroups,
    HasFeatures,
    ValueType,
    IdType,
    Guard,
    Backend,
    Index,
    // Its reply adds these.
    DeviceName,
    Kind,
    PassedOver,
    Unfit,
    Declared,
    MaxGroups,
    MaxRows,
    MaxBytes,
    // Each later request starts new bins, adds a batch to them, or reads them.
    Start, ///< their bytes, or how many zero bytes
    Ids,
    Values,
    SizesOfBatch,
    Groups,
    Bins,
    // A reply has one of these where the request failed.
    BadInput,
    Unsupported,
    GpuFailure,
};

/// Both programs come from one build, so a plain structure travels as its bytes.
template <class T>
    requires std::is_trivially_copyable_v<T>
[[nodiscard]] QByteArray plain(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class T>
    requires std::is_trivially_copyable_v<T>
[[nodiscard]] T fromPlain(const QCborValue& bytes) {
    std::array<char, sizeof(T)> copy{};
    std::ranges::copy(bytes.toByteArray().left(sizeof(T)), copy.begin());
    return std::bit_cast<T>(copy);
}

[[nodiscard]] inline QCborMap mapOf(const Assignments& assignments) {
    QCborMap map;
    for (const auto& [name, value] : assignments) {
        map[QString::fromStdString(name)] = QString::fromStdString(value);
    }
    return map;
}

[[nodiscard]] inline Assignments assignmentsIn(const QCborValue& map) {
    Assignments assignments;
    for (const auto& [name, value] : map.toMap()) {
        assignments.emplace(name.toString().toStdString(), value.toString().toStdString());
    }
    return assignments;
}

[[nodiscard]] inline QByteArray packed(const QCborMap& message) {
    const QByteArray body = message.toCborValue().toCbor();
    const auto length = static_cast<std::uint32_t>(body.size());
    return QByteArray(reinterpret_cast<const char*>(&length), sizeof length) + body;
}

} // namespace segscope::gpu::protocol
