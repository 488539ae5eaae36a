#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// Exact histograms, segment operators and audits, on arrays in memory. This is the library's one public
/// header; docs/library.md is its manual. Every function may be called from any thread, and uses every core.
namespace segscope {

/// Bad usage or bad input. The message is for the user, and names the place and the cause.
class InputError : public std::runtime_error {
public:
    /// `parameter` must be a string literal.
    explicit InputError(const std::string& message, std::string_view parameter = {})
        : std::runtime_error(message), parameter_(parameter) {}

    /// The parameter at fault, such as "ids". It is empty where no single one is.
    [[nodiscard]] std::string_view parameter() const { return parameter_; }

private:
    std::string_view parameter_;
};

enum class ElementType : std::uint8_t { Float16, Float32, Float64, Int32, Int64 };

template <class T>
concept Element = std::same_as<T, float> || std::same_as<T, double> ||
                  (std::signed_integral<T> && (sizeof(T) == 4 || sizeof(T) == 8));

template <Element T>
[[nodiscard]] constexpr ElementType elementTypeOf() {
    if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? ElementType::Float32 : ElementType::Float64;
    } else {
        return sizeof(T) == 4 ? ElementType::Int32 : ElementType::Int64;
    }
}

/// The length of each axis of an array.
using Dimensions = std::vector<std::uint64_t>;

/// An array in the caller's memory, which needs no alignment.
struct ArrayView {
    /// `first` is the element whose indices are all 0. Strides are in bytes, and may be negative or 0. With
    /// none, the array is in C order.
    ArrayView(const void* first, ElementType elementType, Dimensions lengths,
              std::vector<std::int64_t> byteStrides = {})
        : data(first), type(elementType), shape(std::move(lengths)), strides(std::move(byteStrides)) {}

    /// A std::vector, std::array or std::span, as a vector.
    template <std::ranges::contiguous_range Range>
        requires Element<std::ranges::range_value_t<Range>>
    ArrayView(const Range& elements)
        : ArrayView(std::ranges::data(elements), elementTypeOf<std::ranges::range_value_t<Range>>(),
                    {std::ranges::size(elements)}) {}

    const void* data;
    ElementType type;
    Dimensions shape;
    std::vector<std::int64_t> strides;
};

struct Interval {
    double lo = 0;
    double hi = 1;

    bool operator==(const Interval&) const = default;
};

/// What is made of the values that share a bin or a segment. A product cannot be exact, so only an audit
/// takes it. `Std` is the population's standard deviation, and only a histogram has one.
enum class Reduce : std::uint8_t { Count, Sum, Mean, Min, Max, Prod, Std };

/// Why a row is in no bin. The first reason that applies is the row's only one.
enum class Skip : std::uint8_t { NotFinite, BelowX, AboveX, BelowY, AboveY, BadId };
inline constexpr std::size_t skipCount = 6;

/// Where every input row went: input = binned + skipped + noValue + badCell + badRow + ignored + filtered +
/// unaccounted.
struct Ledger {
    std::int64_t input = 0;
    std::int64_t binned = 0;
    std::array<std::int64_t, skipCount> skipped{};
    std::int64_t noValue = 0;  ///< ids past the end of their data, in an audit
    std::int64_t badCell = 0;  ///< rows of a text file that have a cell that is not a number
    std::int64_t badRow = 0;   ///< rows of a text file that have the wrong number of cells
    std::int64_t ignored = 0;  ///< rows that have the ignored id, or lie outside the offsets
    std::int64_t filtered = 0; ///< rows of a file for which the filter is not true

    [[nodiscard]] std::int64_t& operator[](Skip reason) { return skipped[static_cast<std::size_t>(reason)]; }
    [[nodiscard]] std::int64_t operator[](Skip reason) const {
        return skipped[static_cast<std::size_t>(reason)];
    }
    [[nodiscard]] std::int64_t outside() const {
        const Ledger& rows = *this;
        return rows[Skip::BelowX] + rows[Skip::AboveX] + rows[Skip::BelowY] + rows[Skip::AboveY];
    }
    /// What a faulty kernel lost. It is negative where the kernel invented rows.
    [[nodiscard]] std::int64_t unaccounted() const {
        return input - binned - noValue - badCell - badRow - ignored - filtered -
               std::reduce(skipped.begin(), skipped.end());
    }

    bool operator==(const Ledger&) const = default;
};

enum class FloatType : std::uint8_t { BFloat16, Float16, Float32, Float64 };

/// What an audit allows. By default, a sum of whole numbers may only be rounded once, and other sums may
/// differ by as much as adding in the accumulator's type explains.
struct Tolerance {
    bool exact = false; ///< only the exact sum, rounded once to the observed type
    /// With either, |observed - reference| <= absolute + relative * |reference| is the only rule.
    std::optional<double> relative{};
    std::optional<double> absolute{};
    std::optional<FloatType>
        accumulator{};             ///< what the program claims to add in; by default, the observed type
    std::optional<double> empty{}; ///< what an empty bin holds; by default, any one of the usual values

    [[nodiscard]] bool isNumeric() const { return relative || absolute; }
    bool operator==(const Tolerance&) const = default;
};

/// One axis of a histogram, and each point's place on it.
struct Coordinate {
    ArrayView values;
    std::optional<std::uint64_t> bins{}; ///< by default 256, or in an audit as many as were observed
    std::optional<Interval> range{};     ///< by default, from the least value to the greatest
};

