#include "gpu/user/shader_run.h"

#include "core/cpu/blocks.h"
#include "core/support/text.h"

#include <format>

namespace segscope::gpu {
namespace {

/// Of a buffer that holds so many numbers: whole elements, and whole words.
std::size_t bufferBytes(const BufferType& type, std::size_t numbers) {
    const std::size_t unit = std::max<std::size_t>(type.stride, 4);
    return (numbers * type.numbers.bytes + unit - 1) / unit * unit;
}

std::size_t numbersInGuard(const BufferType& type) {
    return guardElements * type.stride / type.numbers.bytes;
}

/// What lies round the contents of a buffer.
template <class Number>
struct Margins {
    std::size_t guard = 0; ///< numbers at each end
    Number before = 0;
    Number after = 0;
    Number padding = after; ///< fills the last element or word up, and so counts in the buffer's length
};

template <class Number>
std::string bufferOf(const BufferType& type, std::span<const Number> numbers,
                     const Margins<Number>& margins) {
    std::vector<Number> all(margins.guard, margins.before);
    all.insert(all.end(), numbers.begin(), numbers.end());
    all.resize(bufferBytes(type, all.size()) / type.numbers.bytes, margins.padding);
    all.resize(all.size() + margins.guard, margins.after);
    return bytesAs(type.numbers, std::span<const Number>(all));
}

ObservedArray arrayIn(std::string bytes, const NumberType& type, std::size_t first, const Dimensions& shape) {
    const auto owner = std::make_shared<const std::string>(std::move(bytes));
    ObservedArray bins = numbersAt(&(*owner)[first * type.bytes], type, shape);
    bins.array.owner = bins.array.owner ? bins.array.owner : owner;
    return bins;
}

/// Splits the rows into batches that the device can take.
class Batcher {
public:
    Batcher(ShaderProcess& process, std::span<const GroupCount> groups, std::uint32_t segments,
            std::uint32_t width)
        : process_(process), groups_(groups), segments_(segments), width_(width) {
        const Limits& limits = process.limits();
        const std::size_t mostBins = limits.bufferBytes / process.interface().bins.numbers.bytes;
        if (const std::size_t bins = std::size_t{segments} * width; bins > mostBins) {
            throw InputError(std::format("{}: {} are past the limit of {} for a shader of your own",
                                         process.name(), counted(bins, "bin"), grouped(mostBins)));
        }
        rows = limits.batchRows / width;
        for (const GroupCount& count : groups) {
            if (count.of == Size::Count || count.of == Size::Values) {
                // Whole groups, so that only the last batch has a tail.
                const std::size_t unit = count.of == Size::Values ? width : 1;
                rows = std::min<std::size_t>(limits.groups, rows * unit / count.number) * count.number / unit;
            } else if (count.given(sizesOf(0)) > limits.groups) {
                throw InputError(std::format("{}: " PARAMETER("groups") " comes to {}, and the limit is {}",
                                             process.name(), grouped(count.given(sizesOf(0))),
                                             grouped(limits.groups)));
            }
        }
        if (process.device().software() && groups.size() == 1 && !groups[0].of) {
            rows =
                std::min(rows, softwareTurns * groups[0].number * process.interface().invocations() / width);
        }
        rows = std::max<std::size_t>(rows, 1);
    }

    void add(std::size_t count, std::string ids, std::string values, const std::function<void()>& waiting) {
        ShaderBatch batch{
            .ids = std::move(ids), .values = std::move(values), .sizes = sizesOf(count), .groups = {1, 1, 1}};
        std::ranges::transform(groups_, batch.groups.begin(),
                               [&](const GroupCount& each) { return each.given(batch.sizes); });
        batch.values.resize(std::max<std::size_t>(batch.values.size(), 4));
        process_.add(batch, waiting);
    }

    std::size_t rows; ///< in a full batch

private:
    [[nodiscard]] Sizes sizesOf(std::size_t count) const {
        const auto narrow = static_cast<std::uint32_t>(count);
        return {narrow, segments_, width_, narrow * width_};
    }

