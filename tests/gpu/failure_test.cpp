#include "core/histogram/oracle.h"
#include "core/scatter/operators.h"
#include "core/scatter/segment_sum.h"
#include "gpu/device/error.h"
#include "gpu/engine/engine.h"
#include "gpu/user/shader_run.h"
#include "tests/failing_driver/plan.h"
#include "tests/support/checks.h"
#include "tests/support/gpu.h"
#include "tests/support/scratch.h"

using namespace segscope;
namespace failing = test::failing;

/// A driver fails each of a run's calls in turn. The run must give the right answer or an error, and never a
/// wrong answer or a crash.
class FailureTest : public QObject {
    Q_OBJECT

    /// Each kind of work tells whether its answer was right.
    bool bin(gpu::Variant variant) {
        const Source source(std::vector{0.5F, -0.5F, 0.7F}, std::vector{0.1F, 9.0F, 0.2F},
                            std::vector{1.0F, 2.0F, 0.25F});
        const Binning binning({}, Shape(5, 3));
        device_->releaseMemory(); // so that its allocations are among the steps
        return gpu::bin(*device_, source, binning, gpu::exactKernel(), ignoreProgress,
                        {.variant = variant}) == binByOracle(source, binning);
    }

    bool runOperator(std::string_view name, const std::vector<std::int32_t>& expected) {
        ops::Arguments arguments{.data = arrayOf(values_), .ids = arrayOf(ids_)};
        arguments.segments = name.ends_with("grad") ? std::nullopt : std::optional(3U);
        device_->releaseMemory();
        return gpu::run(*device_, ops::findOperator(name).plan(arguments)).shown() == arrayOf(expected);
    }

    /// In a process of its own, so its steps include those of opening the device.
    bool runShader() {
        gpu::ShaderProcess process({.path = scratch_.write("my.comp", gpu::kernelTemplate())},
                                   test::rowChoice());
        return runOnRows(process, diagnosis::segmentRows(ops::pairArrays(arrayOf(ids_), arrayOf(values_)), 3))
                   .array == arrayOf<std::int32_t>({7, 0, 16});
    }

    bool run(const QString& work) {
        if (work == u"operator") {
            return runOperator("unsorted-segment-sum", {7, 0, 16});
        }
        if (work == u"gather") {
            return runOperator("unsorted-segment-sum-grad", {11, 5, 11});
        }
        return work == u"shader" ? runShader()
                                 : bin(work == u"staged" ? gpu::Variant::Staged : gpu::Variant::Shared);
    }

    const std::vector<std::int32_t> ids_{2, 0, 2};
    const std::vector<std::int32_t> values_{5, 7, 11};
    test::Scratch scratch_;
    std::unique_ptr<gpu::Device> device_;

private Q_SLOTS:
    void initTestCase_data() {
        test::addBackendRows();
        qputenv("VK_DRIVER_FILES", FAILING_DRIVER_MANIFEST);
        // The loader splits this at spaces, which the library's folder may have.
        qputenv("LD_PRELOAD", "libfailing_driver.so");
        qputenv("LD_LIBRARY_PATH", QFile::encodeName(QFileInfo(FAILING_DRIVER_MANIFEST).path()));
    }
    void cleanup() {
        qunsetenv(failing::planVariable);
        device_.reset();
    }

    void aDeviceThatCannotRunAShaderIsPassedOver() {
        QString source = QString::fromStdString(gpu::kernelTemplate());
        source.replace("void main() {", "shared int s[2];\nvoid main() {\natomicAdd(s[ids[0] & 1], 1);");
        qputenv(failing::planVariable,
                std::format("{} 0 {}", failing::cramped, scratch_.path("cramped").string()));
        const gpu::ShaderProcess process({.path = scratch_.write("my.comp", source.toStdString())}, {});
        QCOMPARE(process.device().backend->name, "opengl");
        VERIFY_CONTAINS(QString::fromStdString(process.device().unfit),
                        "has 4 bytes of shared memory, and the shader takes 8");
    }

    void givesNoWrongAnswer_data() {
        QTest::addColumn<QString>("work");
        QTest::addColumn<QString>("failure");
        for (const char* work : {"fused", "staged", "operator", "gather", "shader"}) {
            for (const std::string_view failure : {failing::lost, failing::dropped, failing::shortage}) {
                QTest::addRow("%s %s", work, std::string(failure).c_str())
                    << work << QString::fromUtf8(failure);
            }
        }
        QTest::newRow("fused exhausted") << "fused" << QString::fromUtf8(failing::exhausted);
    }

    void givesNoWrongAnswer() {
        QFETCH_GLOBAL(const QString, backend);
        QFETCH(const QString, work);
        QFETCH(const QString, failure);
        const std::filesystem::path struck = scratch_.path("struck");
        int step = 0;
        int retried = 0;
        for (;; ++step) {
            qunsetenv(failing::planVariable);
            if (!device_ && work != u"shader") {
                device_ = test::openRowDevice();
            }
            qputenv(failing::planVariable,
                    std::format("{} {} {}", failure.toStdString(), step, struck.string()));
            bool right = false;
            const QString error = test::refusalOf<gpu::GpuError>([&] { return right = run(work); });
            const QString outcome = QString("step %1: %2").arg(step).arg(error);
            if (!std::filesystem::remove(struck)) {
                QVERIFY2(right, qUtf8Printable(outcome));
                break;
            }
            QVERIFY2(right || !error.contains(u"nothing was thrown"), qUtf8Printable(outcome));
            if (failure == QString::fromUtf8(failing::lost)) {
                VERIFY_CONTAINS(outcome, "the device was lost");
            }
            retried += right ? 1 : 0;
            if (!right) {
                device_.reset();
            }
        }
        // OpenGL has no submissions to drop.
        QCOMPARE(step == 0, backend == u"opengl" && failure == QString::fromUtf8(failing::dropped));
        if (failure == QString::fromUtf8(failing::shortage) && work != u"shader") {
            QCOMPARE_GT(retried, step / 2);
        }
    }
};

QTEST_MAIN(FailureTest)
#include "failure_test.moc"
