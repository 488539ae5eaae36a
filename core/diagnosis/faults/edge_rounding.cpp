// edge-rounding: another formula for the bin, or float32 arithmetic, moves the points that lie next to an
// edge.
#include "core/diagnosis/inquiry.h"
#include "core/diagnosis/scan.h"
#include "core/support/text.h"

#include <format>
#include <map>
#include <mutex>
#include <numeric>
#include <ranges>

namespace segscope::diagnosis {

namespace {

using Index = std::int64_t;

constexpr auto fix = "Use the formula only as a guess, and correct it by comparing the value with the bin's "
                     "two float64 edges.";

constexpr double float32FormulaError = 0x1p-21; ///< relative to the larger limit of the range
constexpr double reachSlack = 0x1p-20;          ///< relative, for the rounding of the weights

/// An axis in the terms that the formulas use.
struct AxisSteps {
    explicit AxisSteps(const UniformAxis& along)
        : axis(along),
          lo(along.interval().lo),
          hi(along.interval().hi),
          n(along.bins()),
          perUnit(n / (hi - lo)),
          margin(float32FormulaError * std::max(std::abs(lo), std::abs(hi)) * perUnit) {}

    /// -1 or 1 where float32 could move the value into that neighbour, and otherwise 0.
    [[nodiscard]] Index direction(double value, Index index) const {
        const double within = (value - lo) * perUnit - static_cast<double>(index);
        if (index < -1 || index > Index{axis.bins()} || (within > margin && within < 1 - margin)) {
            return 0;
        }
        return within < 0.5 ? -1 : 1;
    }

    [[nodiscard]] double edge(Index i) const {
        return axis.edge(static_cast<std::uint32_t>(std::clamp<Index>(i, 0, axis.bins())));
    }

    UniformAxis axis;
    double lo;
    double hi;
    double n;
    double perUnit;
    double margin; ///< in bins
};

/// Of one axis or two.
struct GridSteps {
    explicit GridSteps(const Rows& rows)
        : x(*rows.axes[0].uniform()),
          y(rows.axes.size() > 1 ? std::optional<AxisSteps>(*rows.axes[1].uniform()) : std::nullopt) {}

    [[nodiscard]] std::array<Index, 2> directions(const Row& row) const {
        return {x.direction(row.x, row.ix), y ? y->direction(row.y, row.iy) : 0};
    }

