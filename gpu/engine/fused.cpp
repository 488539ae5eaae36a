#include "gpu/engine/fused.h"

#include "core/platform/pages.h"
#include "gpu/engine/accumulator.h"
#include "gpu/engine/elements.h"
#include "gpu/engine/locator.h"

#include <format>

namespace segscope::gpu {
namespace {

/// Far below a desktop's watchdog, and short enough for a cancel.
constexpr double frameSeconds = 0.02;

template <class Chunk>
class FusedRun {
    using Value = Chunk::Value;
    static constexpr bool generated = std::is_same_v<Chunk, GeneratedChunk>;

public:
    FusedRun(Device& device, KeptPoints& kept, const Chunk& all, const Binning& binning,
             const CellLayout& layout, const Limits& limits)
        : device_(device),
          kept_(kept),
          all_(all),
          layout_(layout),
          limits_(limits),
          bins_(binning.extent().bins()),
          edges_(device, limits, thresholdsFor(all, binning), {}),
          cells_(device, (bins_ + skipCount) * layout.bytes()),
          tally_(device),
          batchRows_(Accumulator::batchFor(layout, generated || limits.keptBytes != 0 ? limits.dispatchRows
                                                                                      : limits.batchRows)) {
        if constexpr (generated) {
            generator_ = std::make_unique<Generator>(device, all.gaussian);
        }
        if (std::exchange(kept.batchRows, batchRows_) != batchRows_) {
            kept.batches.clear();
        }
    }

    void run(const Progress& progress, const CellSink& sink) {
        const Variant variant = limits_.variant ? *limits_.variant : fastestVariant();
        std::size_t rowsInFrame = batchRows_;
        std::size_t first = 0;
        do {
            progress(first, all_.rows);
            load(first);
            const StageTimer timer(device_, Stage::Bin);
            std::size_t end = std::min(first + batchRows_, all_.rows);
            while (end < all_.rows && end + batchRows_ - first <= rowsInFrame && isReady(end)) {
                end = std::min(end + batchRows_, all_.rows);
            }
            runFrame(variant, first, end);
            const double pace = std::min(frameSeconds / timer.seconds(), 8.0);
            // The tally of a frame has 32 bits.
            rowsInFrame = std::min<std::size_t>(
                static_cast<std::size_t>(static_cast<double>(end - first) * pace), 1U << 30U);
            first = end;
        } while (first < all_.rows);
        progress(all_.rows, all_.rows);

        const StageTimer timer(device_, Stage::ReadBack);
        std::vector<Limb> cells = largeVector<Limb>((bins_ + skipCount) * layout_.limbs());
        Frame frame(device_);
        frame.read(cells_, std::as_writable_bytes(std::span(cells)));
        frame.submit();
        sink(0, cells);
    }

private:
    [[nodiscard]] bool isReady(std::size_t first) const {
        return generated || first / batchRows_ < kept_.batches.size();
    }

    /// Brings a batch to the device, to stay if there is room.
    void load(std::size_t first) {
        if constexpr (!generated) {
            if (isReady(first) || passingFirst_ == first) {
                return;
            }
            const Chunk batch = all_.slice(first, std::min(batchRows_, all_.rows - first));

            if ((first + batch.rows) * sizeof(Value) * (all_.weights ? 3 : 2) <= limits_.keptBytes &&
                batch.rows != 0) {
                PointBuffers lasting(device_, limits_, batch.rows * sizeof(Value), all_.weights.has_value(),
                                     Buffer::Uploads::One);
                lasting.fill(batch);
                kept_.batches.push_back(std::move(lasting));
                return;
            }
            if (!passing_) {
                passing_ = std::make_unique<PointBuffers>(device_, limits_, batch.rows * sizeof(Value),
                                                          all_.weights.has_value());
            }
            passing_->fill(batch);
            passingFirst_ = first;
        }
    }

    /// The frame that starts at row 0 clears the cells.
    void runFrame(Variant variant, std::size_t first, std::size_t end) {
        Frame frame(device_, limits_);
        if (first == 0) {
            frame.clear(cells_);
        }
        const Buffer& counts = tally_.begin(frame);
        for (std::size_t start = first; start < end; start += batchRows_) {
            dispatch(frame, shaders::fused(variant == Variant::Shared, edges_.shader().variant), counts,
                     start, std::min(batchRows_, end - start));
        }
        tally_.end(frame);
        frame.submit();
        tally_.expectSeen(end - first);
    }

