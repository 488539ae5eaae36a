#pragma once

#include "core/data/number_type.h"
#include "core/diagnosis/rows.h"
#include "core/support/error.h"

#include <utility>

/// Tests a segment reduction that can be called, whatever it is written in.
namespace segscope::probe {

/// The values in a row of the data. With none, the data is a vector.
using Features = std::optional<std::uint32_t>;

/// The values that a kernel can be given, so that it has nothing to round.
struct ValueType {
    NumberType stored = numberTypeOf(ElementType::Float32);
    double exactUpTo = 0x1p24; ///< every whole number up to this one is exact
    int octaves = 40;          ///< by which they may all be scaled, up or down; 0 for integers
    bool negative = true;
    bool onlyOnes = false; ///< the kernel counts rows

    /// For a kernel that adds such values in a type of `sums`.
    [[nodiscard]] static ValueType of(const NumberType& values, const NumberType& sums);
    [[nodiscard]] static ValueType of(const NumberType& values) { return of(values, values); }
};

/// The type's limits, but a double does not tell the greatest 64-bit integers apart, so 2^62 stands for them.
[[nodiscard]] inline Interval extremesOf(const NumberType& type) {
    const Interval limits = type.limits();
    return {.lo = limits.lo, .hi = type.isFloat() ? limits.hi : std::min(limits.hi, 0x1p62)};
}

/// How the data lies in memory. In the second and third, the ids are spaced too.
enum class Layout : std::uint8_t { Packed, SpacedRows, SpacedValues, ByColumns };

inline constexpr std::array layoutNames{"packed", "spaced rows", "spaced values", "by columns"};

/// One input of a kernel.
struct Case {
    std::vector<std::int64_t> ids{};
    std::vector<double> values{}; ///< a row for each id
    std::uint32_t segments = 1;
    Features features{};
    ValueType type{};
    Reduce reduce = Reduce::Sum;
    std::optional<std::vector<double>> initial{}; ///< a row for each segment
    bool excludesInitial = false;
    Layout layout = Layout::Packed;

    [[nodiscard]] std::size_t width() const { return features.value_or(1); }
    [[nodiscard]] std::size_t bins() const { return segments * width(); }
    /// Of an array of so many rows.
    [[nodiscard]] Dimensions shapeOf(std::uint64_t rows) const {
        return features ? Dimensions{rows, *features} : Dimensions{rows};
    }
    [[nodiscard]] bool isGood(std::int64_t id) const { return id >= 0 && std::cmp_less(id, segments); }
    /// Where a value belongs, or `diagnosis::nowhere`.
    [[nodiscard]] std::uint32_t binOf(std::size_t position) const {
        const std::int64_t id = ids[position / width()];
        return isGood(id)
                   ? static_cast<std::uint32_t>(static_cast<std::size_t>(id) * width() + position % width())
                   : diagnosis::nowhere;
    }
    /// "bin 3", or "bin [3, 1]".
    [[nodiscard]] std::string nameOf(std::size_t bin) const;
    /// The rows that each segment has.
    [[nodiscard]] std::vector<std::uint32_t> lengths() const;
    /// Whether the kernel's type holds every partial result, in any order.
    [[nodiscard]] bool isExact() const;
};

struct Output {
    ObservedArray bins;
    std::string complaint{}; ///< of a fault that the bins do not show, such as a write past their end
};

/// The kernel raised an exception, or its program failed. That is a finding.
class KernelError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// It may throw KernelError, or SubjectFailure where it cannot be called again.
using Kernel = std::function<Output(const Case&)>;

/// "3,001 rows of 3 values and 97 segments".
[[nodiscard]] std::string sizeOf(const Case& input);

/// "ids [3, 3], values [1, 1], 4 segments".
[[nodiscard]] std::string describe(const Case& input);

} // namespace segscope::probe
