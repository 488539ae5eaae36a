#include "gpu/device/dispatch_plan.h"

#include <QTest>

using namespace segscope::gpu;

class DispatchPlanTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void splitsPastTheGroupLimit() {
        constexpr std::uint32_t most = 65'535 * 256;
        QVERIFY(planDispatches(0, 256, 65'535).empty());
        QVERIFY((planDispatches(most, 256, 65'535) == DispatchPlan{{0, most, 65'535}}));
        QVERIFY(
            (planDispatches(most + 1, 256, 65'535) == DispatchPlan{{0, most, 65'535}, {most, most + 1, 1}}));
    }

    void roundsTheLastGroupUp() {
        QVERIFY((planDispatches(25, 4, 3) == DispatchPlan{{0, 12, 3}, {12, 24, 3}, {24, 25, 1}}));
    }

    void largeLimitsDoNotOverflow() {
        QVERIFY((planDispatches(~0U, 8192, ~0U) == DispatchPlan{{0, ~0U, 524'288}}));
    }
};

QTEST_APPLESS_MAIN(DispatchPlanTest)
#include "dispatch_plan_test.moc"