    void dispatch(Frame& frame, Shader shader, const Buffer& counts, std::size_t first, std::size_t rows) {
        const Locator::WindowPair& edges = edges_.windowPairs().front();
        GenerateParameters samples;
        std::array<const Buffer*, 3> inputs{};
        if constexpr (generated) {
            samples = Generator::parametersFor(all_.slice(first, rows));
            inputs = {&generator_->quantiles(), &generator_->placements(), &generator_->quantiles()};
        } else {
            samples = {.rows = static_cast<std::uint32_t>(rows)};
            const PointBuffers& points = isReady(first) ? kept_.batches[first / batchRows_] : *passing_;
            // With one axis, the shader only tests that y is finite.
            inputs = {&points.x(), edges.parameters.y.total != 0 ? &points.y() : &points.x(),
                      &points.weights()};
        }
        const FusedParameters parameters{.x = edges.parameters.x,
                                         .y = edges.parameters.y,
                                         .format = shaderFormat(layout_.type),
                                         .counter = samples.counter,
                                         .factors = samples.factors,
                                         .lead = samples.lead,
                                         .rows = samples.rows,
                                         .bins = bins_,
                                         .sumWords = 2 * layout_.sumLimbs,
                                         .lowExponent = layout_.lowExponent};
        frame.run(shader, (parameters.lead + rows + 3) / 4,
                  {&counts, inputs[0], inputs[1], inputs[2], &edges.thresholds, &cells_},
                  bytesOf(parameters));
    }

    /// Which is faster depends on the device and the grid, so the first long run of a kind times both on a
    /// few of its rows.
    Variant fastestVariant() {
        const std::size_t trialRows = batchRows_ / 4;
        const std::string kind = std::format("{} {} {} {}", edges_.shader().variant, layout_.sumLimbs,
                                             std::bit_width(bins_), batchRows_);
        auto& known = device_.fastestVariants();
        if (!known.contains(kind) && trialRows >= 1U << 16U && all_.rows >= 16 * trialRows) {
            load(0);
            const auto secondsOf = [&](Variant variant) {
                runFrame(variant, 0, 1); // builds the shader
                const StageTimer timer(device_, Stage::Bin);
                runFrame(variant, 0, trialRows);
                return timer.seconds();
            };
            known[kind] =
                secondsOf(Variant::Direct) < secondsOf(Variant::Shared) ? Variant::Direct : Variant::Shared;
        }
        // Untimed, hardware gets the one that no input can make slow.
        const Variant untimed = device_.info().software() ? Variant::Direct : Variant::Shared;
        return known.contains(kind) ? known[kind] : untimed;
    }

    Device& device_;
    KeptPoints& kept_;
    const Chunk& all_;
    CellLayout layout_;
    Limits limits_;
    std::uint32_t bins_;
    Locator edges_;
    Buffer cells_;
    Tally tally_;
    std::size_t batchRows_;
    std::unique_ptr<Generator> generator_;
    std::unique_ptr<PointBuffers> passing_; ///< for the batches that are not kept
    std::optional<std::size_t> passingFirst_;
};

} // namespace

bool canFuse(const Source& source, const Binning& binning, const CellLayout& layout, const Limits& limits) {
    const ElementType coordinates = source.visit(
        []<class Chunk>(const Chunk& /*all*/) { return elementTypeOf<typename Chunk::Value>(); });
    const Shape shape = binning.extent();
    const std::size_t edgeBytes = 2 * (std::max(shape.nx(), shape.ny()) + std::size_t{1}) * sizeof(double);
    return (!source.weights() || layout.type == coordinates) && layout.extra == Extra::None &&
           layout.sumLimbs <= 4 &&
           (shape.bins() + skipCount) * layout.bytes() <= std::min(limits.bufferBytes, limits.cellBytes) &&
           edgeBytes <= limits.bufferBytes;
}

void binFused(Device& device, KeptPoints& points, const Binning& binning, const CellLayout& layout,
              const Limits& limits, const Progress& progress, const CellSink& sink) {
    points.source.visit(
        [&](const auto& all) { FusedRun(device, points, all, binning, layout, limits).run(progress, sink); });
}

} // namespace segscope::gpu