/// How another program laid out its histogram.
struct HistogramLayout {
    bool yFirst = false; ///< it is indexed [y, x]
    bool flow = false;   ///< it has a border of underflow and overflow bins
};

/// The input of a histogram.
struct Points {
    std::vector<Coordinate> axes; ///< x, or x and y
    std::optional<ArrayView> weights{};
    std::optional<Reduce> reduce{}; ///< by default, the sum where there are weights and otherwise the count
    HistogramLayout layout{};       ///< of an audited output
};

/// How a scatter treats its ids.
struct ScatterRules {
    std::optional<std::int64_t> dim{};      ///< the axis that is reduced, as in PyTorch
    std::optional<std::int64_t> ignoreId{}; ///< as PyTorch's padding_idx
    bool wrapNegativeIds = false; ///< they count from the end, as in NumPy, and are otherwise dropped
    bool excludeInitial = false;  ///< the initial output stays only where no row lands

    bool operator==(const ScatterRules&) const = default;
};

/// The input of a scatter that is to be audited. It needs `ids`, `offsets` or `indices`.
struct Segments {
    std::optional<ArrayView> ids{};
    std::optional<ArrayView> data{};         ///< by default, ones
    std::optional<std::uint64_t> segments{}; ///< by default, as many as were observed
    std::optional<ArrayView> offsets{};      ///< where each segment starts, in place of ids
    std::optional<ArrayView> indices{};      ///< the rows of data to gather; alone, those of a ScatterND
    std::optional<ArrayView> initial{};      ///< what the output held before
    std::optional<ArrayView> factor{};       ///< multiplies each row
    std::optional<Reduce> reduce{};          ///< by default, the sum
    ScatterRules rules{};
};

/// One of TensorFlow's operators, such as "unsorted-segment-sum", and the arguments that it takes.
struct OperatorCall {
    std::string_view name;
    std::optional<ArrayView> data{};
    std::optional<ArrayView> ids{};
    std::optional<ArrayView> indices{};
    std::optional<ArrayView> edges{};
    std::optional<std::uint64_t> segments{};
    std::optional<Dimensions> shape{};
    bool ignoreBadIndices = false; ///< drop an index that is out of range, which is otherwise an error

    // As in `Segments`, for the operators that scatter.
    std::optional<ArrayView> offsets{};
    std::optional<ArrayView> initial{};
    std::optional<ArrayView> factor{};
    std::optional<Reduce> reduce{};
    ScatterRules rules{};
    std::optional<double> empty{}; ///< what an empty segment is to hold
};

struct Result;

/// What a call found. It owns all that it gives, and is cheap to copy.
class Report {
public:
    explicit Report(std::shared_ptr<const Result> result) : result_(std::move(result)) {}

    /// The exact result, in C order. In an audit, that is the reference.
    [[nodiscard]] ArrayView array() const&;
    /// The same elements. Throws InputError unless they have this type.
    template <Element T>
    [[nodiscard]] std::span<const T> values() const& {
        const std::span<const std::byte> all = bytesAs(elementTypeOf<T>());
        return {reinterpret_cast<const T*>(all.data()), all.size() / sizeof(T)};
    }
    /// The edges of a histogram's axis, which are one more than its bins.
    [[nodiscard]] std::vector<double> edges(std::size_t axis) const;
    [[nodiscard]] const Ledger& ledger() const&;

    // A view of a temporary report would dangle, so these copy.
    template <Element T>
    [[nodiscard]] std::vector<T> values() const&& {
        return {values<T>().begin(), values<T>().end()};
    }
    [[nodiscard]] Ledger ledger() const&& { return ledger(); }
    void array() const&& = delete;

    /// False only where an audit found a difference.
    [[nodiscard]] bool ok() const;
    /// Of an audit that passed: about the largest share of the rows that could be lost at random, and still
    /// pass.
    [[nodiscard]] std::optional<double> sensitivity() const;
    /// The names of that difference's causes, the best first, such as "dropped-tail".
    [[nodiscard]] std::vector<std::string> causes() const;
    /// The verdict, its evidence and any causes, for people.
    [[nodiscard]] std::string text() const;
    /// The same for programs, as docs/report.md describes it.
    [[nodiscard]] std::string json() const;

private:
    [[nodiscard]] std::span<const std::byte> bytesAs(ElementType type) const;

    std::shared_ptr<const Result> result_;
};

// All of these throw InputError, and read their arrays only during the call.

[[nodiscard]] Report histogram(const Points& points);
[[nodiscard]] Report compute(const OperatorCall& call);

/// Judges another program's output, and explains any difference.
[[nodiscard]] Report audit(const ArrayView& observed, const Segments& input, const Tolerance& tolerance = {});
[[nodiscard]] Report audit(const ArrayView& observed, const Points& input, const Tolerance& tolerance = {});

/// The result for some of the rows, before any rounding, as the bytes of a .segpart file.
[[nodiscard]] std::string partial(const Points& points);
[[nodiscard]] std::string partial(const OperatorCall& call);
/// Gives the same bits as one call on all the parts' rows, in whatever order they come.
[[nodiscard]] Report merge(std::span<const std::string> parts);

} // namespace segscope
