#pragma once

#include "gpu/device/discovery.h"
#include "tests/support/drivers.h"

#include <QTest>

namespace segscope::test {

/// For `initTestCase_data`: every test then runs on each backend.
inline void addBackendRows() {
    useValidatedDrivers();
    QTest::addColumn<QString>("backend");
    QTest::newRow("vulkan") << QStringLiteral("vulkan");
    QTest::newRow("opengl") << QStringLiteral("opengl");
}

[[nodiscard]] inline gpu::DeviceChoice rowChoice() {
    QFETCH_GLOBAL(const QString, backend);
    return {.backend = gpu::findBackend(backend.toStdString()), .index = std::nullopt};
}

/// Where there is none it throws, and the test fails.
[[nodiscard]] inline std::unique_ptr<gpu::Device> openRowDevice() {
    return gpu::openDevice(rowChoice());
}

} // namespace segscope::test
