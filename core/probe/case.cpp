#include "core/probe/case.h"

#include "core/support/text.h"

#include <format>
#include <ranges>

namespace segscope::probe {
namespace {

template <class Number>
std::string abridged(const std::vector<Number>& numbers) {
    constexpr std::size_t most = 12;
    const auto text = [](Number number) { return std::format("{}", number); };
    if (numbers.size() > most && std::ranges::count(numbers, numbers.front()) == std::ssize(numbers)) {
        return std::format("[{}] × {}", numbers.front(), grouped(numbers.size()));
    }
    return std::format("[{}{}]", listed(numbers | std::views::take(most), text),
                       numbers.size() > most ? std::format(", and {} more", grouped(numbers.size() - most))
                                             : "");
}

/// The largest power of two that divides it.
double grainOf(double value) {
    const Decoded decoded = decode(std::bit_cast<std::uint64_t>(value), formatOf(ElementType::Float64));
    return std::ldexp(1, decoded.exponent + std::countr_zero(decoded.magnitude));
}

/// Of a sum or a product: whether the terms of each sign in each bin add up to a number that the type holds.
bool partialResultsFit(const Case& input) {
    const bool product = input.reduce == Reduce::Prod;
    std::vector<std::array<double, 2>> totals(input.bins());
    double grain = input.type.octaves == 0 || product ? 1 : std::ldexp(1, input.type.octaves);
    bool sound = true; // the factors of a product are powers of two
    const auto add = [&](std::size_t bin, double value) {
        const double term = product ? std::log2(std::abs(value)) : value;
        sound = sound && (!product || (std::isfinite(term) && term == std::trunc(term)));
        if (term != 0 && bin != diagnosis::nowhere && sound) {
            totals[bin][term < 0 ? 0 : 1] += std::abs(term);
            grain = term == std::trunc(term) && grain <= 1 ? grain : std::min(grain, grainOf(term));
        }
    };
    for (std::size_t position = 0; position < input.values.size(); ++position) {
        add(input.binOf(position), input.values[position]);
    }
    for (std::size_t bin = 0; input.initial && bin < input.initial->size(); ++bin) {
        add(bin, (*input.initial)[bin]);
    }
    const double limit = product ? std::log2(input.type.exactUpTo) : input.type.exactUpTo * grain;
    return sound &&
           std::ranges::all_of(totals | std::views::join, [limit](double total) { return total <= limit; });
}

} // namespace

ValueType ValueType::of(const NumberType& values, const NumberType& sums) {
    // Wider values would find no more, and would fail a kernel that passes int64 through float64.
    ValueType type{.stored = values, .exactUpTo = 0x1p40};
    for (const NumberType& each : {values, sums}) {
        if (each.complex || each.kind == NumberType::Kind::Bool || each.kind >= NumberType::Kind::Time) {
            throw InputError("kernels are probed with integers and real floats, and not " + each.name(),
                             "dtype");
        }
        type.exactUpTo =
            std::min(type.exactUpTo, each.isFloat() ? each.precision().plateau() : each.limits().hi);
        type.negative = type.negative && each.limits().lo < 0;
        const int floatOctaves = each.is(ElementType::Float16) ? 4 : type.octaves;
        type.octaves = std::min(type.octaves, each.isFloat() ? floatOctaves : 0);
    }
    return type;
}

std::string Case::nameOf(std::size_t bin) const {
    return features ? "bin " + formatPlace(placeOf(bin, shapeOf(segments))) : std::format("bin {}", bin);
}

std::vector<std::uint32_t> Case::lengths() const {
    std::vector<std::uint32_t> rows(segments);
    for (const std::int64_t id : ids) {
        if (isGood(id)) {
            ++rows[static_cast<std::size_t>(id)];
        }
    }
    return rows;
}

bool Case::isExact() const {
    const auto fits = [&](double value) {
        return value == 0 || std::abs(value) <= type.exactUpTo * (type.octaves == 0 ? 1 : grainOf(value));
    };
    if (reduce == Reduce::Min || reduce == Reduce::Max) {
        return std::ranges::all_of(values, fits);
    }
    // A mean's count may be kept in the same type.
    if (reduce == Reduce::Mean && std::ranges::max(lengths()) >= type.exactUpTo) {
        return false;
    }
    return partialResultsFit(*this);
}

std::string sizeOf(const Case& input) {
    return std::format("{}{} and {}", counted(input.ids.size(), "row"),
                       input.features ? " of " + counted(*input.features, "value") : "",
                       counted(input.segments, "segment"));
}

std::string describe(const Case& input) {
    return std::format(
        "ids {}, values {}{}, {}{}{}", abridged(input.ids), abridged(input.values),
        input.features ? std::format(" in rows of {}", *input.features) : "",
        counted(input.segments, "segment"),
        input.initial ? ", initial output " + abridged(*input.initial) : "",
        input.layout == Layout::Packed
            ? ""
            : std::format(", strided ({})", layoutNames[static_cast<std::size_t>(input.layout)]));
}

} // namespace segscope::probe
