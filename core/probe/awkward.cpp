#include "core/probe/awkward.h"

#include "core/sum/oracle.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace segscope::ops {
namespace {

enum class Style : std::uint8_t { Ordinary, AnyBits, Cancelling, Tiny, Ties, NotFinite };
constexpr std::uint64_t styles = 6;

class Maker {
public:
    explicit Maker(std::uint64_t seed)
        : random_(seed), type_(static_cast<ElementType>(seed % elementFormats.size())) {}

    Arguments argumentsFor(const Operator& op, std::uint64_t leastRows) {
        if (op.accepts("edges")) {
            return forSearch(leastRows);
        }
        const Dimensions slice = axes(below(3));
        const std::uint64_t count = leastRows + (below(8) == 0 ? below(3) : below(900));
        const std::uint64_t rows = 1 + below(below(2) == 0 ? 4 : 200);
        if (op.accepts("offsets")) {
            const Dimensions shape{count, 2 + below(4)};
            return {.data = data(shape),
                    .ids = indices(shape, {rows}, true),
                    .segments = rows,
                    .reduce = std::array{Reduce::Sum, Reduce::Mean, Reduce::Min, Reduce::Max}[below(4)],
                    .rules = {.dim = 0}};
        }
        if (op.accepts("shape")) {
            const Dimensions bounds = joined(Dimensions{rows}, axes(below(3)));
            return {.data = data(joined(Dimensions{count}, slice)),
                    .indices = indices({count, bounds.size()}, bounds, true),
                    .shape = joined(bounds, slice)};
        }
        if (op.accepts("indices")) {
            const std::uint64_t segments = 1 + below(30);
            return {.data = data(joined(Dimensions{rows}, slice)),
                    .ids = sorted(indices({count}, {segments}, false)),
                    .indices = indices({count}, {rows}, false),
                    .segments = below(2) == 0 ? std::optional(segments + 1) : std::nullopt};
        }
        const Dimensions idShape = below(3) == 0 ? Dimensions{3, count / 3} : Dimensions{count};
        Array ids = indices(idShape, {rows}, true);
        if (op.accepts("segments")) {
            return {.data = data(joined(idShape, slice)), .ids = std::move(ids), .segments = rows};
        }
        return {.data = data(joined(Dimensions{rows}, slice)), .ids = std::move(ids)};
    }

    Array array(ElementType type, const Dimensions& shape, Style style) {
        ArrayBuilder builder(type, shape);
        for (std::size_t i = 0; i < elementCount(shape); ++i) {
            builder.set(i, formatOf(type).isFloat() ? floatBits(type, style) : integerBits(type, style));
        }
        return std::move(builder).finish();
    }

private:
    std::uint64_t below(std::uint64_t count) { return random_() % count; }

    Dimensions axes(std::uint64_t rank) {
        Dimensions shape(rank);
        std::ranges::generate(shape, [&] { return below(30) == 0 ? 0 : 1 + below(4); });
        return shape;
    }

    Array data(const Dimensions& shape) { return array(type_, shape, static_cast<Style>(below(styles))); }

    std::uint64_t floatBits(ElementType type, Style style) {
        const ElementFormat& format = formatOf(type);
        const std::uint64_t sign = random_() & format.signBit();
        if (style == Style::AnyBits) {
            return sign | below(format.infinity());
        }
        if (style == Style::Tiny) {
            return sign | below(std::uint64_t{2} << below(format.fractionBits + 1));
        }
        if (style == Style::Ties) {
            const int ulp = -static_cast<int>(format.fractionBits);
            const std::array exponents{0, 0, ulp, ulp - 1, ulp - 1, format.minExponent()};
            return sign | elementOf(std::ldexp(1.0, exponents[below(exponents.size())]), type);
        }
        if (style == Style::Cancelling && below(3) == 0) {
            return sign | format.largest();
        }
        if (style == Style::NotFinite && below(40) == 0) {
            return sign | (format.infinity() + (below(3) == 0 ? 1 + below(500) : 0));
        }
        return sign | elementOf(static_cast<double>(below(1'000'000)) / 30'001, type);
    }

    std::uint64_t integerBits(ElementType type, Style style) {
        const ElementFormat& format = formatOf(type);
        if (style == Style::AnyBits) {
            return below(20) == 0 ? format.lowest() : random_() & format.allBits();
        }
        const std::uint64_t magnitude = below(style == Style::Cancelling ? format.largest() / 64 : 100);
        return (below(2) == 0 ? magnitude : 0 - magnitude) & format.allBits();
    }

    /// Element i is checked against bounds[i % bounds.size()].
    Array indices(const Dimensions& shape, const Dimensions& bounds, bool someBad) {
        const ElementType type = below(2) == 0 ? ElementType::Int32 : ElementType::Int64;
        const bool bad = someBad && below(2) == 0;
        ArrayBuilder builder(type, shape);
        for (std::size_t i = 0; i < elementCount(shape); ++i) {
            const std::uint64_t bound = bounds[i % bounds.size()];
            // The last wraps to a good index if it is cut to 32 bits.
            const std::array<std::uint64_t, 4> wrong{bound, ~std::uint64_t{0}, formatOf(type).lowest(),
                                                     formatOf(type).signBit() / 2};
            builder.set(i, bound == 0 || (bad && below(20) == 0) ? wrong[below(wrong.size())] : below(bound));
        }
        return std::move(builder).finish();
    }

    /// Along the last axis. NaNs become zeros.
    static Array sorted(const Array& array) {
        const Values& values = array.values;
        std::vector<std::uint64_t> bits(values.count);
        for (std::size_t i = 0; i < bits.size(); ++i) {
            bits[i] = formatOf(values.type).isNan(values[i]) ? 0 : values[i];
        }
        ArrayBuilder builder(values.type, array.shape);
        for (std::size_t i = 0; i < bits.size(); ++i) {
            if (i % array.shape.back() == 0) {
                std::ranges::sort(std::span(bits).subspan(i, array.shape.back()), {},
                                  [&](std::uint64_t each) { return exactValueOf(each, values.type); });
            }
            builder.set(i, bits[i]);
        }
        return std::move(builder).finish();
    }

    Arguments forSearch(std::uint64_t leastRows) {
        const auto style = static_cast<Style>(below(styles));
        const ElementType edgeType =
            below(2) == 0 ? type_ : static_cast<ElementType>(below(elementFormats.size()));
        const Dimensions rows = axes(below(2));
        return {.data = array(type_, joined(rows, Dimensions{leastRows + below(400)}), style),
                .edges = sorted(array(edgeType, joined(rows, Dimensions{below(400)}), style))};
    }

    std::mt19937_64 random_;
    ElementType type_;
};

} // namespace

Array awkwardArray(ElementType type, const Dimensions& shape, std::uint64_t seed) {
    return Maker(seed).array(type, shape, static_cast<Style>(seed % styles));
}

Arguments awkwardArguments(const Operator& op, std::uint64_t seed, std::uint64_t leastRows) {
    return Maker(seed).argumentsFor(op, leastRows);
}

} // namespace segscope::ops
