#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace segscope {

/// Among causes that fit equally well, the earlier is named first.
enum class Cause : std::uint8_t {
    WrongIdentity,
    NeverWritten,
    ShortData,
    LongData,
    DispatchLimit,
    Saturation,
    Overwrite,
    IntegerWrap,
    NegativeWrap,
    IdModulo,
    IdClamp,
    OpenUpperEdge,
    NanBinned,
    DroppedTail,
    PaddedTail,
    WrongDivisor,
    InitialIgnored,
    NotCleared,
    Transposed,
    Flipped,
    Shifted,
    IndexOverflow,
    EdgeRounding,
    ValuesIgnored,
    WrongReduction,
    WrongStride,
    WrongType,
    Scaled,
    RoundedInputs,
    Cancellation,
    ColumnsSkipped,
    RowsSkipped,
    RowsRepeated,
    Rounding,
    Race,
    Unexplained,
};

[[nodiscard]] constexpr std::string_view nameOf(Cause cause) {
    constexpr std::array names{
        "wrong-identity",  "never-written",   "short-data",    "long-data",      "dispatch-limit",
        "saturation",      "overwrite",       "integer-wrap",  "negative-wrap",  "id-modulo",
        "id-clamp",        "open-upper-edge", "nan-binned",    "dropped-tail",   "padded-tail",
        "wrong-divisor",   "initial-ignored", "not-cleared",   "transposed",     "flipped",
        "shifted",         "index-overflow",  "edge-rounding", "values-ignored", "wrong-reduction",
        "wrong-stride",    "wrong-type",      "scaled",        "rounded-inputs", "cancellation",
        "columns-skipped", "rows-skipped",    "rows-repeated", "rounding",       "race",
        "unexplained"};
    static_assert(names.size() == static_cast<std::size_t>(Cause::Unexplained) + 1);
    return names[static_cast<std::size_t>(cause)];
}

enum class Confidence : std::uint8_t {
    Exact,  ///< a replay matches every bin, and could hardly do so by chance
    Likely, ///< only the signature fits
    Unexplained,
};

[[nodiscard]] constexpr std::string_view nameOf(Confidence confidence) {
    constexpr std::array names{"exact", "likely", "unexplained"};
    return names[static_cast<std::size_t>(confidence)];
}

/// How a finding stands to the one before it.
enum class Relation : std::uint8_t {
    First,
    And, ///< both are present
    Or,  ///< it starts another account, which fits as well
};

/// What a fault was fitted with, such as its "group_size".
struct Parameter {
    std::string_view name; ///< empty where there is none
    std::int64_t value = 0;
};

struct Finding {
    Cause cause = Cause::Unexplained;
    std::string explanation;
    std::string fix;
    Parameter parameter{};
    Confidence confidence = Confidence::Exact;
    Relation relation = Relation::First;
};

namespace diagnosis {
class Trace;
} // namespace diagnosis

struct Diagnosis {
    std::vector<Finding> findings;                   ///< the best first
    std::shared_ptr<const diagnosis::Trace> trace{}; ///< where the first account is exact
};

} // namespace segscope
