#pragma once

#include "gpu/discovery.h"
#include "gpu/drivers/search_paths.h"

#include <QTest>

namespace segscope::test {

/// For `initTestCase_data`: every test then runs on each backend.
inline void addBackendRows() {
    gpu::addSoftwareDrivers();
    QTest::addColumn<QString>("backend");
    QTest::newRow("vulkan") << QStringLiteral("vulkan");
    QTest::newRow("opengl") << QStringLiteral("opengl");
}

/// This row's device, with validation on. Where there is none it throws, and the test fails.
[[nodiscard]] inline std::unique_ptr<gpu::Device> openRowDevice() {
    QFETCH_GLOBAL(const QString, backend);
    return gpu::openDevice({.backend = gpu::findBackend(backend.toStdString()), .index = std::nullopt},
                           gpu::Validation::On);
}

} // namespace segscope::test
