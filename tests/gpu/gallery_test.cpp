#include "core/oracle.h"
#include "gpu/engine.h"
#include "tests/support/checks.h"
#include "tests/support/gpu.h"

using namespace segscope;
using test::countsOf;

namespace {

using Counts = std::vector<std::int64_t>;

} // namespace

/// The faulty kernels, against answers worked out by hand, and so apart from the diagnosis.
class GalleryTest : public QObject {
    Q_OBJECT

    /// On 2 × 3 bins of side 1.
    template <class T>
    Counts binned(std::string_view kernel, const std::vector<T>& x, const std::vector<T>& y) {
        const PlaneBinning binning({.x = {.lo = 0, .hi = 2}, .y = {.lo = 0, .hi = 3}}, Shape(2, 3));
        return countsOf(gpu::bin(*device_, Source(x, y), binning, gpu::findKernel(kernel), ignoreProgress,
                                 {.batchRows = 1024}));
    }

    template <class T>
    void locatesWrongly() {
        const std::vector<T> x{0.5, 2, -4, 7, std::numeric_limits<T>::quiet_NaN()};
        const std::vector<T> y{1.5, 0.5, 2.5, 0.5, 2.5};
        QCOMPARE(binned("exact", x, y), (Counts{0, 1, 0, 1, 0, 0}));
        QCOMPARE(binned("id-modulo", x, y), (Counts{1, 1, 0, 1, 0, 0}));
        QCOMPARE(binned("id-clamp", x, y), (Counts{0, 1, 1, 2, 0, 0}));
        QCOMPARE(binned("open-upper-edge", x, y), (Counts{0, 1, 0, 0, 0, 0}));
        QCOMPARE(binned("nan-binned", x, y), (Counts{0, 1, 1, 1, 0, 0}));
        QCOMPARE(binned("transposed", x, y), (Counts{0, 1, 1, 0, 0, 0}));
    }

    std::unique_ptr<gpu::Device> device_;

private Q_SLOTS:
    void initTestCase_data() { test::addBackendRows(); }
    void init() { device_ = test::openRowDevice(); }
    void cleanup() { device_.reset(); }

    void faultsInLocating() {
        locatesWrongly<float>();
        locatesWrongly<double>();
        QCOMPARE(binned<double>("edge-rounding", {1 - 0x1p-20, 0.5}, {0.5, 3}), (Counts{1, 0, 1, 0, 0, 0}));
    }

    void faultsInAdding() {
        const std::vector ones(3000, 1.5F);
        const auto hot = [](std::int64_t count, std::int64_t first = 0) {
            return Counts{first, 0, 0, 0, count, 0};
        };
        QCOMPARE(binned("dropped-tail", ones, ones), hot(2816));
        QCOMPARE(binned("padded-tail", ones, ones), hot(3000, 72));
        QCOMPARE(binned("overwrite", ones, ones), hot(1));
        QCOMPARE(binned("saturation", ones, ones), hot(2048));
        QCOMPARE(binned("integer-wrap", ones, ones), hot(184));
        QCOMPARE(binned("not-cleared", ones, ones), hot(6000));
        QCOMPARE(binned("dispatch-limit", ones, ones), hot(3000));
    }

    /// No fault may reach outside a buffer, however the work is split, and the device must be sound
    /// afterwards.
    void everyFaultRunsInTilesWithWeights() {
        std::vector<double> x;
        x.reserve(700);
        for (int row = 0; row < 700; ++row) {
            x.push_back(row % 50 == 0 ? qQNaN() : row * 0.003 - 0.5);
        }
        const Source source(x, x, x);
        const PlaneBinning binning({}, Shape(700, 3));
        for (const gpu::Kernel& kernel : gpu::kernels()) {
            const Histogram whole = gpu::bin(*device_, source, binning, kernel);
            const Histogram split =
                gpu::bin(*device_, source, binning, kernel, ignoreProgress, {.bufferBytes = 4096});
            QVERIFY2(kernel.name == "race" || kernel.name == "edge-rounding" || whole.grid == split.grid,
                     std::string(kernel.name).c_str());
        }
        QVERIFY(gpu::bin(*device_, source, binning) == binByOracle(source, binning));
    }
};

QTEST_MAIN(GalleryTest)
#include "gallery_test.moc"
