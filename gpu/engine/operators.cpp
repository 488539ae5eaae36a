#include "gpu/engine/engine.h"

#include "gpu/device/retry.h"
#include "gpu/engine/accumulator.h"
#include "gpu/engine/elements.h"
#include "gpu/engine/fused.h"
#include "gpu/engine/resolver.h"
#include "gpu/engine/staged.h"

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
    OperationDispatcher(Device& device, const Operation& operation, const CellPlan& plan,
                        const Kernel& kernel, const Progress& progress, const Limits& limits)
        : device_(device),
          operation_(operation),
          plan_(plan),
          kernel_(kernel),
          data_(operation.data.values),
          progress_(progress),
          limits_(limits) {}

    Answer operator()(const Scatter& scatter) const {
        AnswerBuilder builder(plan_);
        const IndexTally found = fuses(kernel_, limits_, variantsFor(device_, operation_, plan_, limits_))
                                     ? scatterFused(device_, operation_, limits_, progress_, builder)
                                     : scatterStaged(scatter, builder);
        // Without an operator, the dropped rows have a cell.
        const IndexTally dropped = plan_.operatorWidth ? found : IndexTally{};
        return std::move(builder).finish(ledgerOf(operation_, scatter, dropped), dropped);
    }

    Answer operator()(const Gather& step) const {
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
        return answerOf(std::move(result).finish(), step.map.indexCount(), dropped);
    }

    Answer operator()(const Search& search) const {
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
        return answerOf(std::move(result).finish(), data_.count);
    }

private:
    IndexTally scatterStaged(const Scatter& scatter, AnswerBuilder& builder) const {
        const std::size_t batch =
            Accumulator::batchFor(plan_.layout, Resolver::batchFor(scatter.map, limits_));
        const Buffer values(device_, batch * deviceBytes(data_.type));
        Resolver resolver(device_, operation_, batch, values, kernel_.resolver);
        std::optional<Gatherer> source;
        if (scatter.source) {
            source.emplace(device_, limits_, data_, *scatter.source, batch);
        }
        const auto findIds = [&](Frame& frame, std::size_t first, std::size_t count) -> const Buffer& {
            if (source) {
                source->gather(frame, first, count, values);
            } else if (scatter.map.width != 0 && scatter.reduce != Reduce::Count) {
                uploadValues(frame, values, data_.slice(first, count));
            }
            return resolver.resolve(frame, first, count);
        };
        IndexTally dropped;
        const auto check = [&](std::size_t /*count*/, bool firstPass) {
            IndexTally found = resolver.dropped();
            found.add(source ? source->dropped() : IndexTally{});
            dropped.add(firstPass ? found : IndexTally{});
        };
        reduceStaged(device_,
                     {.count = scatter.items(),
                      .batch = batch,
                      .values = values,
                      .addsSkipped = !plan_.operatorWidth,
                      .findIds = findIds,
                      .load = {},
                      .check = check},
                     kernel_, limits_, progress_, builder);
        return dropped;
    }

    /// Ends the frame, and copies elements of the result's type from the device.
    void submitInto(Frame& frame, const Buffer& elements, ArrayBuilder& result, std::size_t first,
                    std::size_t count) const {
        const ElementType type = operation_.resultType;
        const std::span<const std::byte> bytes = frame.fetch(elements, count * deviceBytes(type));
        frame.submit();
        const Values read{.data = bytes.data(),
                          .count = count,
                          .type = type,
                          .stride = static_cast<std::ptrdiff_t>(deviceBytes(type) / formatOf(type).bytes())};
        for (std::size_t i = 0; i < count; ++i) {
            result.set(first + i, read[i]);
        }
    }

    Device& device_;
    const Operation& operation_;
    const CellPlan& plan_;
    const Kernel& kernel_;
    const Values& data_;
    const Progress& progress_;
    Limits limits_;
};

} // namespace

Answer run(Device& device, const Operation& operation, const Kernel& kernel, const Progress& progress,
           const Limits& wanted, const std::optional<CellPlan>& plan) {
    const CellPlan cells = plan ? *plan : planCells(operation, progress);
    return retryingSmaller(device, wanted, [&](const Limits& limits) {
        return std::visit(OperationDispatcher(device, operation, cells, kernel, progress, limits),
                          operation.step);
    });
}

} // namespace segscope::gpu
