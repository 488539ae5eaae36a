#include "core/probe/sweeps.h"

#include "core/probe/random.h"

#include <set>

namespace segscope::probe {
namespace {

/// Of vectors, warps, tiles and chunks.
constexpr auto usualSizes = std::to_array<std::uint64_t>(
    {2, 4, 8, 16, 32, 64, 96, 128, 192, 256, 384, 512, 768, 1000, 1024, 2048, 4096, 8192, 16'384});

constexpr std::uint64_t smallValues = 40'000;
constexpr std::uint64_t largeValues = 2'500'000;

/// A kernel may take time or memory in proportion to rows × segments, so no recipe has many of both.
class Sweeper {
public:
    Sweeper(const Spec& spec, const ValueType& type) : spec_(spec), type_(type) {}

    std::vector<Sweep> all() && {
        addSizes();
        addShapesOfSegments();
        addValues();
        addUses();
        addLargeInputs();
        std::erase_if(sweeps_, [](const Sweep& sweep) { return sweep.recipes.empty(); });
        return std::move(sweeps_);
    }

private:
    void begin(std::string_view name) {
        sweeps_.push_back({.name = name, .recipes = {}});
        seen_.clear();
    }

    void addAsGiven(Recipe recipe) {
        const std::uint64_t most = maxValues / recipe.features.value_or(1);
        const auto numbered = static_cast<std::uint64_t>(std::min(spec_.idType.limits().hi + 1, 0x1p32));
        recipe.rows = spec_.rows.clamp(std::min(recipe.rows, most));
        recipe.segments = spec_.segments.clamp(std::min({recipe.segments, most, numbered}));
        const bool tooWide = recipe.features && spec_.hasUsualFeatures() &&
                             std::max(recipe.rows, recipe.segments) > largeValues / *recipe.features;
        if (!tooWide && seen_.insert(recipe).second) {
            sweeps_.back().recipes.push_back(recipe);
        }
    }

    /// With the narrowest rows, and again with the next of the other widths that keeps it small.
    void add(Recipe recipe) {
        const Features narrowest = std::ranges::min(spec_.features);
        recipe.features = narrowest;
        const std::uint64_t widest =
            std::max({largeValues, spec_.rows.most, spec_.segments.most}) / narrowest.value_or(1);
        recipe.rows = std::min(recipe.rows, std::max<std::uint64_t>(widest, 1025));
        recipe.segments = std::min(recipe.segments, std::max<std::uint64_t>(widest, 1025));
        addAsGiven(recipe);
        for (std::size_t tries = 0; tries < spec_.features.size(); ++tries) {
            recipe.features = spec_.features[turn_++ % spec_.features.size()];
            if (recipe.features != narrowest &&
                std::max({recipe.rows, recipe.segments, spec_.rows.least, spec_.segments.least}) *
                        recipe.features.value_or(1) <=
                    smallValues) {
                addAsGiven(recipe);
                break;
            }
        }
    }

    void addSizes() {
        begin("ids that repeat");
        add({.rows = 4096, .segments = 200});
        begin("each id once");
        add({.rows = 2048, .segments = 2048, .ids = Ids::Distinct});
        begin("fewer ids than bins");
        add({.rows = 1024, .segments = 1537, .ids = Ids::Distinct});
        for (const auto& [name, past] : {std::pair{"one id short of whole groups", 0U},
                                         {"one id past whole groups", 2U},
                                         {"whole groups", 1U}}) {
            begin(name);
            for (const std::uint64_t size : usualSizes) {
                add({.rows = size + past - 1, .segments = 3 + size / 8 % 200});
                add({.rows = size + past - 1, .segments = 2 + size / 3 % 500, .ids = Ids::Sorted});
            }
        }
        begin("sizes at random");
        Random random(spec_.seed);
        for (unsigned i = 0; i < 24; ++i) {
            add({.rows = 1 + random.below(8U << (i % 10U)),
                 .segments = 1 + random.below(2U << (i % 9U)),
                 .ids = std::array{Ids::Skewed, Ids::Sorted, Ids::Gaps, Ids::Hot}[random.below(4)]});
        }
        begin("segments about the size of a tile");
        for (const std::uint64_t size : usualSizes) {
            for (const std::uint64_t segments : {size - 1, size, size + 1}) {
                if (size <= 1024 || segments > size) {
                    add({.rows = std::min<std::uint64_t>(segments, 1025),
                         .segments = segments,
                         .ids = size <= 1024 ? Ids::Distinct : Ids::Boundaries});
                }
            }
        }
        begin("rows of features");
        for (const Features features :
             spec_.features.size() > 1 ? std::span(spec_.features) : std::span<const Features>()) {
            addAsGiven({.rows = 131, .segments = 37, .features = features});
            addAsGiven({.rows = 5, .segments = 3, .ids = Ids::Cyclic, .features = features});
        }
    }

    void addShapesOfSegments() {
        begin("sorted runs");
        for (const std::uint64_t size : std::span(usualSizes).first(15)) {
            for (const std::uint64_t length : {size - 1, size, size + 1}) {
                if (std::has_single_bit(size)) {
                    const std::uint64_t segments = size < 64 ? 70 : 5;
                    add({.rows = length * segments, .segments = segments, .ids = Ids::Runs});
                }
            }
        }
        begin("ids in other orders");
        add({.rows = 1500, .segments = 100, .ids = Ids::Descending});
        for (const std::uint64_t segments : {2U, 32U, 33U, 256U}) {
            add({.rows = 1500, .segments = segments, .ids = Ids::Cyclic});
        }
        begin("empty segments");
        for (const std::uint64_t rows : {1U, 7U, 300U}) {
            add({.rows = rows, .segments = 9, .ids = Ids::Gaps});
            add({.rows = rows, .segments = 600, .ids = Ids::Gaps});
        }
        begin("one hot segment");
        for (const std::uint64_t rows : {33U, 257U, 1025U, 5000U}) {
            for (const Ids ids : {Ids::Hot, Ids::First, Ids::Last}) {
                add({.rows = rows, .segments = ids == Ids::First ? 1U : 7U, .ids = ids});
            }
        }
        for (const auto& [name, ids] :
             {std::pair{"negative ids", Ids::Negative}, {"ids past the last bin", Ids::TooLarge}}) {
            begin(name);
            if (spec_.dropsBadIds && (ids == Ids::TooLarge || spec_.idType.limits().lo < 0)) {
                add({.rows = 4096, .segments = 200, .ids = ids, .style = Style::Positive});
                add({.rows = 300, .segments = 9, .ids = ids});
                add({.rows = 1000, .segments = 1, .ids = ids}); // they interrupt a run
            }
        }
    }

    void addValues() {
        const auto addStyles = [&](std::string_view name, bool applies, std::initializer_list<Style> styles) {
            begin(name);
            for (const Style style : applies && !type_.onlyOnes ? styles : std::initializer_list<Style>()) {
                add({.rows = 1027, .segments = 150, .style = style});
                add({.rows = 701, .segments = 6, .ids = Ids::Sorted, .style = style});
            }
        };
        addStyles("values other than 1", true,
                  {Style::Positive, Style::WithZeros, Style::Rising, Style::Falling});
        addStyles("equal values", true, {Style::Ones});
        addStyles("negative values", type_.negative, {Style::Negative});
        addStyles(type_.exactUpTo > 0x1p24 ? "sums past 2^24" : "values with every digit", true,
                  {Style::Wide, Style::Long});
        addStyles("fractions, and tiny and huge values", type_.octaves != 0,
                  {Style::Fractions, Style::Tiny, Style::Huge});
    }

    void addUses() {
        begin("repeated calls");
        add({.rows = 20'000, .segments = 3, .ids = Ids::Hot, .style = Style::Positive, .calls = 5});
        add({.rows = 500, .segments = 300, .calls = 3});
        begin("no rows");
        if (spec_.rows.least == 0) {
            add({.rows = 0, .segments = 5});
        }
        begin("strided arrays");
        for (const Layout layout : {Layout::SpacedRows, Layout::SpacedValues, Layout::ByColumns}) {
            for (const std::uint64_t rows : {1000U, 37U}) {
                if (spec_.strided) {
                    add({.rows = rows, .segments = 50, .layout = layout});
                }
            }
        }
    }

    void addLargeInputs() {
        begin("ids past 16 bits");
        add({.rows = 512, .segments = 100'000, .ids = Ids::Boundaries});
        begin("hot bins, past 65,536");
        add({.rows = 140'001, .segments = 6, .ids = Ids::Hot, .style = Style::Positive});
        add({.rows = 70'001, .segments = 150, .ids = Ids::Sorted});
        begin("a million ids");
        if (spec_.rows.most > 140'001) {
            add({.rows = std::min(spec_.rows.most, maxValues), .segments = 37});
        }
        begin("the most segments");
        if (spec_.segments.most > 100'000) {
            add({.rows = 512, .segments = spec_.segments.most, .ids = Ids::Boundaries});
        }
    }

    const Spec& spec_;
    const ValueType& type_;
    std::vector<Sweep> sweeps_;
    std::set<Recipe> seen_;
    std::size_t turn_ = 0;
};

} // namespace

std::vector<Sweep> sweepsFor(const Spec& spec, const ValueType& type) {
    return Sweeper(spec, type).all();
}

} // namespace segscope::probe