    AxisSteps x;
    std::optional<AxisSteps> y;
};

struct Formula {
    std::string_view description;
    /// `right` is the correct index.
    double (*position)(double x, Index right, const AxisSteps& steps);
};

float single(double value) {
    return static_cast<float>(value);
}

double between(double x, Index right, double lower, double upper) {
    return static_cast<double>(right + (x < lower ? -1 : 0) + (x >= upper ? 1 : 0));
}

// clang-format off
constexpr std::array fineFormulas{
    Formula{"(x - lo) * (n / (hi - lo)) in float64", [](double x, Index, const AxisSteps& s) { return (x - s.lo) * s.perUnit; }},
    Formula{"(x - lo) / (hi - lo) * n in float64", [](double x, Index, const AxisSteps& s) { return (x - s.lo) / (s.hi - s.lo) * s.n; }},
    Formula{"(x - lo) * n / (hi - lo) in float64", [](double x, Index, const AxisSteps& s) { return (x - s.lo) * s.n / (s.hi - s.lo); }},
    Formula{"(x - lo) / step in float64", [](double x, Index, const AxisSteps& s) { return (x - s.lo) / ((s.hi - s.lo) / s.n); }},
    Formula{"(x - lo) * (1 / (hi - lo)) * n in float64", [](double x, Index, const AxisSteps& s) { return (x - s.lo) * (1 / (s.hi - s.lo)) * s.n; }},
    Formula{"x * steps + offset in float64", [](double x, Index, const AxisSteps& s) { return x * s.perUnit - s.lo * s.perUnit; }},
    Formula{"(x - lo) * (n / (hi - lo)) in float32", [](double x, Index, const AxisSteps& s) -> double { return (single(x) - single(s.lo)) * single(s.perUnit); }},
    Formula{"(x - lo) / (hi - lo) * n in float32", [](double x, Index, const AxisSteps& s) -> double { return (single(x) - single(s.lo)) / (single(s.hi) - single(s.lo)) * single(s.n); }},
    Formula{"(x - lo) * n / (hi - lo) in float32", [](double x, Index, const AxisSteps& s) -> double { return (single(x) - single(s.lo)) * single(s.n) / (single(s.hi) - single(s.lo)); }},
    Formula{"(x - lo) / step in float32", [](double x, Index, const AxisSteps& s) -> double { return (single(x) - single(s.lo)) / single((s.hi - s.lo) / s.n); }},
    Formula{"x * steps + offset in float32", [](double x, Index, const AxisSteps& s) -> double { return single(x) * single(s.perUnit) - single(s.lo * s.perUnit); }},
    Formula{"fma(x, steps, offset) in float32", [](double x, Index, const AxisSteps& s) -> double { return std::fma(single(x), single(s.perUnit), -single(s.lo * s.perUnit)); }},
    Formula{"comparing the value, cast to float32, with the edges", [](double x, Index i, const AxisSteps& s) { return between(single(x), i, s.edge(i), s.edge(i + 1)); }},
    Formula{"comparing the value with the edges in float32", [](double x, Index i, const AxisSteps& s) { return between(single(x), i, single(s.edge(i)), single(s.edge(i + 1))); }},
    Formula{"intervals that are closed on the right, (a, b]", [](double x, Index i, const AxisSteps& s) { return static_cast<double>(x == s.edge(i) ? i - 1 : i); }},
};

/// These move points that are nowhere near an edge.
constexpr std::array coarseFormulas{
    Formula{"round((x - lo) / step), where floor was meant", [](double x, Index, const AxisSteps& s) { return (x - s.lo) * s.perUnit + 0.5; }},
    Formula{"(x - lo) / (hi - lo) * (n - 1), where n was meant", [](double x, Index, const AxisSteps& s) { return (x - s.lo) / (s.hi - s.lo) * (s.n - 1); }},
    Formula{"round((x - lo) / (hi - lo) * (n - 1)), as for the nearest of n nodes", [](double x, Index, const AxisSteps& s) { return (x - s.lo) / (s.hi - s.lo) * (s.n - 1) + 0.5; }},
};
// clang-format on

/// Whether the coordinate is compared with the range, or only the index with the number of bins.
enum class Check : bool { Coordinate, Index };

Fault faultOf(const Formula& formula, const GridSteps& grid, Check check) {
    const auto indexOf = [position = formula.position, check](double value, Index right,
                                                              const AxisSteps& steps) {
        const Index last = Index{steps.axis.bins()} - 1;
        if (right < -1 || right > last + 1 || value == steps.hi) {
            return right;
        }
        const Index index = floorIndex(position(value, right, steps));
        if (check == Check::Index) {
            return index;
        }
        return right < 0 || right > last ? right : std::clamp<Index>(index, 0, last);
    };
    const auto change = [indexOf, grid](Row& row) {
        row.ix = indexOf(row.x, row.ix, grid.x);
        row.iy = grid.y ? indexOf(row.y, row.iy, *grid.y) : row.iy;
    };
    return {.finding = {.cause = Cause::EdgeRounding,
                        .explanation = std::format(
                            "Bins were found by {}, which puts some points on the other side of an edge.",
                            formula.description),
                        .fix = fix},
            .effect = relocation(Relocation::Step::Formula, change)};
}

/// The points next to an edge, and how much they could change each bin.
struct Margins {
    static constexpr std::size_t mostKept = std::size_t{1} << 19U;

    Margins(const Inquiry& inquiry, const GridSteps& grid) : reach(inquiry.replay.sums.size()) {
        Rows rows = inquiry.rows();
        if (const auto* prefix = inquiry.model.find<Prefix>()) {
            rows.count = prefix->length;
        }
        std::mutex mutex;
        forEachBlock(rows, inquiry.progress, [&](std::span<Row> block) {
            const auto far = std::ranges::remove_if(block, [&](const Row& row) {
                return row.ix == noIndex || row.iy == noIndex ||
                       grid.directions(row) == std::array<Index, 2>{};
            });
            const auto near = block.first(block.size() - far.size());
            // Where each lands as it is, and across its edge on x, on y, and on both.
            std::vector<Row> ways;
            ways.reserve(4 * near.size());
            for (const Row& row : near) {
                const auto [dx, dy] = grid.directions(row);
                for (const unsigned way : {0U, 1U, 2U, 3U}) {
                    Row& moved = ways.emplace_back(row);
                    moved.ix += way % 2 != 0 ? dx : 0;
                    moved.iy += way / 2 != 0 ? dy : 0;
                }
            }
            std::vector<std::uint32_t> bins(ways.size());
            inquiry.model.land(ways, rows.extent, bins);
            const std::scoped_lock lock(mutex);
            for (std::size_t i = 0; i < near.size(); ++i) {
                add(near[i], std::span(bins).subspan(4 * i, 4));
            }
        });
    }

    void add(const Row& row, std::span<const std::uint32_t> bins) {
        if (++count <= mostKept) {
            kept.push_back(row);
        }
        const auto outside = std::ranges::count(bins, nowhere);
        outer += outside % 4 != 0 ? std::abs(row.value) : 0;
        for (std::size_t way = 0; way < bins.size(); ++way) {
            if (bins[way] != nowhere && std::ranges::count(bins.first(way), bins[way]) == 0) {
                reach[bins[way]] += std::abs(row.value);
            }
        }
    }

