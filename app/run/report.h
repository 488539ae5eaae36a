#pragma once

#include "app/run/result.h"
#include "core/analysis/report.h"

namespace segscope {

/// Core's report, with the source, the subject's name and the device.
[[nodiscard]] Json reportOf(const RunResult& result);

/// The members that name a device, wherever one is named.
[[nodiscard]] Json::Object reportOf(const gpu::DeviceInfo& device);

} // namespace segscope
