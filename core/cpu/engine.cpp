#include "core/cpu/engine.h"

#include "core/cpu/accumulator.h"
#include "core/cpu/counter.h"
#include "core/cpu/gather.h"
#include "core/cpu/generate.h"
#include "core/cpu/locate.h"
#include "core/cpu/locator.h"
#include "core/histogram/histogram_builder.h"

#include <atomic>
#include <cmath>

namespace segscope::cpu {
namespace {

using Ids = Block<std::uint32_t>;

/// Finds the ids of the block that starts at a row.
using Locate = std::function<void(std::size_t first, Ids& ids)>;

Locate locatorFor(const GeneratedChunk& samples, const Binning& binning, bool /*weightsAreFinite*/) {
    return [samples, locator = Locator(thresholdsFor(samples, binning), shapeOf(binning))](std::size_t first,
                                                                                           Ids& ids) {
        Block<std::int32_t> x;
        Block<std::int32_t> y;
        generateBlock(samples.gaussian, samples.first + first, x, y);
        locator.locate(x.data(), y.data(), ids);
    };
}

template <class T>
Locate locatorFor(const StoredChunk<T>& points, const Binning& binning, bool weightsAreFinite) {
    const Shape shape = shapeOf(binning);
    return [points, weightsAreFinite, notFinite = skippedId(shape.bins(), Skip::NotFinite),
            locator = Locator(thresholdsFor(points, binning), shape)](std::size_t first, Ids& ids) {
        const StoredChunk<T> rest = points.slice(first, points.rows - first);
        Block<T> x;
        Block<T> y;
        locator.locate(wholeBlock(rest.x, rest.rows, x), wholeBlock(rest.y, rest.rows, y), ids);
        if (rest.weight && !weightsAreFinite) {
            const T* weights = wholeBlock(*rest.weight, rest.rows, x);
            std::transform(
                weights, weights + blockRows, ids.begin(), ids.begin(),
                [notFinite](T weight, std::uint32_t id) { return std::isfinite(weight) ? id : notFinite; });
        }
    };
}

/// Offers a copy of the work so far along with each report of progress.
Progress peeking(const Progress& progress, const Options& options, const Peek& peek) {
    return [&progress, &options, peek](std::uint64_t done, std::uint64_t total) {
        progress(done, total);
        if (options.onChunk && done != 0 && done != total) {
            options.onChunk([&] {
                Histogram part = peek();
                part.ledger.input = static_cast<std::int64_t>(done);
                part.weights.reset();
                return part;
            });
        }
    };
}

Histogram count(const Source& source, Shape shape, const Locate& locate, const Progress& progress,
                const Options& options) {
    Counter counter(shape);
    const Peek peek = [&] { return Counter(counter).finish(); };
    forEachBlock(source.rows(), std::size_t{2} * shape.bins(), options, peeking(progress, options, peek),
                 [&](std::size_t first, std::size_t rows) {
                     Ids ids;
                     locate(first, ids);
                     counter.add({ids.data(), rows});
                 });
    return std::move(counter).finish();
}

Histogram weigh(const Values& weights, HistogramBuilder builder, Shape shape, const Locate& locate,
                const Progress& progress, const Options& options) {
    std::atomic<const Accumulator*> busy = nullptr;
    const auto feed = [&](Accumulator& accumulator, const Pass& /*pass*/, std::size_t first,
                          std::size_t rows) {
        if (first == 0) {
            busy = &accumulator;
        }
        Ids ids;
        locate(first, ids);
        accumulator.add(ids.data(), weights.slice(first, rows));
    };
    const Peek peek = [&] {
        HistogramBuilder part = builder;
        part.take(0, Accumulator(*busy).finish());
        return std::move(part).finish();
    };
    const std::uint32_t cells = shape.bins() + std::uint32_t{skipCount};
    const bool onePass = planPasses(cells, builder.layout(), options.cellBytes, progress).size() == 1;
    accumulate(builder.layout(), cells, weights.count, options,
               onePass ? peeking(progress, options, peek) : progress, feed,
               std::bind_front(&HistogramBuilder::take, &builder));
    return std::move(builder).finish();
}

} // namespace

Histogram bin(const Source& source, const Binning& binning, const Progress& progress,
              const Options& options) {
    const std::optional<ValueStatistics> statistics = source.weightStatistics(progress, options);
    const Locate locate = source.visit(
        [&](const auto& all) { return locatorFor(all, binning, !statistics || statistics->allFinite()); });
    const std::optional<Values> weights = source.weights();
    Histogram histogram =
        weights ? weigh(*weights, HistogramBuilder(shapeOf(binning), statistics, source.reduce()),
                        shapeOf(binning), locate, progress, options)
                : count(source, shapeOf(binning), locate, progress, options);
    histogram.ledger.input = static_cast<std::int64_t>(source.rows());
    return histogram;
}

} // namespace segscope::cpu
