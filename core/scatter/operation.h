#pragma once

#include "core/data/array.h"
#include "core/data/shape.h"
#include "core/scatter/output_order.h"
#include "core/sum/partial.h"
#include "core/sum/reduce.h"

#include <optional>
#include <variant>

namespace segscope::ops {

inline constexpr std::uint64_t maxResultElements = std::uint64_t{1} << 28U;

/// Of an array that is read at random: gathered data, or edges.
inline constexpr std::uint64_t maxTableElements = (std::uint64_t{1} << 31U) - 1;

/// Indices that each pick a slice of `width` elements from an array whose leading axes are `bounds`. Element
/// j of slice r is *item* r * width + j, and the map gives each item a position in that array.
struct IndexMap {
    std::string name; ///< "ids" or "indices", for messages
    Array indices;    ///< `bounds.size()` integers for each slice
    Dimensions bounds;
    std::uint64_t width = 1;
    bool dropNegative = false; ///< a negative index is then dropped, and is not bad

    /// Each item has an index of its own, as in torch.scatter_add_, where otherwise a slice shares one.
    bool indexForEachItem = false;

    /// The items that share an index. An empty slice has one that leads nowhere, so that its index is still
    /// checked.
    [[nodiscard]] std::uint64_t itemsPerIndex() const {
        return indexForEachItem ? 1 : std::max<std::uint64_t>(width, 1);
    }
    [[nodiscard]] std::uint64_t indexCount() const { return indices.values.count / bounds.size(); }
    [[nodiscard]] std::uint64_t items() const { return indexCount() * itemsPerIndex(); }
};

/// The arrays of a scatter, in the order in which its caller gave them. The data has the shape (outer, rows,
/// inner), and the `outer` × `inner` values of a row are its columns. In a plain sum, data and ids need not
/// be equally long.
struct SegmentArrays {
    Values ids; ///< whole numbers, of any type
    std::optional<Values> data;
    std::uint32_t width = 1; ///< columns of the data
    std::shared_ptr<const void> owner;
    bool idForEachValue = false; ///< as `IndexMap::indexForEachItem`
    bool skipsNotFinite = false; ///< as `Scatter::skipsNotFinite`

    Reduce reduce = Reduce::Sum;
    OutputOrder order{};
    bool fromOffsets = false; ///< the program had CSR offsets, and no ids
    bool wrapsNegative = false;
    std::shared_ptr<const std::vector<bool>> ignored{}; ///< for each id, where any is
    std::optional<Array> initial{};                     ///< in segscope's own order
    bool excludesInitial = false;
    bool multiplied = false; ///< the data holds products, in float64 or int64, which a kernel would round
    std::optional<Array>
        unmultiplied{}; ///< the data before that, where there is a factor for each row or value
    /// Another axis that the shapes would also allow to be the reduced one.
    std::optional<std::uint64_t> rivalDim{};

    [[nodiscard]] bool isIgnored(std::uint64_t id) const { return ignored && (*ignored)[id]; }

    /// The values that the ids call for.
    [[nodiscard]] std::uint64_t items() const { return idForEachValue ? ids.count : ids.count * width; }
    /// Those that there are. Data that is too short is repeated if all its values are the same, and otherwise
    /// the last ids have no value.
    [[nodiscard]] std::optional<Values> values() const;
    /// Whether the result is anything but a count of the rows.
    [[nodiscard]] bool weighted() const;
};

/// result[map(i)] takes data[i], or data[source(i)].
struct Scatter {
    IndexMap map;
    std::optional<IndexMap> source;
    Reduce reduce = Reduce::Sum;
    bool skipsNotFinite = false;         ///< as a heatmap does; otherwise such a value spoils its own segment
    std::uint64_t itemsWithoutValue = 0; ///< the last ones, where the data is too short

    [[nodiscard]] std::uint64_t items() const { return map.items() - itemsWithoutValue; }
};

/// result[i] = data[map(i)], or 0.
struct Gather {
    IndexMap map;
};

/// result[i] is the number of edges below data[i]. With several rows of edges, each has its row of data.
struct Search {
    Array edges;
    std::uint64_t edgesPerRow = 0;
    std::uint64_t valuesPerRow = 0;
};

/// What to do with an index that is out of range. The default is TensorFlow's: an error on the CPU, and
/// ignored on the GPU.
enum class BadIndices : std::uint8_t { Default, Error, Ignore };

inline constexpr auto badIndicesNames = std::to_array<Named<BadIndices>>(
    {{"default", BadIndices::Default}, {"error", BadIndices::Error}, {"ignore", BadIndices::Ignore}});

/// The rows that were changed or added so that the engines could run a scatter, which its ledger must not
/// show. Each count is of indices.
struct Lowering {
    std::int64_t ignored = 0; ///< they were given the id -1
    double ignoredWeight = 0;
    std::int64_t initial = 0;        ///< the last rows, which hold the initial output
    std::int64_t initialDropped = 0; ///< those of them that were given the id -1
    OutputOrder order{};
    std::string firstBadIndex{}; ///< as the caller gave it: "ids[3] = 12"
};

/// A job on arrays of indices, with its arguments checked, in the terms that the engines run.
struct Operation {
    Array data;
    Dimensions resultShape;
    std::variant<Scatter, Gather, Search> step;
    ElementType resultType = data.values.type;

    /// The operator's. A segment sum that is audited, or shown as a heatmap, has none; its answer has the
    /// rows in each segment and a ledger of weights, as a histogram's does.
    std::string_view name{};
    BadIndices badIndices = BadIndices::Ignore;

    std::optional<double> empty{}; ///< by default, as `emptySegment` has it
    std::optional<Lowering> lowering{};

    /// Where a diagnosis can replay it.
    std::optional<SegmentArrays> arrays{};
    /// The rows and columns in which a program may have laid those sums out.
    std::optional<Shape> layout{};
};

/// The plan for a scatter, but for what a sum of its values needs.
[[nodiscard]] CellPlan outlineCells(const Operation& operation, const Scatter& scatter);

/// The cells that a scatter needs, or nothing of use for another step. It reads the data.
[[nodiscard]] CellPlan planCells(const Operation& operation, const Progress& progress = ignoreProgress);

/// The ledger of a scatter's input, and of the rows that reached no cell.
[[nodiscard]] Ledger ledgerOf(const Operation& operation, const Scatter& scatter, const IndexTally& dropped);

/// Takes what lowering did out of an engine's answer.
void undoLowering(const Operation& operation, Answer& answer);

/// For a step that adds nothing up. Every row that was not dropped counts as used.
[[nodiscard]] Answer answerOf(Array result, std::uint64_t rows, const IndexTally& dropped = {});

/// TensorFlow's result for a segment that has no values.
[[nodiscard]] std::uint64_t emptySegment(Reduce reduce, ElementType type);

/// How many are bad, and the first with its position and the shape. There must be one.
[[nodiscard]] std::string describeBadIndices(const Operation& operation, const IndexTally& tally);

} // namespace segscope::ops
