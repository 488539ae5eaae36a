#include "core/histogram/oracle.h"
#include "gpu/engine/engine.h"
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
        const Binning binning({.x = {.lo = 0, .hi = 2}, .y = {.lo = 0, .hi = 3}}, Shape(2, 3));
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
    }

    void theDispatchLimitDropsWhatLiesPastIt() {
        constexpr std::int64_t limit = std::int64_t{65'535} * 256;
        const std::vector halves(limit + 300, 0.5F);
        const Answer answer = gpu::bin(*device_, Source(halves, halves), Binning({}, Shape(1, 1)),
                                       gpu::findKernel("dispatch-limit"));
        QCOMPARE(countsOf(answer), Counts{limit});
    }

    /// With buffers so small that the grid and its edges come in tiles, on 700 × 3 bins of side 1.
    void everyFaultIsItselfInTilesWithWeights() {
        // 299 rows in the last tile's last bin, and one each outside, on the upper edge, and not finite.
        std::vector<double> x{703.5, 700, qQNaN()};
        x.resize(302, 699.5);
        const Source source(x, std::vector(x.size(), 2.5), std::vector(x.size(), 0.25));
        const Binning binning({.x = {.lo = 0, .hi = 700}, .y = {.lo = 0, .hi = 3}}, Shape(700, 3));
        constexpr std::size_t last = 2099;
        using Bins = std::map<std::size_t, std::int64_t>;
        const std::map<std::string_view, Bins> expected{
            {"exact", {{last, 300}}},
            {"short-data", {{last, 300}}}, // the grid is longer than the input
            {"dispatch-limit", {{last, 300}}},
            {"dropped-tail", {{last, 254}}},
            {"padded-tail", {{0, 210}, {last, 300}}},
            {"overwrite", {{last, 1}}},
            {"saturation", {{last, 300}}},
            {"integer-wrap", {{last, 44}}},
            {"id-modulo", {{2, 1}, {last, 300}}},
            {"id-clamp", {{last, 301}}},
            {"open-upper-edge", {{last, 299}}},
            {"edge-rounding", {{last, 300}}},
            {"nan-binned", {{2, 1}, {last, 300}}},
            {"not-cleared", {{last, 600}}},
            {"transposed", {{last, 300}}}};
        for (const gpu::Kernel& kernel : gpu::kernels()) {
            const Counts counts =
                countsOf(gpu::bin(*device_, source, binning, kernel, ignoreProgress, {.bufferBytes = 4096}));
            Bins found;
            for (std::size_t bin = 0; bin < counts.size(); ++bin) {
                if (counts[bin] != 0) {
                    found[bin] = counts[bin];
                }
            }
            const bool right = kernel.name == "race"
                                   ? found.size() == 1 && found[last] > 0 && found[last] <= 300
                                   : found == expected.at(kernel.name);
            QVERIFY2(right, std::string(kernel.name).c_str());
        }
        QVERIFY(gpu::bin(*device_, source, binning) == binByOracle(source, binning));
    }
};

QTEST_MAIN(GalleryTest)
#include "gallery_test.moc"