    std::vector<double> reach;
    double outer = 0; ///< could cross a limit of the range
    std::uint64_t count = 0;
    std::vector<Row> kept; ///< all of them, unless there are too many
};

/// How far from the observed bins a fault would leave the replay, going by the points next to an edge alone.
/// Where there are too many to keep, those that were kept stand for the rest.
double distanceAfter(const Inquiry& inquiry, const Margins& margins, const Fault& fault) {
    std::vector<double> excess(inquiry.replay.sums.size());
    for (const std::uint32_t bin : inquiry.replay.wrong) {
        excess[bin] = std::isfinite(inquiry.excess(bin)) ? inquiry.excess(bin) : 0;
    }
    const double standsFor = static_cast<double>(margins.count) / static_cast<double>(margins.kept.size());
    for (const double sign : {standsFor, -standsFor}) {
        std::vector<Row> rows = margins.kept;
        std::vector<std::uint32_t> bins(rows.size());
        (sign > 0 ? inquiry.model : inquiry.model.with(fault)).land(rows, inquiry.rows().extent, bins);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (bins[i] != nowhere) {
                excess[bins[i]] += sign * rows[i].value;
            }
        }
    }
    return std::transform_reduce(excess.begin(), excess.end(), 0.0, std::plus(),
                                 [](double each) { return std::abs(each); });
}

bool offerFineFormulas(const Inquiry& inquiry, const GridSteps& grid, const Margins& margins) {
    std::multimap<double, Fault> ranked;
    for (const Formula& formula : fineFormulas) {
        for (const Check check : {Check::Coordinate, Check::Index}) {
            if (check == Check::Coordinate || margins.outer > 0) {
                const Fault fault = faultOf(formula, grid, check);
                ranked.emplace(distanceAfter(inquiry, margins, fault), fault);
            }
        }
    }
    // A ranking made from only some of the points is less sure, so more formulas are replayed.
    constexpr std::size_t triesIfSure = 2;
    constexpr std::size_t triesIfUnsure = 6;
    const std::size_t tries = margins.count > Margins::mostKept ? triesIfUnsure : triesIfSure;
    // Beside a larger fault, it is found once that has been.
    constexpr double closerShare = 0.75;
    if (margins.count <= Margins::mostKept &&
        ranked.begin()->first > closerShare * (inquiry.replay.missing + inquiry.replay.surplus) &&
        inquiry.sumsPlainly()) {
        return false;
    }
    return std::ranges::any_of(ranked | std::views::values | std::views::take(tries),
                               [&](const Fault& fault) { return inquiry.offer(fault); });
}

} // namespace

void suspectEdgeRounding(const Inquiry& inquiry) {
    constexpr double maxNetOverMoved = 4; // a coarse formula moves points between bins, and loses few
    constexpr std::size_t minCoarseBins = 4;
    constexpr std::uint64_t crowdedEdgesOneIn = 10; // of the points
    constexpr double maxLeavingOneIn = 4;           // of the amount that moved
    if (!inquiry.rows().haveEqualBins() || inquiry.proved() || inquiry.model.has(Cause::EdgeRounding)) {
        return;
    }
    const Replay& replay = inquiry.replay;
    const GridSteps grid(inquiry.rows());
    const Margins margins(inquiry, grid);
    const auto reached = static_cast<std::size_t>(std::ranges::count_if(replay.wrong, [&](std::uint32_t bin) {
        return std::abs(inquiry.excess(bin)) <=
               margins.reach[bin] + 2 * replay.allowance(bin) + reachSlack * margins.reach[bin];
    }));
    if (reached != 0 && offerFineFormulas(inquiry, grid, margins)) {
        return;
    }

    const double moved = std::min(replay.missing, replay.surplus);
    const double net = std::abs(replay.missing - replay.surplus);
    if (moved > net / maxNetOverMoved && replay.wrong.size() >= minCoarseBins) {
        for (const Formula& formula : coarseFormulas) {
            if (inquiry.offer(faultOf(formula, grid, Check::Coordinate)) ||
                inquiry.offer(faultOf(formula, grid, Check::Index))) {
                return;
            }
        }
    }
    const double slack = std::reduce(replay.allowances.begin(), replay.allowances.end());
    // Where many points lie on an edge, they could explain nearly any difference, so the total must also be
    // nearly unchanged.
    const bool crowded = margins.count > inquiry.rows().count / crowdedEdgesOneIn;
    const double mayLeave = crowded ? std::min(margins.outer, moved / maxLeavingOneIn) : margins.outer;
    if (inquiry.reduction().reduce == Reduce::Sum && reached == replay.wrong.size() &&
        net <= mayLeave + slack) {
        inquiry.offer(
            {.finding =
                 {.cause = Cause::EdgeRounding,
                  .explanation = std::format(
                      "The {} that differ could all have traded with a neighbour some of the {} within "
                      "float32 rounding of an edge, though by no formula that was tried.",
                      counted(replay.wrong.size(), "bin"), counted(margins.count, "point")),
                  .fix = fix},
             .effect = Signature{}});
    }
}

} // namespace segscope::diagnosis
