// values-ignored, rounded-inputs and wrong-stride: the right bins get other values than the data's.
#include "core/diagnosis/inquiry.h"
#include "core/support/text.h"

#include <format>
#include <ranges>

namespace segscope::diagnosis {
namespace {

bool offerValues(const Inquiry& inquiry, Cause cause, std::string_view what, std::string fix,
                 Misread effect) {
    return inquiry.offerScreened(
        {.finding = {.cause = cause,
                     .explanation = std::format("{}: {}.", what, inquiry.example(inquiry.worstBin())),
                     .fix = std::move(fix),
                     .confidence = inquiry.replay.wrong.size() >= minTellingBins ? Confidence::Exact
                                                                                 : Confidence::Likely},
         .effect = std::move(effect)});
}

bool offerRoundedInputs(const Inquiry& inquiry) {
    constexpr Precision tf32{.name = "the 11 bits of TF32 or float16",
                             .digits = 11,
                             .leastNormal = precisions::float32.leastNormal,
                             .largest = precisions::float32.largest};
    constexpr auto fix = "Keep the values in their own type until they are added. A matrix product may use "
                         "TF32 unless that is turned off.";
    for (const Precision& precision :
         {precisions::float32, tf32, precisions::float16, precisions::bfloat16}) {
        const auto cut = [precision](double value, std::uint64_t /*position*/) {
            return value - std::fmod(value, 2 * precision.halfUlp(value));
        };
        const auto round = [precision](double value, std::uint64_t /*position*/) {
            return precision.round(value);
        };
        if (offerValues(
                inquiry, Cause::RoundedInputs,
                std::format("Nothing was lost, but each value was rounded to {} first", precision.name), fix,
                changingValues(round)) ||
            offerValues(
                inquiry, Cause::RoundedInputs,
                std::format("Nothing was lost, but each value was cut short to {} first", precision.name),
                fix, changingValues(cut))) {
            return true;
        }
    }
    // Fixed point leaves every sum on its grid.
    constexpr int maxFractionBits = 24;
    for (int bits = 0; bits <= maxFractionBits && inquiry.reduction().reduce != Reduce::Mean; ++bits) {
        const double scale = std::ldexp(1, bits);
        if (std::ranges::all_of(inquiry.replay.wrong, [&](std::uint32_t bin) {
                return inquiry.observed(bin) * scale == std::trunc(inquiry.observed(bin) * scale);
            })) {
            using Rounder = double (*)(double);
            return std::ranges::any_of(
                std::to_array<Rounder>({std::nearbyint, std::trunc, std::floor}), [&](Rounder toWhole) {
                    return offerValues(
                        inquiry, Cause::RoundedInputs,
                        bits == 0
                            ? "Each value was made a whole number first"
                            : std::format("Each value was made a multiple of 2^-{} first, as in fixed point",
                                          bits),
                        "Add the values as floats, or with more bits after the point.",
                        changingValues([=](double value, std::uint64_t /*position*/) {
                            return toWhole(value * scale) / scale;
                        }));
                });
        }
    }
    return false;
}

/// Where in an array a kernel looks for the element at some position.
struct Addressing {
    std::string description;
    std::function<std::uint64_t(std::uint64_t position)> of;
};

std::vector<Addressing> addressingsFor(const Rows& rows, const ops::SegmentArrays& arrays) {
    const std::uint64_t width = rows.width();
    // The last axis in memory: the columns, unless the reduced axis is the last.
    const std::uint64_t inner = width / arrays.order.outer;
    const std::uint64_t across = inner > 1 ? inner : rows.dataRows();
    const std::uint64_t down = rows.count / across;
    std::vector<Addressing> all{{"with a stride of 0, so that its first element stands for all",
                                 [](std::uint64_t /*position*/) { return std::uint64_t{0}; }},
                                {"with a stride of 2", [](std::uint64_t position) { return 2 * position; }}};
    if (width == 1 || down <= 1) {
        return all;
    }
    all.push_back({"as if it were in column-major order",
                   [=](std::uint64_t position) { return position % across * down + position / across; }});
    all.push_back({"as if it were in row-major order, from memory that is column-major",
                   [=](std::uint64_t position) { return position % down * across + position / down; }});
    all.push_back({"with a stride of 0 between columns",
                   [=](std::uint64_t position) { return position / across * across; }});
    for (const std::uint64_t pitch : {std::uint64_t{0}, std::uint64_t{1}, across - 1, across + 1, across / 2,
                                      2 * across, std::bit_ceil(across), (across + 3) / 4 * 4}) {
        if (pitch != across) {
            all.push_back(
                {std::format("with its rows {} elements apart, and not {}", grouped(pitch), grouped(across)),
                 [=](std::uint64_t position) { return position / across * pitch + position % across; }});
        }
    }
    return all;
}

void offerStrides(const Inquiry& inquiry, const ops::SegmentArrays& arrays, const Values& data) {
    constexpr auto fix = "Use the array's own strides, or make it contiguous before the call.";
    const std::vector<Addressing> addressings = addressingsFor(inquiry.rows(), arrays);
    const auto at = [](const Values& values, std::uint64_t position) {
        return position < values.count ? numberOf(values[position], values.type) : 0;
    };
    for (const Addressing& addressing : addressings) {
        if (offerValues(inquiry, Cause::WrongStride, "The data is read " + addressing.description, fix,
                        changingValues([=, of = addressing.of](double /*value*/, std::uint64_t position) {
                            return at(data, of(position));
                        }))) {
            return;
        }
    }
    // Those that transpose, and the one that takes each row's first id for all its values.
    for (const Addressing& addressing :
         addressings | std::views::drop(2) | std::views::take(arrays.idForEachValue ? 3 : 0)) {
        const auto reread = [=, ids = arrays.ids, of = addressing.of](std::uint64_t position,
                                                                      std::span<Row> block) {
            for (Row& row : block) {
                row.ix = floorIndex(at(ids, of(position++)));
            }
        };
        if (inquiry.offer({.finding = {.cause = Cause::WrongStride,
                                       .explanation = std::format("The array of ids is read {}.",
                                                                  addressing.description),
                                       .fix = fix},
                           .effect = Misread{reread}})) {
            return;
        }
    }
}

} // namespace

void suspectMisread(const Inquiry& inquiry) {
    const Rows& rows = inquiry.rows();
    if (!rows.weighted ||
        offerValues(inquiry, Cause::ValuesIgnored, "Each row added 1, and not its value",
                    "Pass the values to the kernel, and add them in place of 1.",
                    changingValues([](double /*value*/, std::uint64_t /*position*/) { return 1.0; })) ||
        (!inquiry.statistics.whole && offerRoundedInputs(inquiry))) {
        return;
    }
    if (rows.arrays && rows.arrays->unmultiplied &&
        offerValues(
            inquiry, Cause::ValuesIgnored, "Each row was added without its factor",
            "Multiply each row by its factor before it is added.",
            changingValues([data = *rows.arrays->unmultiplied](double /*value*/, std::uint64_t position) {
                return numberOf(data.values[position], data.values.type);
            }))) {
        return;
    }
    if (rows.arrays && rows.arrays->data && !inquiry.statistics.constant()) {
        offerStrides(inquiry, *rows.arrays, *rows.arrays->data);
    }
}

} // namespace segscope::diagnosis
