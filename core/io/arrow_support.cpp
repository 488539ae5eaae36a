#include "core/io/arrow_support.h"

#include "core/io/time.h"

#include <arrow/compute/initialize.h>

#include <cmath>

namespace segscope::io {

std::shared_ptr<arrow::Array> timeCells(std::span<const double> seconds) {
    arrow::TimestampBuilder times(arrow::timestamp(arrow::TimeUnit::MICRO), arrow::default_memory_pool());
    for (const double time : seconds) {
        const double whole = std::floor(time);
        orRefuse(isCalendarTime(time)
                     ? times.Append(std::llround(whole) * 1'000'000 + std::llround((time - whole) * 1e6))
                     : times.AppendNull());
    }
    return orRefuse(times.Finish());
}

void useArrowCompute() {
    orRefuse(arrow::compute::Initialize());
}

} // namespace segscope::io
