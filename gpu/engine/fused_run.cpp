#include "gpu/engine/fused_run.h"

#include "gpu/engine/accumulator.h"
#include "gpu/engine/generator.h"
#include "gpu/engine/tally.h"

#include <format>

namespace segscope::gpu {
namespace {

/// Far below a desktop's watchdog, and short enough for a cancel.
constexpr double frameSeconds = 0.02;
/// Shorter, so that a cancelled run soon frees the cores for the one that replaces it.
constexpr double softwareFrameSeconds = 0.004;

class FusedRun {
public:
    FusedRun(Device& device, const FusedWork& work, const Limits& limits, const CellPlan& plan)
        : device_(device),
          work_(work),
          limits_(limits),
          parameters_(work.parameters),
          width_(parameters_.width),
          batchRows_(
              std::max<std::size_t>(Accumulator::batchFor(plan.layout, limits.dispatchRows) / width_, 1)),
          steps_(plan.layout.extra > Extra::NotFinite && parameters_.format.bits == 64 ? 2 : 1),
          candidates_(std::span(work.variants).first(work.variants.size() - 1)),
          cells_(device,
                 plan.cells() * sizeof(std::uint32_t) * cellWordsFor(plan, work.rows * width_, limits)),
          tally_(device) {
        parameters_.bins = plan.bins();
        parameters_.cellWords = cellWordsFor(plan, work.rows * width_, limits);
        parameters_.sumWords = 2 * plan.layout.sumLimbs;
        parameters_.lowExponent = plan.layout.lowExponent;
        parameters_.extra = static_cast<std::uint32_t>(plan.layout.extra);
        parameters_.countsWrap = work.rows * width_ > limits.mostRowsInWord ? 1 : 0;
        if (const auto asked = std::ranges::find(candidates_, limits.variant); asked != candidates_.end()) {
            candidates_ = {asked, 1};
        }
        if (work.samples != nullptr) {
            generator_ = std::make_unique<Generator>(device, work.samples->gaussian);
        } else {
            feed_ = std::make_unique<Feed>(device, limits, work.columns, work.rows,
                                           Accumulator::batchFor(plan.layout, limits.batchRows) / width_,
                                           batchRows_);
        }
    }

    IndexTally add(const Progress& progress) {
        const Variant variant = fastestVariant();
        std::size_t first = 0;
        do {
            progress(first, work_.rows);
            first = runFrame(variant, first);
        } while (first < work_.rows);
        progress(work_.rows, work_.rows);
        device_.usage().lastVariant = variant;
        return dropped_;
    }

    void giveCells(AnswerBuilder& builder) {
        const StageTimer timer(device_, Stage::ReadBack);
        const CellPlan& plan = builder.plan();
        const std::size_t words =
            std::size_t{plan.operatorWidth ? plan.bins() : plan.cells()} * parameters_.cellWords;
        Frame frame(device_);
        const std::byte* bytes = frame.fetch(cells_, words * sizeof(std::uint32_t)).data();
        frame.submit();
        if (parameters_.cellWords == 1) {
            builder.takeCounts({reinterpret_cast<const std::uint32_t*>(bytes), words});
        } else {
            builder.take(0, {reinterpret_cast<const Limb*>(bytes), words / 2});
        }
    }

private:
    [[nodiscard]] bool needsNoUpload(std::size_t row) const { return !feed_ || feed_->isKept(row); }

    /// Which is fastest depends on the device and the grid, so the first long run of a kind times each on the
    /// same few of its rows.
    Variant fastestVariant() {
        const bool ready = needsNoUpload(0);
        const std::string kind =
            std::format("{} {} {} {} {} {}", work_.input, parameters_.cellWords, parameters_.extra,
                        std::bit_width(parameters_.bins), batchRows_, ready);
        auto& known = device_.fastestVariants();
        // Each variant costs the time to build its shader, and a short dispatch tells little.
        const bool worthIt = limits_.batchRows >= 1U << 18U && work_.rows * width_ >= 4 * limits_.batchRows;
        if (candidates_.size() == 1 || (!known.contains(kind) && !worthIt)) {
            return candidates_.front();
        }
        if (!known.contains(kind)) {
            await(0);
            const StageTimer timer(device_, Stage::Bin);
            Frame frame(device_, limits_);
            Feed::Piece few = tried_.emplace(pieceAt(frame, 0));
            frame.submit();
            // Few enough for a watchdog, though a variant may queue all its atomics on one cell.
            few.rows = std::clamp<std::size_t>((device_.info().software() ? 1U << 18U : 1U << 22U) / width_,
                                               1, few.rows);
            std::map<Variant, double> seconds;
            for (const Variant variant : candidates_) {
                // A driver may finish compiling a shader in its first dispatch.
                seconds[variant] = std::min(secondsFor(variant, few), secondsFor(variant, few));
            }
            known[kind] = std::ranges::min(candidates_, {}, [&](Variant each) { return seconds[each]; });
        }
        return known[kind];
    }

