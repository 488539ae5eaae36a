#include "tests/support/fault_kinds.h"

namespace segscope::test {
namespace {

using Commit = std::function<Damage(const Trial&, Dice&)>;

Damage withTimes(const Trial& trial, const std::function<int(const Item&)>& timesOf) {
    std::vector<int> times(trial.data.size());
    for (std::size_t i = 0; i < times.size(); ++i) {
        times[i] = timesOf(trial.item(i));
    }
    return {.observed = trial.run(times), .times = times};
}

/// `holds(item, trial)` picks the values that are added `times` times.
Commit adding(int times, bool (*holds)(const Item&, const Trial&)) {
    return [=](const Trial& trial, Dice& /*dice*/) {
        return withTimes(trial, [&](const Item& item) { return holds(item, trial) ? times : 1; });
    };
}

/// Runs the right kernel on an input that `change` has spoilt.
Commit misreading(void (*change)(Trial& seen, const Trial& given)) {
    return [=](const Trial& trial, Dice& /*dice*/) {
        Trial seen = trial;
        change(seen, trial);
        return Damage{.observed = seen.run()};
    };
}

/// `change(value, length, dice)` spoils each finished bin.
Commit spoiling(double (*change)(double value, std::size_t length, Dice&)) {
    return [=](const Trial& trial, Dice& dice) {
        std::vector<double> output = trial.run();
        for (std::size_t bin = 0; bin < output.size(); ++bin) {
            output[bin] =
                trial.setting.type.round(change(output[bin], trial.lengths[bin / trial.setting.width], dice));
        }
        return Damage{.observed = output};
    };
}

/// Rows at random, with `chance` for each.
Damage atRandom(const Trial& trial, Dice& dice, double chance, int times) {
    bool hit = false;
    return withTimes(trial, [&](const Item& item) {
        hit = item.column == 0 ? dice.uniform() < chance : hit;
        return hit ? times : 1;
    });
}

bool hasLaterTwin(const Item& item, const Trial& trial, std::size_t group) {
    const std::size_t end = std::min((item.row / group + 1) * group, trial.ids.size());
    return std::ranges::count(std::span(trial.ids).subspan(item.row + 1, end - item.row - 1),
                              trial.ids[item.row]) != 0;
}

Damage racing(const Trial& trial, Dice& dice) {
    std::vector<std::size_t> last(trial.setting.segments, 0);
    bool hit = false;
    return withTimes(trial, [&](const Item& item) {
        if (item.column == 0) {
            hit = item.place != 0 && item.row - last[item.id] < 200 && dice.below(2) == 0;
            last[item.id] = item.row;
        }
        return hit ? 0 : 1;
    });
}

Damage differencing(const Trial& trial, Dice& /*dice*/) {
    Trial wide = trial;
    wide.setting.type = precisions::float64;
    wide.setting.accumulator.reset();
    std::vector<double> output = wide.run();
    std::vector<double> totals(trial.setting.width);
    for (std::size_t bin = 0; bin < output.size() && trial.setting.reduce == Reduce::Sum; ++bin) {
        double& total = totals[bin % totals.size()];
        const double before = precisions::float32.round(total);
        total += output[bin];
        output[bin] = precisions::float32.round(total) - before;
    }
    return {.observed =
                trial.setting.type.digits == precisions::float32.digits && trial.setting.reduce == Reduce::Sum
                    ? output
                    : trial.run()};
}

Damage shortSums(const Trial& trial, Dice& /*dice*/) {
    Trial seen = trial;
    std::vector<int> times(trial.data.size());
    for (std::size_t i = 0; i < times.size(); ++i) {
        times[i] =
            trial.setting.reduce == Reduce::Mean && trial.item(i).place + 1 == trial.item(i).length ? 0 : 1;
        seen.data[i] *= times[i];
    }
    return {.observed = seen.run(), .times = times};
}

Damage inclusiveEnds(const Trial& trial, Dice& /*dice*/) {
    Trial seen = trial;
    const std::size_t width = trial.setting.width;
    std::vector times(trial.data.size(), 1);
    for (std::size_t row = 1; row < trial.ids.size() && trial.setting.spread == Spread::Sorted; ++row) {
        if (trial.ids[row] != trial.ids[row - 1]) {
            seen.ids.push_back(trial.ids[row - 1]);
            std::copy_n(&trial.data[row * width], width, std::back_inserter(seen.data));
            std::fill_n(&times[row * width], width, 2);
        }
    }
    return {.observed = seen.run(), .times = times};
}

Damage spoilingOneBin(const Trial& trial, Dice& dice) {
    std::vector<double> output = trial.run();
    double& bin = output[trial.setting.width + dice.below(output.size() - trial.setting.width)];
    bin = trial.setting.type.round(bin + 3 * dice.bell());
    return {.observed = output};
}

// clang-format off
std::vector<FaultKind> declareKinds() { // NOLINT(readability-function-cognitive-complexity): a table
    using enum Cause;
    using enum FaultKind::Group;
    using I = const Item&;
    using T = const Trial&;
    const Setting wide{.rows = 3000, .segments = 200, .width = 8};
    const Setting sorted{.spread = Spread::Sorted};
    const Setting busy{.spread = Spread::Skewed};
    const Setting positive{.weights = Weights::Positive};
    return {
        {Position, "the last thread of each group", {RowsSkipped}, adding(0, [](I i, T) { return i.row % 256 == 255; }), "Thread 255 of every group of 256 adds nothing"},
        {Position, "lane 0 of each warp", {RowsSkipped}, adding(0, [](I i, T) { return i.row % 32 == 0; }), "Thread 0 of every group of 32 adds nothing"},
        {Position, "the last warp of each group", {RowsSkipped}, adding(0, [](I i, T) { return i.row % 128 >= 96; }), "Threads 96 to 127 of every group of 128"},
        {Position, "the first and the last lane", {RowsSkipped}, adding(0, [](I i, T) { return i.row % 64 == 0 || i.row % 64 == 63; }), "Threads 0 and 63 of every group of 64"},
        {Position, "scattered lanes", {RowsSkipped}, adding(0, [](I i, T) { return (0x80412U >> (i.row % 32) & 1U) != 0; }), "Threads 1, 4, 10 and 19 of every group of 32"},
        {Position, "every third row", {RowsSkipped}, adding(0, [](I i, T) { return i.row % 3 == 2; }), "Row 2 of every 3"},
        {Position, "one group", {RowsSkipped}, adding(0, [](I i, T) { return i.row / 128 == 3; }), "Rows 384 to 511 were lost"},
        {Position, "one group of every grid", {RowsSkipped}, adding(0, [](I i, T) { return i.row / 64 % 8 == 7; }), "Threads 448 to 511 of every group of 512"},
        {Position, "one group of an odd grid", {RowsSkipped}, adding(0, [](I i, T) { return i.row / 256 % 11 == 1; }), "group 1 of every 11"},
        {Position, "the first rows", {RowsSkipped}, adding(0, [](I i, T) { return i.row < 200; }), "Rows 0 to 199 were lost"},
        {Position, "no stride loop", {RowsSkipped, ShortData, DroppedTail}, adding(0, [](I i, T) { return i.row >= 512; }), "Rows from 512 on were lost"},
        {Position, "the last row", {RowsSkipped, DroppedTail}, adding(0, [](I i, T t) { return i.row + 1 == t.setting.rows; }), "Row 24,999, the last, was lost"},
        {Position, "one row", {RowsSkipped}, adding(0, [](I i, T) { return i.row == 434; }), "Row 434 was lost"},
        {Position, "groups that overlap by a row", {RowsRepeated}, adding(2, [](I i, T) { return i.row % 256 == 0 && i.row != 0; }), "twice"},
        {Position, "a group that runs twice", {RowsRepeated}, adding(2, [](I i, T) { return i.row / 256 == 1; }), "Rows 256 to 511 were added twice"},
        {Position, "each group's last run", {RowsSkipped}, adding(0, [](I i, T t) { return t.ids[std::min(i.row | 127U, t.ids.size() - 1)] == t.ids[i.row] && (t.setting.spread == Spread::Sorted || i.row % 128 == 127); }), "each group's last run", sorted},
        {Position, "partial sums stored, not added", {RowsSkipped}, adding(0, [](I i, T t) { return t.setting.spread == Spread::Sorted && (i.row + i.length - 1 - i.place) / 256 != i.row / 256; }), "outside the last group", sorted},
        {Segment, "each segment's last row", {RowsSkipped}, adding(0, [](I i, T) { return i.place + 1 == i.length; }), "Each segment lacks its last row"},
        {Segment, "each segment's first row", {RowsSkipped}, adding(0, [](I i, T) { return i.place == 0; }), "Each segment lacks its first row"},
        {Segment, "each segment's first row twice", {RowsRepeated}, adding(2, [](I i, T) { return i.place == 0; }), "Each segment has its first row twice"},
        {Segment, "the last row of a mean's sum, but not of its count", {RowsSkipped}, shortSums, "not in the counts", {.reduce = Reduce::Mean}},
        {Segment, "a capacity of 64", {RowsSkipped}, adding(0, [](I i, T) { return i.place >= 64; }), "Only the first 64 rows of a segment count", busy},
        {Segment, "each segment's last group", {RowsSkipped}, adding(0, [](I i, T) { return i.place >= i.length / 8 * 8; }), "after a segment's last whole group of 8"},
        {Segment, "the upper lanes of a segment's warp", {RowsSkipped}, adding(0, [](I i, T) { return i.place % 32 >= 16; }), "rows 16 to 31 of every 32", busy},
        {Segment, "each segment's last tile, whole or not", {RowsSkipped}, adding(0, [](I i, T) { return i.place / 16 == (i.length - 1) / 16; }), "each segment's last group"},
        {Segment, "a tree that needs a power of two", {RowsSkipped}, adding(0, [](I i, T) { return i.place >= std::bit_floor(i.length); }), "past the largest power of two"},
        {Segment, "an inclusive end", {RowsRepeated}, inclusiveEnds, "the row after its last", sorted},
        {Segment, "long segments", {RowsSkipped}, adding(0, [](I i, T) { return i.length > 32; }), "Segments of more than 32 rows are never written"},
        {Segment, "a capped grid of segments", {RowsSkipped, IndexOverflow}, adding(0, [](I i, T t) { return i.id >= std::bit_floor(t.setting.segments - 1); }), "Segments from 512 on are never written"},
        {Segment, "the last segment", {RowsSkipped}, adding(0, [](I i, T t) { return i.id + 1 == t.setting.segments; }), "Segment 749 is never written"},
        {Segment, "odd segments", {RowsSkipped}, adding(0, [](I i, T) { return i.id % 2 == 1; }), "Segment 1 of every 2"},
        {Value, "negative values", {RowsSkipped, WrongIdentity}, adding(0, [](I i, T) { return i.value < 0; }), "Negative values are never added"},
        {Value, "small values", {RowsSkipped}, adding(0, [](I i, T) { return std::abs(i.value) < 0.125; }), "whose size is below 0.125"},
        {Value, "the tail of the columns", {ColumnsSkipped}, adding(0, [](I i, T t) { return i.column != 0 && i.column >= (t.setting.width - 1) / 2 * 2; }), "Columns from 6 on, of 8, are never added", wide},
        {Value, "every fourth column", {ColumnsSkipped}, adding(0, [](I i, T) { return i.column % 4 == 1; }), "Column 1 of every 4", wide},
        {Listed, "a dropped tail", {DroppedTail, RowsSkipped}, adding(0, [](I i, T t) { return i.row >= t.setting.rows / 256 * 256; }), "whole groups of 256"},
        {Listed, "a race within each warp", {Race, RowsSkipped}, adding(0, [](I i, T t) { return hasLaterTwin(i, t, 32); }), "in a group of 32 share a bin"},
        {Listed, "a race at random", {Race, RowsSkipped}, racing, "could collide", {.spread = Spread::Skewed, .weights = Weights::None}},
        {Listed, "a store", {Overwrite, RowsSkipped}, adding(0, [](I i, T) { return i.place + 1 != i.length; }), "kept just one"},
        {Listed, "an output that is untouched", {NeverWritten}, adding(0, [](I, T) { return true; }), "Every bin holds 0"},
        {Listed, "three runs into one output", {NotCleared}, adding(3, [](I, T) { return true; }), "3 times its sum"},
        {Listed, "a factor of 0.5", {Scaled}, spoiling([](double value, std::size_t, Dice&) { return value / 2; }), "0.5 times"},
        {Listed, "a factor of 1.37", {Scaled}, spoiling([](double value, std::size_t, Dice&) { return value * 1.37; }), "1.37 times"},
        {Listed, "a divisor that is one too high", {WrongDivisor}, [](T t, Dice& dice) { return t.setting.reduce != Reduce::Mean ? Damage{t.run()} : spoiling([](double value, std::size_t n, Dice&) { return value * static_cast<double>(n) / static_cast<double>(n + 1); })(t, dice); }, "one more than", {.reduce = Reduce::Mean}},
        {Listed, "a maximum that starts from 0", {WrongIdentity, RowsSkipped}, [](T t, Dice& dice) { return t.setting.reduce != Reduce::Max ? Damage{t.run()} : spoiling([](double value, std::size_t, Dice&) { return std::max(value, 0.0); })(t, dice); }, "starts from 0", {.rows = 2000, .reduce = Reduce::Max}},
        {Listed, "a maximum for a sum", {WrongReduction, Overwrite}, misreading([](Trial& seen, T) { seen.setting.reduce = Reduce::Max; }), "holds the maximum"},
        {Listed, "rows counted, not summed", {ValuesIgnored}, misreading([](Trial& seen, T) { std::ranges::fill(seen.data, 1); }), "added 1"},
        {Listed, "inputs in bfloat16", {RoundedInputs, Rounding}, misreading([](Trial& seen, T t) { std::ranges::transform(t.data, seen.data.begin(), [](double value) { return precisions::bfloat16.round(value); }); }), "rounded to bfloat16"},
        {Listed, "data in column-major order", {WrongStride}, misreading([](Trial& seen, T t) { for (std::size_t i = 0; i < t.data.size(); ++i) { seen.data[i] = t.data[i % t.setting.width * t.setting.rows + i / t.setting.width]; } }), "column-major", wide},
        {Listed, "int64 ids as int32", {WrongType}, misreading([](Trial& seen, T t) { for (std::size_t i = 0; i < t.ids.size(); ++i) { seen.ids[i] = i % 2 == 0 ? t.ids[i / 2] : 0; } }), "read as int32"},
        {Listed, "differences of a running total", {Cancellation}, differencing, "running total", positive},
        {Listed, "offsets that count from 1", {Shifted, RowsSkipped}, misreading([](Trial& seen, T) { seen.ids.insert(seen.ids.begin(), -1); seen.ids.pop_back(); }), "one row too late", sorted},
        {Listed, "a ReLU after the sum", {Saturation, RowsSkipped, WrongIdentity}, spoiling([](double value, std::size_t, Dice&) { return std::max(value, 0.0); }), "No bin goes below 0"},
        {Listed, "ids that are off by one", {Shifted}, misreading([](Trial& seen, T) { for (std::int64_t& id : seen.ids) { ++id; } }), "off by"},
        {Unlisted, "a few rows lost at random", {RowsSkipped}, [](T t, Dice& dice) { return atRandom(t, dice, 0.005, 0); }, "by no rule", wide},
        {Unlisted, "a tenth lost at random", {RowsSkipped}, [](T t, Dice& dice) { return atRandom(t, dice, 0.1, 0); }},
        {Unlisted, "rows repeated at random", {RowsRepeated}, [](T t, Dice& dice) { return atRandom(t, dice, 0.03, 2); }},
        {Unlisted, "rows sent to other segments", {}, misreading([](Trial& seen, T t) { for (std::size_t i = 7; i < t.ids.size(); i += 41) { seen.ids[i] = static_cast<std::int64_t>(i * 7919 % t.setting.segments); } })},
        {Unlisted, "values shifted by five rows", {}, misreading([](Trial& seen, T t) { std::ranges::rotate(seen.data, seen.data.begin() + 5 * static_cast<std::ptrdiff_t>(t.setting.width)); })},
        {Unlisted, "values squared", {}, misreading([](Trial& seen, T t) { for (double& value : seen.data) { value = t.setting.type.round(value * value); } })},
        {Unlisted, "rubbish in empty segments", {}, spoiling([](double value, std::size_t length, Dice& dice) { return length == 0 ? 40 * dice.bell() : value; })},
        {Unlisted, "rubbish added everywhere", {}, spoiling([](double value, std::size_t, Dice& dice) { return value + dice.bell(); })},
        {Unlisted, "a surplus in busy segments", {}, spoiling([](double value, std::size_t length, Dice& dice) { return length > 20 ? value + static_cast<double>(dice.between(10, 99)) : value; })},
        {Unlisted, "one spoilt bin", {}, spoilingOneBin},
    };
}
// clang-format on

/// Whether the trace has just the values that the damage has. One that leaves no mark may go either way.
bool hasTheRows(const diagnosis::Trace& trace, const Trial& trial, const Damage& damage) {
    const std::size_t width = trial.setting.width;
    std::vector<int> times(trial.data.size(), 1);
    trace.forEachWronged(ignoreProgress, [&](const diagnosis::WrongedRow& row) {
        std::fill_n(&times[row.row * width + row.column.value_or(0)], row.column ? 1 : width, row.fate.times);
        return true;
    });
    for (std::size_t i = 0; i < times.size(); ++i) {
        const bool leavesNoMark =
            trial.data[i] == 0 || (trial.setting.reduce == Reduce::Mean && trial.item(i).length == 1 &&
                                   times[i] * damage.times[i] != 0);
        if (times[i] != damage.times[i] && !leavesNoMark) {
            return false;
        }
    }
    return true;
}

} // namespace

std::span<const FaultKind> faultKinds() {
    static const std::vector<FaultKind> kinds = declareKinds();
    return kinds;
}

Grade gradeOf(const FaultKind& kind, const Trial& trial, const Damage& damage, const Result& result) {
    if (result.verdict() == Verdict::Match) {
        return Grade::Passed;
    }
    const Finding& first = result.diagnosis.findings.front();
    if (first.cause == Cause::Unexplained) {
        return Grade::Unexplained;
    }
    const bool named = std::ranges::count(kind.causes, first.cause) != 0;
    const auto& trace = result.diagnosis.trace;
    if (!trace) {
        return named ? Grade::Likely : Grade::WrongLikely;
    }
    // Which rows a store keeps depends on the order in which they ran, and its list says so.
    const bool listsRows =
        trace->total().wronged() != 0 && !damage.times.empty() && first.cause != Cause::Overwrite;
    const bool right = listsRows ? hasTheRows(*trace, trial, damage) : named;
    return right ? Grade::Exact : Grade::WrongExact;
}

} // namespace segscope::test
