#pragma once

#include "core/data/source.h"
#include "core/diagnosis/axis_indexer.h"
#include "core/diagnosis/reduction.h"
#include "core/histogram/binning.h"
#include "core/scatter/operation.h"

namespace segscope::diagnosis {

inline constexpr std::uint32_t nowhere = ~0U;

/// One contribution, before its indices are checked.
struct Row {
    std::int64_t ix = 0; ///< its id, or its index along x
    std::int64_t iy = 0; ///< its column of the data, or its index along y
    double value = 1;
    double x = 0;
    double y = 0;
    bool skipped = false; ///< its weight is not finite, and such rows are left out
    bool ignored = false; ///< it has the ignored id, or lies outside the offsets

    [[nodiscard]] std::uint32_t binIn(Shape extent) const {
        const bool inside =
            std::bit_cast<std::uint64_t>(ix) < extent.nx() && std::bit_cast<std::uint64_t>(iy) < extent.ny();
        return inside && !skipped && !ignored ? static_cast<std::uint32_t>(ix * extent.ny() + iy) : nowhere;
    }
};

/// The bin of each of some rows, or `nowhere`, and its value.
struct Landed {
    std::vector<std::uint32_t> bins;
    std::vector<double> values;
};

/// The input of a reduction, whether points or ids. It is read afresh for each replay, so memory does not
/// grow with it.
struct Rows {
    std::uint64_t count = 0;
    Shape extent{1, 1}; ///< of the indices
    bool weighted = false;
    std::vector<Axis> axes{}; ///< none where the rows are ids
    std::optional<ops::SegmentArrays> arrays{};
    Reduction reduction{};
    /// Fills up to `cpu::blockRows` rows. Safe to call from several threads.
    std::function<void(std::uint64_t first, std::span<Row> rows)> read{};

    /// Where they all land, if that has been kept to spare the replays that move none of them.
    std::shared_ptr<const Landed> landed{};

    [[nodiscard]] bool arePoints() const { return !axes.empty(); }
    /// Whether they are points, in bins that a kernel could find by arithmetic.
    [[nodiscard]] bool haveEqualBins() const {
        return arePoints() &&
               std::ranges::all_of(axes, [](const Axis& axis) { return axis.uniform() != nullptr; });
    }
    /// For whatever outlives the diagnosis.
    [[nodiscard]] Rows withoutLandings() const {
        Rows copy = *this;
        copy.landed.reset();
        return copy;
    }
    [[nodiscard]] Row at(std::uint64_t position) const;

    // A row of the data may have several values, and each of those is a `Row` with a position of its own.
    [[nodiscard]] std::uint64_t width() const { return arrays ? arrays->width : 1; }
    [[nodiscard]] std::uint64_t dataRows() const { return (count + width() - 1) / width(); }
    [[nodiscard]] std::uint64_t rowOf(std::uint64_t position) const {
        if (!arrays || arrays->width == 1) {
            return position;
        }
        const std::uint64_t outer = arrays->order.outer;
        return outer == 1 ? position / width() : position / (width() / outer) % dataRows();
    }
    [[nodiscard]] std::uint64_t columnOf(std::uint64_t position) const;
    /// Whether the values of a row go to one segment together.
    [[nodiscard]] bool sharesIds() const { return arrays && arrays->width > 1 && !arrays->idForEachValue; }

    /// "12 of 300 ids", or of wide data "4 of 100 rows" where so many values make whole rows.
    [[nodiscard]] std::string share(std::uint64_t values) const;
    /// What the user would call one.
    [[nodiscard]] std::string_view noun() const;
};

/// With `Reduce::Count`, weights only decide which rows are skipped.
[[nodiscard]] Rows pointRows(const Source& source, const Binning& binning);

/// With `countOnly`, the data only decides which rows are skipped.
[[nodiscard]] Rows segmentRows(const ops::SegmentArrays& arrays, std::uint64_t segments,
                               bool countOnly = false);

/// What a kernel that takes ids sees: a point above the range has the number of bins for its id, and any
/// other that has no bin has -1.
[[nodiscard]] Rows asIds(const Rows& rows);

} // namespace segscope::diagnosis
