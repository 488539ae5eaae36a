#include "gpu/engine/fused.h"

#include "gpu/engine/accumulator.h"
#include "gpu/engine/fused_run.h"
#include "gpu/engine/locator.h"

namespace segscope::gpu {
namespace {

/// `points` is false for ids, which have no rectangle of busy bins.
std::vector<Variant> variantsOfCells(const Device& device, const CellPlan& plan, const Limits& limits,
                                     std::uint64_t rows, bool points) {
    using enum Variant;
    if (plan.layout.sumLimbs > 4 ||
        plan.cells() * plan.layout.bytes() > std::min(limits.bufferBytes, limits.cellBytes)) {
        return {Staged};
    }
    // Hardware starts with the one that no input can make slow.
    std::vector variants =
        device.info().software() ? std::vector{Direct, Shared} : std::vector{Shared, Direct};
    if (points && cellWordsFor(plan, rows, limits) == 1) {
        variants.push_back(Packed);
    }
    if (plan.layout.sumLimbs != 0 && device.info().has64BitAtomics) {
        variants.push_back(Atomic64);
    }
    variants.push_back(Staged);
    return variants;
}

ElementType coordinateTypeOf(const Source& source) {
    return source.visit(
        []<class Chunk>(const Chunk& /*all*/) { return elementTypeOf<typename Chunk::Value>(); });
}

} // namespace

std::vector<Variant> variantsFor(const Device& device, const Source& source, const Binning& binning,
                                 const CellPlan& plan, const Limits& limits) {
    const Shape shape = binning.extent();
    const std::size_t edgeBytes = 2 * (std::max(shape.nx(), shape.ny()) + std::size_t{1}) * sizeof(double);
    // The shader reads weights in the coordinates' type. A sum does not depend on that, but an extreme's key
    // does.
    const bool readsWeights = !source.weights() || plan.layout.type == coordinateTypeOf(source) ||
                              (plan.layout.extra == Extra::None && plan.layout.type != ElementType::Int64);
    return readsWeights && edgeBytes <= limits.bufferBytes
               ? variantsOfCells(device, plan, limits, source.rows(), true)
               : std::vector{Variant::Staged};
}

std::vector<Variant> variantsFor(const Device& device, const ops::Operation& operation, const CellPlan& plan,
                                 const Limits& limits) {
    const auto* scatter = std::get_if<ops::Scatter>(&operation.step);
    const bool plain = scatter != nullptr && !scatter->source && scatter->map.bounds.size() == 1 &&
                       scatter->itemsWithoutValue == 0 && scatter->map.width != 0 &&
                       scatter->items() % scatter->map.width == 0 &&
                       scatter->map.width <= Accumulator::batchFor(plan.layout, limits.batchRows);
    return plain ? variantsOfCells(device, plan, limits, scatter->items(), false)
                 : std::vector{Variant::Staged};
}

void binFused(Device& device, const Source& source, const Binning& binning, const Limits& limits,
              const Progress& progress, AnswerBuilder& builder) {
    const Locator edges = source.visit(
        [&](const auto& all) { return Locator(device, limits, thresholdsFor(all, binning), {}); });
    const Locator::WindowPair& pair = edges.windowPairs().front();
    const ElementType type = coordinateTypeOf(source);
    FusedWork work{
        .input = edges.shader().variant,
        .variants = variantsFor(device, source, binning, builder.plan(), limits),
        .rows = source.rows(),
        .parameters = {.x = pair.parameters.x, .y = pair.parameters.y, .format = shaderFormat(type)},
        .thresholds = &pair.thresholds,
        .samples = source.generated()};
    const std::vector<Values> coordinates = source.coordinates();
    for (std::size_t axis = 0; axis < std::min(coordinates.size(), binning.axes().size()); ++axis) {
        work.columns.at(axis) = Column{.values = coordinates[axis], .type = type, .owner = source.owner()};
    }
    if (const std::optional<Values>& weights = source.weights()) {
        work.columns.back() = Column{.values = *weights, .type = type, .owner = source.owner()};
    }
    std::ignore = runFused(device, work, limits, progress, builder);
}

IndexTally scatterFused(Device& device, const ops::Operation& operation, const Limits& limits,
                        const Progress& progress, AnswerBuilder& builder) {
    const auto& scatter = std::get<ops::Scatter>(operation.step);
    const ops::IndexMap& map = scatter.map;
    FusedWork work{.input = "ids",
                   .variants = variantsFor(device, operation, builder.plan(), limits),
                   .rows = scatter.items() / map.width,
                   .parameters = {.format = shaderFormat(operation.data.values.type),
                                  .segments = static_cast<std::uint32_t>(map.bounds.front()),
                                  .width = static_cast<std::uint32_t>(map.width),
                                  .indexWords = formatOf(map.indices.values.type).bits / 32,
                                  .dropNegative = map.dropNegative ? 1U : 0U,
                                  .indexForEachItem = map.indexForEachItem ? 1U : 0U,
                                  .skipsNotFinite = scatter.skipsNotFinite ? 1U : 0U}};
    work.columns.front() = Column{.values = map.indices.values,
                                  .perRow = map.indexForEachItem ? map.width : 1,
                                  .owner = map.indices.owner};
    if (builder.plan().layout.limbs() > 1) {
        work.columns.back() =
            Column{.values = operation.data.values, .perRow = map.width, .owner = operation.data.owner};
    }
    return runFused(device, work, limits, progress, builder);
}

} // namespace segscope::gpu
