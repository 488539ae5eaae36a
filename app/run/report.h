#pragma once

#include "app/run/op_result.h"
#include "app/run/result.h"

#include <QJsonArray>
#include <QJsonObject>

/// The JSON that programs read; docs/report.md describes it. Members may be added, and never renamed.
namespace segscope {

inline constexpr int reportSchema = 1;

[[nodiscard]] QJsonObject reportOf(const Result& result);
[[nodiscard]] QJsonObject reportOf(const OpResult& result);

[[nodiscard]] QJsonArray reportOf(std::span<const Finding> findings);

/// The members that name a device, wherever one is named.
[[nodiscard]] QJsonObject reportOf(const gpu::DeviceInfo& device);

} // namespace segscope
