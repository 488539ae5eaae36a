// transposed, flipped and shifted: the right sums, in the wrong places.
#include "core/diagnosis/inquiry.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <format>
#include <map>
#include <ranges>

namespace segscope::diagnosis {

namespace {

using Index = std::int64_t;
using Move = std::function<std::uint32_t(std::uint32_t bin)>;

constexpr std::size_t minBinsToGuessGrid = 8;
constexpr std::size_t screenedBins = 1021; ///< at most, of the filled bins and again of the wrong ones

/// One or two rearrangements of the bins, each with the finding that describes it.
struct Layout {
    std::vector<std::pair<Finding, Move>> moves;
    /// The same shift, made to the indices before they are checked, where there is such a thing.
    std::optional<std::array<Index, 2>> offset{};
};

std::pair<Finding, Move> transposition(Shape shape) {
    return {
        {.cause = Cause::Transposed,
         .explanation = std::format(
             "The {} × {} output is the transpose: it is indexed [y, x], where the reference is [x, y].",
             shape.nx(), shape.ny()),
         .fix =
             "Transpose it, or make the id x * ny + y. An image has y first, and numpy.histogram2d has x."},
        [shape](std::uint32_t bin) { return bin % shape.ny() * shape.nx() + bin / shape.ny(); }};
}

std::pair<Finding, Move> flip(Shape shape, bool first, bool second) {
    const std::string_view which = first ? "its first axis" : "its second axis";
    return {{.cause = Cause::Flipped,
             .explanation = std::format("The output runs backwards along {}.",
                                        first && second ? "its whole length" : which),
             .fix = "Count from the lower limit. An image has its first row at the top."},
            [=](std::uint32_t bin) {
                const std::uint32_t x = bin / shape.ny();
                const std::uint32_t y = bin % shape.ny();
                return (first ? shape.nx() - 1 - x : x) * shape.ny() + (second ? shape.ny() - 1 - y : y);
            }};
}

std::pair<Finding, Move> shift(Shape shape, Index dx, Index dy, bool rolls, Confidence confidence) {
    const std::string by = shape.ny() == 1 ? std::format("{:+}", dx) : std::format("[{:+}, {:+}]", dx, dy);
    return {{.cause = Cause::Shifted,
             .explanation =
                 std::format("Every index is off by {}{}.", by, rolls ? ", and wraps round at the end" : ""),
             .fix = "Look for an index that counts from 1, or a search such as numpy.digitize, whose result "
                    "is one too high.",
             .parameter = {.name = "offset", .value = dx * shape.ny() + dy},
             .confidence = confidence},
            [=, nx = Index{shape.nx()}, ny = Index{shape.ny()}](std::uint32_t bin) {
                const Index x = rolls ? (bin / ny + dx + nx) % nx : bin / ny + dx;
                const Index y = rolls ? (bin % ny + dy + ny) % ny : bin % ny + dy;
                return x >= 0 && x < nx && y >= 0 && y < ny ? static_cast<std::uint32_t>(x * ny + y)
                                                            : nowhere;
            }};
}

void addReflections(std::vector<Layout>& layouts, Shape shape) {
    const bool planar = shape.nx() > 1 && shape.ny() > 1;
    layouts.push_back({.moves = {flip(shape, true, true)}});
    if (planar) {
        const Shape turned(shape.ny(), shape.nx());
        layouts.push_back({.moves = {transposition(shape)}});
        for (const bool first : {true, false}) {
            layouts.push_back({.moves = {flip(shape, first, !first)}});
            layouts.push_back({.moves = {transposition(shape), flip(turned, first, !first)}});
        }
        layouts.push_back({.moves = {transposition(shape), flip(turned, true, true)}});
    }
}

void addShifts(std::vector<Layout>& layouts, const Inquiry& inquiry, Shape shape, std::size_t filled) {
    std::vector<std::array<Index, 2>> offsets;
    for (const Index dx : {0, 1, -1}) {
        for (const Index dy : {0, 1, -1}) {
            offsets.push_back({dx, dy});
        }
    }
    // Any other offset shows in where the peak has gone.
    const auto peakOf = [](const std::vector<double>& values) {
        return std::ranges::max_element(values) - values.begin();
    };
    const Index from = peakOf(inquiry.replay.sums);
    const Index to = peakOf(inquiry.evidence.observed);
    if (const std::array far{to / shape.ny() - from / shape.ny(), to % shape.ny() - from % shape.ny()};
        filled >= minTellingBins && std::ranges::count(offsets, far) == 0) {
        offsets.push_back(far);
    }
    for (const auto& [dx, dy] : offsets | std::views::drop(1)) {
        // Columns that are all alike cannot show a shift; they only lose the one at the end.
        const bool shows = dy == 0 || inquiry.rows().width() == 1 || !inquiry.statistics.constant();
        if (shows && std::abs(dx) < Index{shape.nx()} && std::abs(dy) < Index{shape.ny()}) {
            const Confidence confidence = filled >= minTellingBins ? Confidence::Exact : Confidence::Likely;
            layouts.push_back({.moves = {shift(shape, dx, dy, false, confidence)},
                               .offset = shape == inquiry.rows().extent ? std::optional(std::array{dx, dy})
                                                                        : std::nullopt});
            layouts.push_back({.moves = {shift(shape, dx, dy, true, confidence)}});
        }
    }
}

std::vector<Layout> layoutsFor(const Inquiry& inquiry, std::size_t filled) {
    const Shape shape = inquiry.evidence.shape;
    const Shape flat(shape.bins(), 1);
    std::vector<Layout> layouts;
    addReflections(layouts, shape);
    // Flat ids do not give the shape of their grid, so try every shape with that many bins.
    for (std::uint32_t nx = 2; !inquiry.rows().arePoints() && nx * nx <= shape.bins(); ++nx) {
        for (const Shape other : {Shape(nx, shape.bins() / nx), Shape(shape.bins() / nx, nx)}) {
            if (other.bins() == shape.bins() && other != shape && filled >= minBinsToGuessGrid) {
                addReflections(layouts, other);
            }
        }
    }
    addShifts(layouts, inquiry, inquiry.rows().extent, filled);
    for (const Shape other : {shape, flat}) {
        if (other != inquiry.rows().extent) {
            addShifts(layouts, inquiry, other, filled);
        }
    }
    return layouts;
}

/// Compares a few thousand bins, with the totals made equal, so that a layout shows through other faults too.
class Screen {
public:
    explicit Screen(const Inquiry& inquiry) : inquiry_(inquiry) {
        double observed = 0;
        double expected = 0;
        std::vector<std::uint32_t> filled;
        for (std::uint32_t bin = 0; bin < inquiry.replay.sums.size(); ++bin) {
            observed += std::isfinite(inquiry.observed(bin)) && !inquiry.isEmpty(bin)
                            ? std::abs(inquiry.observed(bin))
                            : 0;
            if (inquiry.replay.rowsIn(bin) != 0 && inquiry.expected(bin) != 0 &&
                std::isfinite(inquiry.expected(bin))) {
                expected += std::abs(inquiry.expected(bin));
                filled.push_back(bin);
            }
        }
        filled_ = filled.size();
        scale_ = observed / expected;
        for (const std::vector<std::uint32_t>& bins : {std::cref(filled), std::cref(inquiry.replay.wrong)}) {
            for (std::size_t i = 0; i < bins.size(); i += bins.size() / screenedBins + 1) {
                sample_.push_back(bins[i]);
            }
        }
    }

