#include "gpu/engine/operators.h"

#include "core/scatter/outcome.h"
#include "gpu/device/retry.h"
#include "gpu/engine/accumulator.h"
#include "gpu/engine/elements.h"
#include "gpu/engine/resolver.h"

namespace segscope::gpu {
namespace {

using namespace ops;

/// Picks elements of an array that stays on the device.
class Gatherer {
public:
    Gatherer(Device& device, const Limits& limits, const Values& data, const IndexMap& map, std::size_t batch)
        : resolver_(device, map, batch),
          tiles_(uploadTable(device, limits, data)),
          tally_(device),
          elementWords_(static_cast<std::uint32_t>(deviceBytes(data.type) / sizeof(std::uint32_t))) {}

    /// A dropped item gets zero.
    void gather(Frame& frame, std::uint64_t first, std::size_t count, const Buffer& values) {
        const Buffer& positions = resolver_.resolve(frame, first, count);
        frame.clear(values);
        const Buffer& counts = tally_.begin(frame);
        for (const TableTile& tile : tiles_) {
            const GatherParameters parameters{
                .first = tile.first, .count = tile.count, .elementWords = elementWords_};
            frame.run(shaders::gather, count, {&counts, &positions, &tile.elements, &values},
                      bytesOf(parameters));
        }
        tally_.end(frame);
        expected_ = tiles_.empty() ? 0 : count;
    }

    /// As `Resolver::dropped`.
    [[nodiscard]] IndexTally dropped() const {
        tally_.expectSeen(expected_);
        return resolver_.dropped();
    }

private:
    Resolver resolver_;
    std::vector<TableTile> tiles_;
    Tally tally_;
    std::uint32_t elementWords_;
    std::size_t expected_ = 0;
};

class OperationDispatcher {
public:
    OperationDispatcher(Device& device, const Operation& operation, const Progress& progress,
                        const Limits& limits)
        : device_(device),
          operation_(operation),
          data_(operation.data.values),
          progress_(progress),
          limits_(limits) {}

    Outcome operator()(const Scatter& scatter) const {
        ScatterBuilder builder(operation_, scatter);
        const std::size_t batch =
            Accumulator::batchFor(builder.layout(), Resolver::batchFor(scatter.map, limits_));
        Resolver resolver(device_, scatter.map, batch);
        std::optional<Gatherer> source;
        if (scatter.source) {
            source.emplace(device_, limits_, data_, *scatter.source, batch);
        }
        const Buffer values(device_, batch * deviceBytes(data_.type));
        IndexTally dropped;
        for (const Pass& pass : planPasses(builder.cells(), builder.layout(), limits_.cellBytes, progress_)) {
            const Accumulator accumulator(device_, limits_, builder.layout(), pass.first, pass.count);
            dropped = {}; // every pass finds the same
            forEachChunk(scatter.map.items(), batch, pass.progress,
                         [&](std::size_t first, std::size_t count) {
                             Frame frame(device_, limits_);
                             if (source) {
                                 source->gather(frame, first, count, values);
                             } else if (scatter.map.width != 0) {
                                 uploadValues(frame, values, data_.slice(first, count));
                             }
                             accumulator.add(frame, resolver.resolve(frame, first, count), values,
                                             {.rows = count, .data = {}});
                             frame.submit();
                             dropped.add(resolver.dropped());
                             if (source) {
                                 dropped.add(source->dropped());
                             }
                         });
            accumulator.read(pass.first, std::bind_front(&ScatterBuilder::take, &builder));
        }
        return std::move(builder).finish(dropped);
    }

    Outcome operator()(const Gather& step) const {
        const std::size_t batch = Resolver::batchFor(step.map, limits_);
        Gatherer gatherer(device_, limits_, data_, step.map, batch);
        const Buffer values(device_, batch * deviceBytes(data_.type));
        ArrayBuilder result(data_.type, operation_.resultShape);
        IndexTally dropped;
        forEachChunk(step.map.items(), batch, progress_, [&](std::size_t first, std::size_t count) {
            Frame frame(device_, limits_);
            gatherer.gather(frame, first, count, values);
            submitInto(frame, values, result, first, step.map.width == 0 ? 0 : count);
            dropped.add(gatherer.dropped());
        });
        return outcomeOf(std::move(result).finish(), step.map.slices(), dropped);
    }

    Outcome operator()(const Search& search) const {
        const std::size_t batch = std::min(limits_.batchRows, data_.count);
        const std::vector<TableTile> tiles = uploadTable(device_, limits_, search.edges.values);
        const Buffer values(device_, batch * deviceBytes(data_.type));
        const Buffer places(device_, batch * sizeof(std::int32_t));
        Tally tally(device_);
        ArrayBuilder result(ElementType::Int32, operation_.resultShape);
        forEachChunk(data_.count, batch, progress_, [&](std::size_t first, std::size_t count) {
            Frame frame(device_, limits_);
            uploadValues(frame, values, data_.slice(first, count));
            frame.clear(places);
            const Buffer& counts = tally.begin(frame);
            for (const TableTile& tile : tiles) {
                const SearchParameters parameters{
                    .valueFormat = shaderFormat(data_.type),
                    .edgeFormat = shaderFormat(search.edges.values.type),
                    .firstValue = static_cast<std::uint32_t>(first),
                    .valuesPerRow = static_cast<std::uint32_t>(search.valuesPerRow),
                    .edgesPerRow = static_cast<std::uint32_t>(search.edgesPerRow),
                    .firstEdge = tile.first,
                    .edgeCount = tile.count};
                frame.run(shaders::search, count, {&counts, &values, &tile.elements, &places},
                          bytesOf(parameters));
            }
            tally.end(frame);
            submitInto(frame, places, result, first, count);
            tally.expectSeen(count * tiles.size());
        });
        return outcomeOf(std::move(result).finish(), data_.count);
    }

private:
    /// Ends the frame, and copies elements of the result's type from the device.
    void submitInto(Frame& frame, const Buffer& elements, ArrayBuilder& result, std::size_t first,
                    std::size_t count) const {
        const ElementType type = operation_.resultType();
        std::vector<std::byte> bytes(count * deviceBytes(type));
        if (count != 0) {
            frame.read(elements, bytes);
        }
        frame.submit();
        const Values read{.data = bytes.data(),
                          .count = count,
                          .type = type,
                          .stride = deviceBytes(type) / formatOf(type).bytes()};
        for (std::size_t i = 0; i < count; ++i) {
            result.set(first + i, read[i]);
        }
    }

    Device& device_;
    const Operation& operation_;
    const Values& data_;
    const Progress& progress_;
    Limits limits_;
};

} // namespace

Outcome run(Device& device, const Operation& operation, const Progress& progress, const Limits& wanted) {
    return retryingSmaller(device, wanted, [&](const Limits& limits) {
        return std::visit(OperationDispatcher(device, operation, progress, limits), operation.step);
    });
}

} // namespace segscope::gpu
