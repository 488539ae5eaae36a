#include "core/scatter/indexing.h"

#include "core/support/text.h"

#include <cmath>
#include <format>
#include <utility>

namespace segscope::ops {
namespace {

/// Nothing where it is out of range.
std::optional<std::uint64_t> indexOn(std::uint64_t length, std::int64_t index, bool wrapsNegative) {
    const std::uint64_t place = static_cast<std::uint64_t>(index) + (wrapsNegative && index < 0 ? length : 0);
    return place < length ? std::optional(place) : std::nullopt;
}

} // namespace

std::vector<std::int64_t> wholeNumbersOf(const Array& array, std::string_view name) {
    for (std::size_t i = 0; formatOf(array.values.type).isFloat() && i < array.values.count; ++i) {
        if (!holdsIntegers(array.values.slice(i, 1))) {
            throw InputError(std::format("{}{} = {} is not a whole number", name,
                                         formatPlace(placeOf(i, array.shape)),
                                         formatElement(array.values[i], array.values.type)),
                             name);
        }
    }
    return numbersOf<std::int64_t>(array.values);
}

void checkCopyFits(const Dimensions& shape) {
    if (elementCount(shape) > maxResultElements) {
        throw InputError(std::format(
            "this scatter needs a copy of shape {}, which is past the limit of {} (2^28) elements",
            formatShape(shape), grouped(maxResultElements)));
    }
}

Ids idsFromOffsets(const Array& offsets, std::uint64_t rows, std::uint64_t segments) {
    std::vector<std::int64_t> starts = wholeNumbersOf(offsets, "offsets");
    if (starts.size() != segments && starts.size() != segments + 1) {
        throw InputError(std::format("it has {}, and an output of {} needs {} or {}",
                                     counted(starts.size(), "offset"), counted(segments, "segment"),
                                     grouped(segments + 1), grouped(segments)),
                         "offsets");
    }
    for (std::size_t i = 0; i < starts.size(); ++i) {
        if (starts[i] < 0 || std::cmp_greater(starts[i], rows)) {
            throw InputError(
                std::format("offsets[{}] = {} is outside the {}", i, starts[i], counted(rows, "row")),
                "offsets");
        }
        if (i != 0 && starts[i] < starts[i - 1]) {
            throw InputError(std::format("offsets[{}] = {} follows {}, and offsets must not fall; if these "
                                         "are the segments' lengths, "
                                         "save their running total, from 0",
                                         i, starts[i], starts[i - 1]),
                             "offsets");
        }
    }
    checkCopyFits({rows});
    starts.resize(segments + 1, static_cast<std::int64_t>(rows));
    std::vector<std::int64_t> ids(rows, -1);
    std::vector<bool> ignored(rows, true);
    for (std::size_t segment = 0; segment < segments; ++segment) {
        std::fill(ids.begin() + starts[segment], ids.begin() + starts[segment + 1],
                  static_cast<std::int64_t>(segment));
    }
    std::fill(ignored.begin() + starts.front(), ignored.begin() + starts.back(), false);
    return {.ids = arrayOf(std::move(ids)), .ignored = std::move(ignored)};
}

Ids idsFromIndices(const Array& indices, std::span<const std::uint64_t> bounds, const ScatterRules& rules) {
    if (rules.ignoreId && bounds.size() > 1) {
        throw InputError(PARAMETER("ignore-id") " is for single ids, and these indices have several axes",
                         "ignore-id");
    }
    const std::vector<std::int64_t> all = wholeNumbersOf(indices, "indices");
    const std::uint64_t slices = elementCount(bounds);
    std::vector<std::int64_t> ids(all.size() / bounds.size());
    for (std::size_t row = 0; row < ids.size(); ++row) {
        std::uint64_t id = 0;
        bool inRange = true;
        for (std::size_t axis = 0; axis < bounds.size(); ++axis) {
            const auto index = indexOn(bounds[axis], all[row * bounds.size() + axis], rules.wrapNegativeIds);
            inRange = inRange && index.has_value();
            id = id * bounds[axis] + index.value_or(0);
        }
        ids[row] = static_cast<std::int64_t>(inRange ? id : slices);
    }
    Ids result{.ids = arrayOf(std::move(ids))};
    markIgnored(result.ignored, indices, rules, slices);
    return result;
}

Array positionsIn(const Dimensions& output, const Array& ids, std::size_t axis, bool wrapsNegative) {
    std::vector<std::int64_t> positions = wholeNumbersOf(ids, "ids");
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const auto index = indexOn(output[axis], positions[i], wrapsNegative);
        Dimensions place = placeOf(i, ids.shape);
        place[axis] = index.value_or(0);
        std::uint64_t position = 0;
        for (std::size_t each = 0; each < place.size(); ++each) {
            position = position * output[each] + place[each];
        }
        const std::int64_t outside =
            positions[i] < 0 && !wrapsNegative ? -1 : static_cast<std::int64_t>(elementCount(output));
        positions[i] = index ? static_cast<std::int64_t>(position) : outside;
    }
    return arrayOf(std::move(positions));
}

void markIgnored(std::vector<bool>& ignored, const Array& ids, const ScatterRules& rules,
                 std::uint64_t length) {
    if (!rules.ignoreId) {
        return;
    }
    const auto wrapped = [&](double id) {
        return rules.wrapNegativeIds && id < 0 ? id + static_cast<double>(length) : id;
    };
    ignored.resize(ids.values.count);
    for (std::size_t i = 0; i < ignored.size(); ++i) {
        ignored[i] = ignored[i] || wrapped(numberOf(ids.values[i], ids.values.type)) ==
                                       wrapped(static_cast<double>(*rules.ignoreId));
    }
}

Array gathered(const Array& data, std::size_t axis, const Array& indices, bool wrapsNegative,
               const std::vector<bool>& ignored) {
    const std::vector<std::int64_t> picks = wholeNumbersOf(indices, "indices");
    Dimensions shape = data.shape;
    const std::uint64_t length = std::exchange(shape[axis], picks.size());
    checkCopyFits(shape);
    const std::uint64_t outer = elementCount(std::span(shape).first(axis));
    const std::uint64_t inner = elementCount(std::span(shape).subspan(axis + 1));
    ArrayBuilder rows(data.values.type, shape);
    for (std::size_t row = 0; row < picks.size(); ++row) {
        const auto from = indexOn(length, picks[row], wrapsNegative);
        if (!from && row < ignored.size() && ignored[row]) {
            continue;
        }
        if (!from) {
            throw InputError(std::format("indices{} = {} is outside the {} of data",
                                         formatPlace(placeOf(row, indices.shape)), picks[row],
                                         counted(length, "row")),
                             "indices");
        }
        for (std::size_t column = 0; column < outer * inner; ++column) {
            rows.set((column / inner * picks.size() + row) * inner + column % inner,
                     data.values[(column / inner * length + *from) * inner + column % inner]);
        }
    }
    return std::move(rows).finish();
}

} // namespace segscope::ops
