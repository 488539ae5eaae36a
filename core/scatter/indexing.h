#pragma once

#include "core/scatter/arguments.h"

/// The ways in which libraries say where rows go, each turned into plain ids. All of these throw InputError.
namespace segscope::ops {

struct Ids {
    Array ids;
    std::vector<bool> ignored{}; ///< for each id; empty where none is
};

/// Refuses a number that is not whole. `name` must be a string literal.
[[nodiscard]] std::vector<std::int64_t> wholeNumbersOf(const Array& array, std::string_view name);

/// An id for each of `rows`, from `segments` + 1 offsets or `segments`. Rows outside the offsets are ignored.
[[nodiscard]] Ids idsFromOffsets(const Array& offsets, std::uint64_t rows, std::uint64_t segments);

/// Numbers the slices of an array whose leading axes are `bounds`. An index that is out of range on any axis
/// gets the id past the last.
[[nodiscard]] Ids idsFromIndices(const Array& indices, std::span<const std::uint64_t> bounds,
                                 const ScatterRules& rules);

/// For a scatter along `axis` whose ids cover only a part of the output: the position in it that each id
/// names.
[[nodiscard]] Array positionsIn(const Dimensions& output, const Array& ids, std::size_t axis,
                                bool wrapsNegative);

/// Marks the ids that the rules ignore, on an axis of `length`.
void markIgnored(std::vector<bool>& ignored, const Array& ids, const ScatterRules& rules,
                 std::uint64_t length);

/// The slices of `data` along `axis` that `indices` names. One that is `ignored` may be out of range, and
/// gives zeros.
[[nodiscard]] Array gathered(const Array& data, std::size_t axis, const Array& indices, bool wrapsNegative,
                             const std::vector<bool>& ignored);

/// Refuses a copy of more than `maxResultElements` values.
void checkCopyFits(const Dimensions& shape);

} // namespace segscope::ops
