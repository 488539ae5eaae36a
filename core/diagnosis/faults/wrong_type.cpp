// wrong-type: bits are taken for those of another type.
#include "core/diagnosis/inquiry.h"

#include <format>

namespace segscope::diagnosis {
namespace {

constexpr auto matchTheTypes = "Declare each buffer with the type that it has, and convert values where "
                               "their bits are now reinterpreted.";

Finding mistyped(const Inquiry& inquiry, std::string_view what) {
    return {.cause = Cause::WrongType,
            .explanation = std::format("{}: {}.", what, inquiry.example(inquiry.worstBin())),
            .fix = matchTheTypes,
            .confidence =
                inquiry.replay.wrong.size() >= minTellingBins ? Confidence::Exact : Confidence::Likely};
}

/// A way to store a number in some bits.
struct Coding {
    std::string_view name;
    std::uint32_t (*encode)(double value);
    double (*decode)(std::uint32_t bits);
};

constexpr Coding asFloat32{
    .name = "float32",
    .encode = [](double value) { return std::bit_cast<std::uint32_t>(static_cast<float>(value)); },
    .decode = [](std::uint32_t bits) -> double { return std::bit_cast<float>(bits); }};
constexpr Coding asInt32{
    .name = "int32",
    .encode =
        [](double value) {
            return static_cast<std::uint32_t>(std::abs(value) < 0x1p62 ? static_cast<std::int64_t>(value)
                                                                       : 0);
        },
    .decode = [](std::uint32_t bits) -> double { return static_cast<std::int32_t>(bits); }};
constexpr Coding asFloat16{
    .name = "float16",
    .encode = [](double value) { return static_cast<std::uint32_t>(elementOf(value, ElementType::Float16)); },
    .decode = [](std::uint32_t bits) { return numberOf(bits, ElementType::Float16); }};
constexpr Coding asBfloat16{
    .name = "bfloat16",
    .encode = [](double value) { return asFloat32.encode(precisions::bfloat16.round(value)) >> 16U; },
    .decode = [](std::uint32_t bits) { return asFloat32.decode(bits << 16U); }};

/// The arrays are of type `own`, and the kernel takes one of them, or both, for type `taken`.
bool offerRecoding(const Inquiry& inquiry, const Coding& own, const Coding& taken) {
    const auto misread = [own, taken](double value) { return taken.decode(own.encode(value)); };
    const auto miswritten = [own, taken](double value) { return own.decode(taken.encode(value)); };
    const Addition throughout{
        [=, reduction = inquiry.reduction()](Running& bin, double value, double /*observed*/) {
            Running inside{.sum = misread(bin.sum), .rows = bin.rows};
            reduction.fold(inside, misread(value));
            bin.sum = miswritten(inside.sum);
            return true;
        }};
    const std::uint32_t worst = inquiry.worstBin();
    const bool addsOrPicks = inquiry.reduction().isPlainSum() || inquiry.reduction().picks();
    if (inquiry.offerScreened(
            {.finding = mistyped(
                 inquiry, std::format("The bits of each {} value were read as {}", own.name, taken.name)),
             .effect = changingValues(
                 [misread](double value, std::uint64_t /*position*/) { return misread(value); })}) ||
        (addsOrPicks &&
         inquiry.offerScreened(
             {.finding = mistyped(
                  inquiry, std::format("The bits of {} values were {} as if they were {}", own.name,
                                       inquiry.reduction().picks() ? "compared" : "added", taken.name)),
              .effect = throughout}))) {
        return true;
    }
    // Only the sums of whole numbers have bits that do not depend on the order of adding.
    return inquiry.statistics.whole && miswritten(inquiry.expected(worst)) == inquiry.observed(worst) &&
           inquiry.offer({.finding = mistyped(inquiry, std::format("The bits of {} results were read as {}",
                                                                   taken.name, own.name)),
                          .effect = Store{.apply = miswritten}});
}

/// Element `i`, were an array of 64-bit elements one of twice as many halves.
std::uint32_t halfOf(const Values& values, std::uint64_t i) {
    return i / 2 < values.count ? static_cast<std::uint32_t>(values[i / 2] >> (i % 2 * 32U)) : 0;
}

bool offerHalves(const Inquiry& inquiry, const ops::SegmentArrays& arrays) {
    const Rows& rows = inquiry.rows();
    // Every other id is then the high half of a small one, which is 0.
    if (arrays.ids.type == ElementType::Int64 && !arrays.fromOffsets && inquiry.isWrong(0)) {
        const auto reread = [rows = rows.withoutLandings(), ids = arrays.ids,
                             each = arrays.idForEachValue](std::uint64_t position, std::span<Row> block) {
            for (Row& row : block) {
                row.ix = static_cast<std::int32_t>(halfOf(ids, each ? position++ : rows.rowOf(position++)));
            }
        };
        if (inquiry.offer(
                {.finding = mistyped(inquiry, "The int64 ids were read as int32, so every other row has the "
                                              "id 0, and the rest have those of the first half"),
                 .effect = Misread{reread}})) {
            return true;
        }
    }
    if (!arrays.data || formatOf(arrays.data->type).bytes() != sizeof(std::uint64_t) || arrays.multiplied) {
        return false;
    }
    const Coding& half = formatOf(arrays.data->type).isFloat() ? asFloat32 : asInt32;
    return inquiry.offerScreened(
        {.finding = mistyped(
             inquiry, std::format("The {} data was read as {}", formatOf(arrays.data->type).name, half.name)),
         .effect = changingValues([half, data = *arrays.data](double /*value*/, std::uint64_t position) {
             return half.decode(halfOf(data, position));
         })});
}

} // namespace

void suspectWrongType(const Inquiry& inquiry) {
    const Precision& precision = inquiry.evidence.precision;
    if (const auto& arrays = inquiry.rows().arrays; arrays && offerHalves(inquiry, *arrays)) {
        return;
    }
    if (precision.digits <= precisions::float16.digits) {
        const bool brain = precision.digits == precisions::bfloat16.digits;
        std::ignore = offerRecoding(inquiry, brain ? asBfloat16 : asFloat16, brain ? asFloat16 : asBfloat16);
    } else if (!offerRecoding(inquiry, asFloat32, asInt32) && inquiry.statistics.whole) {
        std::ignore = offerRecoding(inquiry, asInt32, asFloat32);
    }
}

} // namespace segscope::diagnosis
