#include "core/oracle.h"
#include "gpu/engine.h"
#include "gpu/error.h"
#include "tests/support/checks.h"
#include "tests/support/gpu.h"

#include <rhi/qrhi.h>

using namespace segscope;

namespace {

/// A real driver that complains at some of its checks.
class FailingDriver final : public gpu::Driver {
public:
    struct Plan {
        int checks = 0;
        int first = 0;
        int count = 0;
        std::string complaint{};
    };

    FailingDriver(std::unique_ptr<gpu::Driver> real, Plan& plan) : real_(std::move(real)), plan_(plan) {}

    [[nodiscard]] std::vector<gpu::DeviceKind> devices() const override { return real_->devices(); }
    [[nodiscard]] std::unique_ptr<QRhi> open(std::size_t device) override { return real_->open(device); }
    [[nodiscard]] std::uint64_t maxStorageBytes() const override { return real_->maxStorageBytes(); }
    void prepareReadback(QRhiCommandBuffer& commands) override { real_->prepareReadback(commands); }

    [[nodiscard]] std::string takeComplaint() override {
        const int since = plan_.checks++ - plan_.first;
        return since >= 0 && since < plan_.count ? plan_.complaint : real_->takeComplaint();
    }

private:
    std::unique_ptr<gpu::Driver> real_;
    Plan& plan_;
};

} // namespace

/// Fails a run at each of its steps in turn.
class FailureTest : public QObject {
    Q_OBJECT

    [[nodiscard]] Histogram bin(gpu::Variant variant) const {
        return gpu::bin(*device_, source_, binning_, gpu::exactKernel(), ignoreProgress,
                        {.batchRows = 2000, .keptBytes = 30'000, .variant = variant});
    }

    /// How many steps a run has.
    int steps(gpu::Variant variant) {
        plan_ = {};
        device_->forgetPoints();
        std::ignore = bin(variant);
        return plan_.checks;
    }

    void failAt(int step, int count, const char* complaint) {
        device_->forgetPoints();
        plan_ = {.first = step, .count = count, .complaint = complaint};
    }

    static std::vector<float> wave(float pace) {
        std::vector<float> values(3000);
        std::ranges::generate(values, [pace, at = 0.0F]() mutable { return std::sin(at += pace); });
        return values;
    }

    FailingDriver::Plan plan_;
    std::unique_ptr<gpu::Device> device_;
    Source source_{wave(1), wave(0.3F), wave(7)};
    PlaneBinning binning_{{}, Shape(5, 3)};

private Q_SLOTS:
    void initTestCase_data() { test::addBackendRows(); }
    void init() {
        plan_ = {};
        const gpu::DeviceInfo real = test::openRowDevice()->info();
        device_ = std::make_unique<gpu::Device>(
            *real.backend, std::make_unique<FailingDriver>(real.backend->load(gpu::Validation::On), plan_),
            real.index);
    }
    void cleanup() { device_.reset(); }

    void aShortageOfMemoryIsRetried() {
        const Histogram expected = binByOracle(source_, binning_);
        for (const gpu::Variant variant : {gpu::Variant::Staged, gpu::Variant::Shared}) {
            std::ignore = steps(variant); // the first run also builds shaders
            for (int step = steps(variant); step-- > 0;) {
                failAt(step, 1, "out of memory");
                QVERIFY2(bin(variant) == expected, qPrintable(QString::number(step)));
                QCOMPARE_GT(plan_.checks, step);
            }
        }
    }

    void aLastingShortageIsAnError() {
        failAt(9, std::numeric_limits<int>::max(), "out of memory");
        VERIFY_CONTAINS(test::refusalOf<gpu::GpuError>([&] { return bin(gpu::Variant::Direct); }),
                        "out of memory");
    }

    void aLostDeviceGivesNoResult() {
        std::ignore = steps(gpu::Variant::Direct);
        for (int step = steps(gpu::Variant::Direct); step-- > 0;) {
            failAt(step, std::numeric_limits<int>::max(), "the device was lost");
            VERIFY_CONTAINS(test::refusalOf<gpu::GpuError>([&] { return bin(gpu::Variant::Direct); }),
                            "the device was lost");
        }
    }
};

QTEST_MAIN(FailureTest)
#include "failure_test.moc"