    ShaderProcess& process_;
    std::span<const GroupCount> groups_;
    std::uint32_t segments_;
    std::uint32_t width_;
};

/// A shader that takes no rows of features gets an id for each value.
std::uint32_t widthFor(const ShaderProcess& process, const diagnosis::Rows& rows) {
    const std::vector<probe::Features>& given = process.kernel().features;
    const bool wide = rows.sharesIds() && rows.arrays && rows.arrays->order.outer == 1 &&
                      (process.interface().takesFeatures || !given.empty());
    const auto width = static_cast<std::uint32_t>(wide ? rows.width() : 1);
    if (!given.empty() &&
        std::ranges::none_of(given, [&](probe::Features each) { return each.value_or(1) == width; })) {
        throw InputError(std::format("{}: each id has {}, which is not what " PARAMETER("features") " says",
                                     process.name(), counted(width, "value")));
    }
    return width;
}

/// `limits` are those of the shader's type of values, if it has one.
void checkValue(const ShaderProcess& process, Interval limits, double value, std::uint64_t row) {
    const std::optional<BufferType>& type = process.interface().values;
    if (type ? type->numbers.isFloat() ||
                   (value == std::trunc(value) && value >= limits.lo && value < limits.hi + 1)
             : value == 1) {
        return;
    }
    throw InputError(
        std::format("{}: row {} has the value {}, which {}; declare `values` at binding 1 as float",
                    process.name(), grouped(row), value,
                    type ? "the shader's integer type cannot hold" : "the shader has no buffer for"));
}

/// What leaves a reduction as it is.
double startOf(Reduce reduce, const NumberType& type) {
    if (reduce == Reduce::Min || reduce == Reduce::Max) {
        const double infinity = std::numeric_limits<double>::infinity();
        const Interval limits = type.isFloat() ? Interval{-infinity, infinity} : probe::extremesOf(type);
        return reduce == Reduce::Min ? limits.hi : limits.lo;
    }
    return reduce == Reduce::Prod ? 1 : 0;
}

/// In words, the write to a guard that is nearest to the bins, or nothing.
std::string strayWrite(std::string_view before, std::string_view after, const BufferType& type,
                       std::size_t bins) {
    const std::size_t guard = numbersInGuard(type);
    const std::size_t bytes = type.numbers.bytes;
    const auto changed = [&](std::size_t number) {
        return before.substr(number * bytes, bytes) != after.substr(number * bytes, bytes);
    };
    for (std::size_t distance = 0; distance < guard; ++distance) {
        if (changed(guard + bins + distance)) {
            return std::format("it writes to element {} of {}, past the end of its buffer", bins + distance,
                               counted(bins, "bin"));
        }
        if (changed(guard - 1 - distance)) {
            return std::format("it writes to element -{} of the bins, before the start of its buffer",
                               distance + 1);
        }
    }
    return {};
}

} // namespace

std::vector<GroupCount> groupsOf(const ShaderProcess& process) {
    const std::vector<GroupCount>& given = process.kernel().groups;
    return given.empty()
               ? std::vector{GroupCount{.of = Size::Values, .number = process.interface().groupSize[0]}}
               : given;
}

ObservedArray runOnRows(ShaderProcess& process, const diagnosis::Rows& rows, const Progress& progress) {
    const Interface& interface = process.interface();
    const std::uint32_t width = widthFor(process, rows);
    const std::uint32_t bins = rows.extent.bins();
    const std::vector<GroupCount> groups = groupsOf(process);
    Batcher batcher(process, groups, bins / width, width);
    // A bad id stays one when it is narrowed.
    const std::int64_t mostId = INT64_MAX >> (64 - 8 * interface.ids.numbers.bytes);
    if (const std::uint32_t segments = bins / width; segments > interface.ids.numbers.limits().hi) {
        throw InputError(std::format("{}: its ids are {}, too narrow for {}", process.name(),
                                     interface.ids.numbers.name(), counted(segments, "segment")));
    }
    const std::int64_t highest = std::max<std::int64_t>(mostId, bins / width);
    const Interval limits = interface.values.value_or(BufferType{}).numbers.limits();
    process.startBins(bufferBytes(interface.bins, bins));
    for (std::uint64_t first = 0; first < rows.count; first += batcher.rows * width) {
        std::vector<double> values(std::min(batcher.rows * width, rows.count - first));
        std::vector<std::int64_t> ids(values.size() / width);
        cpu::Block<diagnosis::Row> block;
        forEachChunk(values.size(), block.size(), ignoreProgress, [&](std::size_t offset, std::size_t count) {
            progress(first, rows.count);
            rows.read(first + offset, std::span(block).first(count));
            for (std::size_t i = 0; i < count; ++i) {
                const diagnosis::Row& row = block[i];
                ids[(offset + i) / width] =
                    std::clamp(row.ix < 0 ? row.ix : row.ix / width, -mostId - 1, highest);
                values[offset + i] = row.value;
                if (interface.values || row.binIn(rows.extent) != diagnosis::nowhere) {
                    checkValue(process, limits, row.value, (first + offset + i) / width);
                }
            }
        });
        batcher.add(ids.size(), bufferOf<std::int64_t>(interface.ids, ids, {.padding = -1}),
                    interface.values ? bufferOf<double>(*interface.values, values, {}) : "",
                    [&] { progress(first, rows.count); });
    }
    return arrayIn(process.readBins(), interface.bins.numbers, 0, {bins});
}

probe::Output runOnCase(ShaderProcess& process, const probe::Case& input,
                        std::span<const GroupCount> groups) {
    const Interface& interface = process.interface();
    Batcher batcher(process, groups, input.segments, static_cast<std::uint32_t>(input.width()));
    const double start = startOf(input.reduce, interface.bins.numbers);
    const double mark =
        start == 0 && input.reduce != Reduce::Max ? 77 : start; // a stray store of 0 shows too
    const std::size_t guard = numbersInGuard(interface.bins);
    const std::string before = bufferOf<double>(interface.bins, std::vector(input.bins(), start),
                                                {.guard = guard, .before = mark, .after = mark});
    process.startBins(before);
    for (std::size_t first = 0; first == 0 || first < input.ids.size(); first += batcher.rows) {
        const auto ids =
            std::span(input.ids).subspan(first, std::min(batcher.rows, input.ids.size() - first));
        const auto values =
            std::span(input.values).subspan(first * input.width(), ids.size() * input.width());
        // Each guard continues the run next to it, which also shows a kernel that looks for the run's end
        // there.
        const auto plausible = [&](std::size_t row) {
            return row < ids.size() ? std::clamp<std::int64_t>(ids[row], 0, input.segments - 1) : 0;
        };
        const double stray = input.reduce == Reduce::Prod ? 2 : 1;
        const std::int64_t last = plausible(ids.size() - 1);
        const Margins<std::int64_t> roundIds{.guard = numbersInGuard(interface.ids),
                                             .before = plausible(0),
                                             .after = last,
                                             .padding = interface.readsLength ? -1 : last};
        const Margins<double> roundValues{.guard = numbersInGuard(interface.values.value_or(interface.bins)),
                                          .before = stray,
                                          .after = stray};
        batcher.add(ids.size(), bufferOf(interface.ids, ids, roundIds),
                    interface.values ? bufferOf(*interface.values, values, roundValues) : "", [] {});
    }
    std::string after = process.readBins();
    std::string complaint = strayWrite(before, after, interface.bins, input.bins());
    try {
        return {.bins =
                    arrayIn(std::move(after), interface.bins.numbers, guard, input.shapeOf(input.segments)),
                .complaint = std::move(complaint)};
    } catch (const InputError& error) {
        throw probe::KernelError(error.what());
    }
}

} // namespace segscope::gpu