    /// The run's first frame clears what this adds to the cells.
    double secondsFor(Variant variant, const Feed::Piece& piece) {
        Frame frame(device_, limits_);
        dispatch(frame, variant, tally_.begin(frame), piece, 0, 0);
        return frame.submit();
    }

    void await(std::size_t first) const {
        if (feed_ && !tried_) {
            feed_->await(first);
        }
    }

    /// Gives the row after its last. The frame that starts at row 0 clears the cells.
    std::size_t runFrame(Variant variant, std::size_t first) {
        await(first);
        const StageTimer timer(device_, Stage::Bin);
        Frame frame(device_, limits_);
        Feed::Piece piece = tried_ ? *tried_ : pieceAt(frame, first);
        tried_.reset();
        if (first == 0) {
            frame.clear(cells_);
        }
        const Buffer& counts = tally_.begin(frame);
        std::size_t end = first;
        while (true) {
            dispatch(frame, variant, counts, piece, end, first);
            end += piece.rows;
            if (end == work_.rows || !needsNoUpload(end) || end + batchRows_ - first > rowsInFrame_) {
                break;
            }
            piece = pieceAt(frame, end);
        }
        tally_.end(frame);
        const double seconds = frame.submit();
        tally_.expectSeen((end - first) * width_ * steps_);

        if (feed_) {
            feed_->submitted(end);
        }
        dropped_.add(tally_.droppedIndices(first * indicesPerRow()));
        // The tally of a frame has 32 bits.
        const double pace =
            std::min((device_.info().software() ? softwareFrameSeconds : frameSeconds) / seconds, 8.0);
        rowsInFrame_ = std::min(static_cast<std::size_t>(static_cast<double>(end - first) * pace),
                                (std::size_t{1} << 30U) / width_);
        return end;
    }

    [[nodiscard]] std::size_t indicesPerRow() const { return parameters_.indexForEachItem != 0 ? width_ : 1; }

    [[nodiscard]] Feed::Piece pieceAt(Frame& frame, std::size_t first) {
        return feed_ ? feed_->take(frame, first)
                     : Feed::Piece{.rows = std::min(batchRows_, work_.rows - first),
                                   .buffers = {&generator_->quantiles(), &generator_->placements(),
                                               &generator_->quantiles()}};
    }

    void dispatch(Frame& frame, Variant variant, const Buffer& counts, const Feed::Piece& piece,
                  std::size_t row, std::size_t firstOfFrame) const {
        FusedParameters parameters = parameters_;
        parameters.lead = static_cast<std::uint32_t>(piece.lead * width_);
        parameters.rows = static_cast<std::uint32_t>(piece.rows * width_);
        parameters.firstIndex =
            static_cast<std::uint32_t>((row - piece.lead - firstOfFrame) * indicesPerRow());
        if (work_.samples != nullptr) {
            const GenerateParameters samples =
                Generator::parametersFor(work_.samples->slice(row, piece.rows));
            parameters.counter = samples.counter;
            parameters.factors = samples.factors;
            parameters.lead = samples.lead;
        }
        const Items quads{.first = parameters.lead / 4, .end = (parameters.lead + parameters.rows + 3) / 4};
        parameters.turns = turnsFor(quads.end - quads.first, variant, device_.info().software());
        const auto [x, y, values] = piece.buffers;
        for (; parameters.refines < steps_; ++parameters.refines) {
            frame.run(shaders::fused(variant, parameters.cellWords > 2, work_.input, parameters.turns), quads,
                      {&counts, x, y, values, work_.thresholds != nullptr ? work_.thresholds : x, &cells_},
                      bytesOf(parameters));
        }
    }

    Device& device_;
    const FusedWork& work_;
    Limits limits_;
    FusedParameters parameters_;
    std::size_t width_;
    std::size_t batchRows_;
    std::uint32_t steps_; ///< a 64-bit minimum or maximum takes two: its high word, and then its low one
    std::span<const Variant> candidates_;
    Buffer cells_;
    Tally tally_;
    std::unique_ptr<Generator> generator_;
    std::unique_ptr<Feed> feed_;
    std::size_t rowsInFrame_ = 0;
    std::optional<Feed::Piece> tried_; ///< the first, if the variants were timed on it, until it is added
    IndexTally dropped_;
};

} // namespace

std::uint32_t cellWordsFor(const CellPlan& plan, std::uint64_t rows, const Limits& limits) {
    const bool bare = plan.layout.limbs() == 1 && !plan.operatorWidth;
    return bare && rows <= limits.mostRowsInWord ? 1 : static_cast<std::uint32_t>(2 * plan.layout.limbs());
}

IndexTally runFused(Device& device, const FusedWork& work, const Limits& limits, const Progress& progress,
                    AnswerBuilder& builder) {
    FusedRun run(device, work, limits, builder.plan());
    const IndexTally dropped = run.add(progress);
    run.giveCells(builder);
    return dropped;
}

} // namespace segscope::gpu
