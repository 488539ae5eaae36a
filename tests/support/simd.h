#pragma once

#include <QTest>
#include <hwy/targets.h>

namespace segscope::test {

/// For a `_data` function: the test then runs for each instruction set that this CPU has.
inline void addSimdRows() {
    QTest::addColumn<qint64>("target");
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        QTest::newRow(hwy::TargetName(target)) << qint64{target};
    }
}

/// `hwy::SetSupportedTargetsForTest(0)` undoes it.
inline void useRowTarget() {
    QFETCH(const qint64, target);
    hwy::SetSupportedTargetsForTest(target);
}

} // namespace segscope::test
