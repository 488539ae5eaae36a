#include "gpu/drivers/validation.h"

#include <QByteArray>
#include <QtEnvironmentVariables>

namespace segscope::gpu {
namespace {

constexpr auto validationVariable = "SEGSCOPE_VALIDATE";

} // namespace

void turnOnValidation() {
    qputenv(validationVariable, "1");
    qputenv("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true");
    // Without this, the layer does not look at what a dispatch reads and writes.
    qputenv("VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "true");
}

bool validationIsWanted() {
    return qEnvironmentVariableIntValue(validationVariable) != 0;
}

} // namespace segscope::gpu
