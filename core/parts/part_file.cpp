#include "core/parts/part_file.h"

#include "core/scatter/operators.h"

#include <format>

namespace segscope {
namespace {

static_assert(std::endian::native == std::endian::little);

using Word = std::uint64_t;

constexpr std::string_view magic = "segpart\n";
/// Version 2 adds the count of filtered rows. A part that has none is written as version 1.
constexpr Word version = 2;
constexpr Word mostAxes = 64;

/// Each step is one to one, so a change to any single word always changes the result.
Word checksumOf(std::string_view bytes) {
    Word sum = 0;
    for (Word word = 0; !bytes.empty(); bytes.remove_prefix(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        sum = std::rotl((sum ^ word) * 0x9E37'79B9'7F4A'7C15U, 32) + 1;
    }
    return sum;
}

void require(bool sound, std::string_view what) {
    if (!sound) {
        throw InputError(std::format("it is damaged: {}", what));
    }
}

struct PartWriter {
    void words(std::span<const Word> all) {
        bytes.append(reinterpret_cast<const char*>(all.data()), all.size_bytes());
    }
    void word(auto value) { words(std::array{static_cast<Word>(value)}); }
    void real(double value) { word(std::bit_cast<Word>(value)); }
    void text(std::string_view value) {
        word(value.size());
        bytes.append(value).append((sizeof(Word) - value.size() % sizeof(Word)) % sizeof(Word), '\0');
    }

    void axis(const UniformAxis& rule) {
        real(rule.interval().lo + 0.0); // so that -0 and 0 make the same file
        real(rule.interval().hi + 0.0);
    }
    void axis(const LowerBoundAxis& rule) {
        word(rule.edges().size());
        std::ranges::for_each(rule.edges(), [this](double edge) { real(edge); });
    }

    void axis(const EdgesAxis& rule) {
        word(rule.isGeometric());
        for (std::uint32_t i = 0; i <= rule.bins(); ++i) {
            real(rule.edge(i) + 0.0);
        }
    }
    void axis(const IntegerAxis& rule) {
        word(rule.first());
        word(rule.categories() ? rule.categories()->size() : 0);
        if (rule.categories()) {
            std::ranges::for_each(*rule.categories(), [this](const std::string& name) { text(name); });
        }
    }

    std::string bytes{magic};
};

struct PartReader {
    std::string_view take(std::size_t count) {
        require(count <= bytes.size() / sizeof(Word), "it ends too soon");
        return std::exchange(bytes, bytes.substr(count * sizeof(Word))).substr(0, count * sizeof(Word));
    }
    void words(std::span<Word> all) {
        std::ranges::copy(take(all.size()), reinterpret_cast<char*>(all.data()));
    }
    template <class T = Word>
    T word(T least = std::numeric_limits<T>::lowest(), T most = std::numeric_limits<T>::max()) {
        std::array<Word, 1> value{};
        words(value);
        const auto number = static_cast<T>(value[0]);
        require(static_cast<Word>(number) == value[0] && least <= number && number <= most,
                "a number is out of range");
        return number;
    }
    double real() { return std::bit_cast<double>(word()); }
    std::string text() {
        const Word size = word<Word>(0, bytes.size());
        return std::string(take((size + sizeof(Word) - 1) / sizeof(Word)).substr(0, size));
    }

    std::vector<double> reals(std::size_t count) {
        const std::string_view taken = take(count);
        std::vector<double> all(count);
        std::ranges::copy(taken, reinterpret_cast<char*>(all.data()));
        return all;
    }
    Axis axis() {
        const Word kind = word<Word>(0, std::variant_size_v<Axis::Kind> - 1);
        const auto bins = word<std::uint32_t>(1, maxBins);
        if (kind == 0) {
            return UniformAxis({.lo = real(), .hi = real()}, bins);
        }
        if (kind == 1) {
            return LowerBoundAxis(reals(word()), bins);
        }
        if (kind == 2) {
            const bool geometric = word<bool>();
            return EdgesAxis(reals(bins + std::size_t{1}), geometric);
        }
        const auto first = word(-IntegerAxis::farthest, IntegerAxis::farthest);
        std::vector<std::string> names(word<Word>(0, bytes.size() / sizeof(Word)));
        std::ranges::generate(names, [this] { return text(); });
        return IntegerAxis(
            first, bins,
            names.empty() ? nullptr : std::make_shared<const std::vector<std::string>>(std::move(names)));
    }

    std::string_view bytes;
};

/// In the order of the file.
auto linesOf(auto& partial) {
    auto& ledger = partial.ledger;
    auto& skipped = ledger.skipped;
    return std::array{&ledger.input,       &ledger.binned,  &skipped[0],    &skipped[1],
                      &skipped[2],         &skipped[3],     &skipped[4],    &skipped[5],
                      &ledger.noValue,     &ledger.badCell, &ledger.badRow, &partial.dropped.negative,
                      &partial.dropped.bad};
}

/// So that no file, however it was made, leads the rounding or a merge astray.
void checkPlan(const Part& part, const CellPlan& plan) {
    const CellLayout& layout = plan.layout;
    const bool ofOperator = !part.operatorName.empty();
    const bool needsSum = plan.reduce == Reduce::Sum || plan.reduce == Reduce::Mean || !plan.input.empty();
    const Extra extreme = extremeFor(plan.reduce);
    const bool extraFits =
        layout.extra == extreme || (layout.extra == Extra::NotFinite && extreme == Extra::None && needsSum);
    const bool integers = !formatOf(layout.type).isFloat() && layout.lowExponent == 0;
    const bool typeFits = plan.type == ElementType::Float64 ||
                          (formatOf(plan.type).isFloat() ? plan.type == layout.type : integers);
    const bool kindFits =
        ofOperator ? !part.binning && plan.input.empty() && plan.reduce != Reduce::Count
                   : (plan.reduce == Reduce::Count || !plan.input.empty()) && plan.shape.size() - 1 < maxAxes;
    const std::uint64_t bins = elementCount(plan.shape);
    require(needsSum == (layout.sumLimbs != 0) && extraFits && typeFits && kindFits &&
                (ofOperator ? bins <= ops::maxResultElements : bins - 1 < maxBins),
            "its header contradicts itself");
}

} // namespace

std::string formatPart(const Part& part) {
    const Partial& partial = *part.partial;
    const CellPlan& plan = partial.plan;
    const CellLayout& layout = plan.layout;
    PartWriter out;
    out.word(partial.ledger.filtered != 0 ? version : 1);
    out.text(part.operatorName);
    out.word(part.width);
    out.word(plan.shape.size());
    out.words(plan.shape);
    out.word(part.binning ? part.binning->axes().size() : 0);
    for (const Axis& axis : part.binning ? part.binning->axes() : std::span<const Axis>()) {
        out.word(axis.kind.index());
        out.word(axis.bins());
        std::visit([&](const auto& rule) { out.axis(rule); }, axis.kind);
    }
    for (const ColumnLabel& label : part.labels) {
        out.text(label.name);
        out.word(label.time);
    }
    out.word(plan.reduce);
    out.word(plan.type);
    out.word(plan.empty);
    out.word(layout.type);
    out.word(layout.lowExponent);
    out.word(layout.highExponent);
    out.word(layout.sumLimbs);
    out.word(layout.extra);
    for (const std::int64_t* line : linesOf(partial)) {
        out.word(*line);
    }
    if (partial.ledger.filtered != 0) {
        out.word(partial.ledger.filtered);
    }
    out.word(!plan.input.empty());
    out.words(plan.input);

    // Most bins of most parts are empty, so each run of 64 cells starts with a bit for each that follows.
    for (std::size_t first = 0; first < plan.cells(); first += 64) {
        const auto cellAt = [&](std::size_t i) {
            return std::span(partial.cells).subspan((first + i) * layout.limbs(), layout.limbs());
        };
        Word present = 0;
        for (std::size_t i = 0; i < 64 && first + i < plan.cells(); ++i) {
            present |= cellAt(i)[0] != 0 ? Word{1} << i : 0;
        }
        out.word(present);
        for (; present != 0; present &= present - 1) {
            out.words(cellAt(static_cast<std::size_t>(std::countr_zero(present))));
        }
    }
    out.word(checksumOf(out.bytes));
    return std::move(out.bytes);
}

Part parsePart(std::string_view bytes) {
    if (!bytes.starts_with(magic)) {
        throw InputError(bytes.empty() ? "it is empty, and so is no partial result"
                                       : "it is no partial result, or its first bytes are damaged");
    }
    PartReader in{.bytes = bytes.substr(magic.size())};
    const Word saved = in.word();
    if (saved == 0 || saved > version) {
        throw InputError(std::format("it is damaged, or a newer segscope saved it: its version is {}, and "
                                     "this one reads up to version {}",
                                     saved, version));
    }
    const std::size_t body = bytes.size() - sizeof(Word);
    require(bytes.size() % sizeof(Word) == 0 && !in.bytes.empty() &&
                PartReader{.bytes = bytes.substr(body)}.word() == checksumOf(bytes.substr(0, body)),
            "its checksum does not match, so it was cut short or changed");
    in.bytes.remove_suffix(sizeof(Word));

    Part part;
    Partial partial{};
    CellPlan& plan = partial.plan;
    const std::string name = in.text();
    part.operatorName = name.empty() ? "" : ops::findOperator(name).name;
    part.width = in.word();
    plan.operatorWidth = name.empty() ? std::nullopt : std::optional(part.width);
    plan.shape.resize(in.word<Word>(0, mostAxes));
    in.words(plan.shape);
    std::vector<Axis> axes;
    std::generate_n(std::back_inserter(axes), in.word<Word>(0, maxAxes), [&] { return in.axis(); });
    if (!axes.empty()) {
        part.binning.emplace(std::move(axes), plan.shape);
    }
    for (ColumnLabel& label : part.labels) {
        label = {.name = in.text(), .time = in.word<bool>()};
    }
    plan.reduce = in.word(Reduce::Count, Reduce::Max);
    plan.type = in.word(ElementType::Float16, ElementType::Int64);
    plan.empty = in.word();
    CellLayout& layout = plan.layout;
    layout.type = in.word(ElementType::Float16, ElementType::Int64);
    layout.lowExponent =
        in.word(formatOf(ElementType::Float64).minExponent(), std::numeric_limits<double>::max_exponent);
    layout.highExponent = in.word(layout.lowExponent, std::numeric_limits<double>::max_exponent);
    layout.sumLimbs = in.word<std::uint32_t>(0, layout.limbsForSumOf(maxMergedRows));
    layout.extra = in.word(Extra::None, Extra::Max);
    for (std::int64_t* line : linesOf(partial)) {
        *line = in.word<std::int64_t>(0, maxMergedRows);
    }
    partial.ledger.filtered = saved > 1 ? in.word<std::int64_t>(1, maxMergedRows) : 0;
    plan.input.resize(in.word<bool>() ? layout.limbs() : 0);
    in.words(plan.input);
    checkPlan(part, plan);

    require(plan.cells() / 64 <= in.bytes.size() / sizeof(Word), "it ends too soon");
    partial.cells = largeVector<Limb>(plan.cells() * layout.limbs());
    for (std::size_t first = 0; first < plan.cells(); first += 64) {
        for (Word present = in.word(); present != 0; present &= present - 1) {
            const std::size_t cell = first + static_cast<std::size_t>(std::countr_zero(present));
            require(cell < plan.cells(), "it has too many cells");
            in.words(std::span(partial.cells).subspan(cell * layout.limbs(), layout.limbs()));
        }
    }
    require(in.bytes.empty(), "it goes on past its last cell");
    part.partial = std::make_shared<const Partial>(std::move(partial));
    return part;
}

} // namespace segscope
