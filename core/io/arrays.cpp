#include "core/io/arrays.h"

#include <cmath>
#include <format>
#include <ranges>

namespace segscope::io {
namespace {

/// Text is read as float64, which holds integers exactly only up to 2^53.
void checkExactIntegers(const StoredArray& text) {
    const Array array = text.as(ElementType::Float64);
    for (std::size_t i = 0; i < array.values.count; ++i) {
        const double value = array.values.numberAt<ElementType::Float64>(i);
        if (value != std::trunc(value) || std::abs(value) >= 0x1p53) {
            throw InputError(
                std::format("element {} is {}", formatPlace(placeOf(i, array.shape)),
                            std::abs(value) >= 0x1p53
                                ? "too large: text is read as integers only below 2^53; save it as .npy"
                                : std::format("{}, which is no integer", value)));
        }
    }
}

bool hasNegative(const Values& integers) {
    return std::ranges::any_of(std::views::iota(std::size_t{0}, integers.count),
                               [&](std::size_t i) { return integers.integerAt(i) < 0; });
}

SavedArray numbersIn(const OpenArray& open) {
    const StoredArray& stored = open.array;
    const NumberType type =
        open.stated.value_or(stored.whole ? numberTypeOf(ElementType::Int64) : stored.type);
    ElementType holder = type.holder();
    if (!formatOf(holder).isFloat() && stored.type.kind == NumberType::Kind::Float) {
        checkExactIntegers(stored);
        holder = ElementType::Int64;
    }
    StoredArray packed = stored.packedAs(holder);
    if (stored.type.name() == "uint64" && hasNegative(packed.as(holder).values)) {
        packed = stored.packedAs(ElementType::Float64);
    }

    return {{.array = packed.as(packed.type.holder()), .type = type.name(), .precision = type.precision()},
            packed.file};
}

} // namespace

SavedArray readNumbers(FileOpener& files, const ArrayName& name, std::optional<Quotes> quotes) {
    try {
        return numbersIn(openArray(name, files.open(name.path), ignoreProgress, {.quotes = quotes}));
    } catch (const InputError& error) {
        throw InputError(std::format("{}: {}", name.label(), error.what()));
    }
}

SavedArray readSummands(FileOpener& files, const ArrayName& name, std::optional<Quotes> quotes) {
    SavedArray numbers = readNumbers(files, name, quotes);
    if (numbers.type == "uint64" && numbers.array.values.type == ElementType::Float64) {
        throw InputError(name.label() + ": it has a value of 2^63 or more, and integers must fit int64");
    }
    return numbers;
}

} // namespace segscope::io