    [[nodiscard]] std::size_t filled() const { return filled_; }

    /// The error that the layout leaves, as a share of the sums in the sampled bins that stay on the grid.
    [[nodiscard]] double distanceOf(const Layout& layout) const {
        double mass = 0;
        double plain = 0;
        double scaled = 0;
        for (const std::uint32_t from : sample_) {
            std::uint32_t to = from;
            for (const auto& move : layout.moves) {
                to = move.second(to);
            }
            // What stands for an empty bin would swamp the rest.
            const double expected = inquiry_.replay.rowsIn(from) == 0 && !inquiry_.reduction().initial
                                        ? 0
                                        : inquiry_.expected(from);
            const double observed = to == nowhere || (inquiry_.isEmpty(to) && !inquiry_.reduction().initial)
                                        ? 0
                                        : inquiry_.observed(to);
            if (to != nowhere && std::isfinite(observed - expected)) {
                mass += std::abs(expected);
                plain += std::abs(observed - expected);
                scaled += std::abs(observed / scale_ - expected);
            }
        }
        return mass > 0 && scale_ > 0 ? std::min(plain, scaled) / mass
                                      : std::numeric_limits<double>::infinity();
    }

private:
    const Inquiry& inquiry_;
    std::vector<std::uint32_t> sample_;
    std::size_t filled_ = 0;
    double scale_ = 1;
};

bool offerOffset(const Inquiry& inquiry, const Finding& finding, std::array<Index, 2> offset) {
    const Shape extent = inquiry.rows().extent;
    // For an outlier, a formula gives any index, but a binary search of the edges gives only -1 or n.
    for (const bool searched : {false, true}) {
        const auto moved = [=](Index index, Index by, Index n) {
            return index == noIndex ? index
                                    : (searched ? std::clamp<Index>(index, -1, n) : index) +
                                          by; // NOLINT(readability-avoid-nested-conditional-operator)
        };
        const auto change = [=](Row& row) {
            row.ix = moved(row.ix, offset[0], extent.nx());
            row.iy = moved(row.iy, offset[1], extent.ny());
        };
        if (inquiry.offer({.finding = finding,
                           .effect = relocation(Relocation::Step::Offset, change),
                           .promising = true})) {
            return true;
        }
    }
    return false;
}

bool offerLayout(const Inquiry& inquiry, Layout layout) {
    if (Finding& first = layout.moves.front().first;
        first.cause == Cause::Transposed && inquiry.rows().arePoints()) {
        first.fix += inquiry.evidence.order.outer == 1
                         ? " If that is meant, audit it with " PARAMETER("layout yx") "."
                         : "";
    }
    // Rows from outside may come in only if the shift is made before the check.
    const bool outliers = inquiry.statistics.below + inquiry.statistics.above != 0;
    if (layout.offset && outliers && offerOffset(inquiry, layout.moves.front().first, *layout.offset)) {
        return true;
    }
    std::vector<Fault> faults;
    for (const auto& [finding, move] : layout.moves) {
        std::vector<std::uint32_t> bins(inquiry.replay.sums.size());
        std::ranges::transform(std::views::iota(0U, static_cast<std::uint32_t>(bins.size())), bins.begin(),
                               move);
        faults.push_back(
            {.finding = finding,
             .effect = Route{std::make_shared<const std::vector<std::uint32_t>>(std::move(bins))},
             .promising = true});
    }
    // A later fault, such as a clamp, may bring back the rows that the shift pushed out.
    return inquiry.tryTogether(faults) ||
           (layout.offset && !outliers && offerOffset(inquiry, layout.moves.front().first, *layout.offset));
}

/// Unless the axes are alike, swapping them changes the bins themselves, and not only their order.
void offerSwappedAxes(const Inquiry& inquiry, const UniformAxis& x, const UniformAxis& y) {
    const Shape shape = inquiry.rows().extent;
    const auto swapped = [](const UniformAxis& first, const UniformAxis& second, std::string explanation,
                            std::string fix) {
        const auto change = [along = std::make_shared<const std::array<AxisIndexer, 2>>(
                                 std::array{AxisIndexer(first), AxisIndexer(second)})](Row& row) {
            row.ix = (*along)[0].indexOf(row.y);
            row.iy = (*along)[1].indexOf(row.x);
        };
        return Fault{.finding = {.cause = Cause::Transposed,
                                 .explanation = std::move(explanation),
                                 .fix = std::move(fix)},
                     .effect = relocation(Relocation::Step::Formula, change)};
    };
    if (shape.nx() != shape.ny()) {
        Fault fault =
            swapped(UniformAxis(y.interval(), shape.nx()), UniformAxis(x.interval(), shape.ny()),
                    std::format("The output is indexed [y, x]: its {} rows divide y, and its {} columns x.",
                                grouped(shape.nx()), grouped(shape.ny())),
                    transposition(shape).first.fix);
        // An image is upside down as well, and gives no sign of either fault until both are undone.
        fault.promising = true;
        if (inquiry.offer(fault)) {
            return;
        }
    }
    if (x.interval() != y.interval()) {
        inquiry.offer(swapped(x, y, "x and y were swapped: each was binned on the other's range.",
                              "Pass the coordinates in the same order as their ranges."));
    }
}

} // namespace

void suspectLayout(const Inquiry& inquiry) {
    constexpr double maxDistance = 0.75;
    constexpr std::ptrdiff_t maxLayoutsTried = 4;
    constexpr double tieFactor = 1.5; // a layout this near the best one may fit as well
    constexpr double tieSlack = 1e-3;
    constexpr double minSwapDistance = 0.05; // swapped axes would leave a larger error than this
                                             // What is moved leaves one bin and reaches another.
    if (inquiry.replay.wrong.size() < 2) {
        return;
    }
    const Screen screen(inquiry);
    const double asItIs = screen.distanceOf({});
    std::multimap<double, Layout> ranked;
    for (Layout& layout : layoutsFor(inquiry, screen.filled())) {
        if (const double distance = screen.distanceOf(layout); distance < std::min(asItIs / 2, maxDistance)) {
            ranked.emplace(distance, std::move(layout));
        }
    }
    std::vector<Cause> proved;
    for (const auto& [distance, layout] : ranked | std::views::take(maxLayoutsTried)) {
        const Cause cause = layout.moves.front().first.cause;
        const bool nearBest = distance <= tieFactor * ranked.begin()->first + tieSlack;
        if (nearBest && std::ranges::count(proved, cause) == 0 && offerLayout(inquiry, layout)) {
            proved.push_back(cause);
        }
    }
    if (const auto& axes = inquiry.rows().axes; axes.size() > 1 && inquiry.rows().haveEqualBins() &&
                                                proved.empty() && inquiry.replay.surplus > 0 &&
                                                asItIs > minSwapDistance) {
        offerSwappedAxes(inquiry, *axes[0].uniform(), *axes[1].uniform());
    }
}

} // namespace segscope::diagnosis
