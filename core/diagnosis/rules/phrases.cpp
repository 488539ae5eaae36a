#include "core/diagnosis/rules/phrases.h"

#include "core/diagnosis/inquiry.h"
#include "core/support/text.h"

#include <format>
#include <map>
#include <ranges>

namespace segscope::diagnosis::rules {
namespace {

std::string timesText(int times) {
    return times == 2 ? "twice" : std::format("{} times", times);
}

/// Words for the spans of a rule that share a number of times.
class Phrase {
public:
    Phrase(Key key, std::vector<Span> spans, const Rows& rows)
        : key_(key), spans_(std::move(spans)), rows_(rows), times_(spans_.front().times) {
        for (Span& span : spans_) {
            span.lo = key.isNumber() ? span.lo : std::max(span.lo, 0.0);
            span.hi = std::min(span.hi, classCount());
        }
    }

    [[nodiscard]] std::string text() const {
        if (key_.isYesOrNo()) {
            return answerText();
        }
        switch (key_.trait) {
        case Trait::Row:
        case Trait::Position:
            return inputText();
        case Trait::Place:
        case Trait::PlaceFromEnd:
            return placeText();
        case Trait::Column:
            return columnText();
        case Trait::Length:
            return std::format("{}s of {} rows are {}", bins(), lengthText(), written());
        case Trait::Value:
        case Trait::Magnitude:
            return std::format("{} are {}", valueText(), added());
        default:
            return std::format("{}{} {} {}", which(key_.trait == Trait::Bin ? "flat bin" : "segment"),
                               ofEvery(), is(), written());
        }
    }

private:
    [[nodiscard]] double classCount() const { return key_.classCount(rows_); }
    [[nodiscard]] const Span& span() const { return spans_.front(); }
    [[nodiscard]] bool isOne() const { return spans_.size() == 1 && span().hi == span().lo + 1; }
    [[nodiscard]] std::string_view is() const { return isOne() ? "is" : "are"; }
    [[nodiscard]] std::string_view bins() const { return rows_.arePoints() ? "bin" : "segment"; }
    [[nodiscard]] std::string added() const {
        return times_ == 0 ? "never added" : "added " + timesText(times_);
    }
    [[nodiscard]] std::string written() const { return times_ == 0 ? "never written" : added(); }
    [[nodiscard]] std::string ofEvery() const {
        return key_.period == 0 ? "" : " of every " + grouped(key_.period);
    }

    /// "row 5", "rows 5 to 9 and 12", "segments from 512 on".
    [[nodiscard]] std::string which(std::string_view noun, double unit = 1) const {
        constexpr std::size_t mostListed = 5;
        std::string list =
            std::string(noun) + (spans_.size() == 1 && span().hi - span().lo == unit ? " " : "s ");
        for (std::size_t i = 0; i < std::min(spans_.size(), mostListed); ++i) {
            const double lo = spans_[i].lo / unit;
            const double last = spans_[i].hi / unit - 1;
            list += std::array{"", ", ", " and "}[i == 0 ? 0U : 1U + (i + 1 == spans_.size() ? 1U : 0U)];
            if (key_.period == 0 && spans_[i].hi == classCount() && lo != last) {
                list += std::format("from {} on", formatAmount(lo));
            } else {
                list += lo == last ? formatAmount(lo)
                                   : std::format("{} to {}", formatAmount(lo), formatAmount(last));
            }
        }
        double more = 0;
        for (const Span& each : spans_ | std::views::drop(mostListed)) {
            more += (each.hi - each.lo) / unit;
        }
        return more != 0 ? std::format("{} and {} more", list, formatAmount(more)) : list;
    }

    /// The size of the groups that the spans are whole ones of, or 1.
    [[nodiscard]] double alignment() const {
        for (std::uint32_t size = maxGroupThreads; size >= warpLanes; size /= 2) {
            if (key_.period % size == 0 && std::ranges::all_of(spans_, [&](const Span& each) {
                    return std::fmod(each.lo, size) == 0 && std::fmod(each.hi, size) == 0;
                })) {
                return size;
            }
        }
        return 1;
    }

    [[nodiscard]] std::string inputText() const {
        constexpr std::uint32_t leastGroup = 16;

        const std::string_view noun = key_.trait == Trait::Position ? "value" : "row";
        const auto acts = [&](bool one) {
            return std::format("{} {}", one ? "adds" : "add",
                               times_ == 0 ? "nothing" : "everything " + timesText(times_));
        };
        const double size = key_.unit == 1 ? alignment() : 1;
        if (key_.unit > 1 || (key_.period > maxGroupThreads && size > 1)) {
            const std::string every = key_.period == 0 ? "" : " of every " + formatAmount(key_.period / size);
            return std::format("with {} {}s to a group, {}{} {}", formatAmount(size * key_.unit), noun,
                               which("group", size), every,
                               acts(spans_.size() == 1 && span().hi - span().lo == size));
        }
        if (key_.period >= leastGroup && key_.period <= maxGroupThreads && key_.period % leastGroup == 0) {
            return std::format("{} of every group of {} {}", which("thread"), grouped(key_.period),
                               acts(isOne()));
        }
        if (key_.period != 0) {
            return std::format("{}{}, counted from 0, {} {}", which(noun), ofEvery(), is(), added());
        }
        const bool last = isOne() && span().hi == classCount();
        return std::format(
            "{}{} {} {}{}", which(noun), last ? ", the last," : "", isOne() ? "was" : "were",
            times_ == 0 ? "lost" : added(),
            size > 1 && span().lo != 0 && spans_.size() == 1
                ? std::format(": {}, with {} to a group", which("group", size), formatAmount(size))
                : "");
    }

    [[nodiscard]] std::string placeText() const {
        const bool fromEnd = key_.trait == Trait::PlaceFromEnd;
        const auto endRows = [&](double count) {
            return std::format("{} {}", fromEnd ? "last" : "first",
                               count == 1 ? "row" : formatAmount(count) + " rows");
        };
        if (key_.period == 0 && spans_.size() == 1 && span().lo == 0) {
            return times_ == 0
                       ? std::format("each {} lacks its {}", bins(), endRows(span().hi))
                       : std::format("each {} has its {} {}", bins(), endRows(span().hi), timesText(times_));
        }
        if (key_.period == 0 && spans_.size() == 1 && std::isinf(span().hi) && times_ == 0) {
            return std::format("only the {} of a {} count{}", endRows(span().lo), bins(),
                               span().lo == 1 ? "s" : "");
        }
        return std::format("in each {}, {}{}, counted from 0 at its {}, {} {}", bins(), which("row"),
                           ofEvery(), fromEnd ? "end" : "start", is(), added());
    }

    [[nodiscard]] std::string columnText() const {
        if (rows_.arrays && rows_.arrays->order.complex && classCount() == 2) {
            return std::format("the {} parts are {}", span().lo == 0 ? "real" : "imaginary", added());
        }
        return std::format("{}{} {} {}", which("column"),
                           key_.period != 0 ? ofEvery() : std::format(", of {},", grouped(rows_.extent.ny())),
                           is(), added());
    }

    [[nodiscard]] std::string lengthText() const {
        if (isOne()) {
            return formatAmount(span().lo);
        }
        if (std::isinf(span().hi)) {
            return "more than " + formatAmount(span().lo - 1);
        }
        return span().lo == 0 ? "fewer than " + formatAmount(span().hi)
                              : std::format("{} to {}", formatAmount(span().lo), formatAmount(span().hi - 1));
    }

    [[nodiscard]] std::string valueText() const {
        const std::string_view subject = key_.trait == Trait::Value ? "values" : "values whose size is";
        const auto [lo, hi, times] = span();
        if (std::isinf(lo)) {
            return hi == 0 ? "negative values" : std::format("{} below {:.6g}", subject, hi);
        }
        if (std::isinf(hi)) {
            return lo == 0 ? "positive values"
                           : std::format("{} {}{:.6g} or more", subject,
                                         key_.trait == Trait::Value ? "of " : "", lo);
        }
        return std::format("{} from {:.6g} to {:.6g}", subject, lo, hi);
    }

    [[nodiscard]] std::string answerText() const {
        const std::string size = grouped(key_.unit);
        const std::string inGroups = std::format("with {} rows to a group, ", size);
        switch (key_.trait) {
        case Trait::PastWholeGroups:
            return std::format("the rows after a {}'s last whole group of {} are {}", bins(), size, added());
        case Trait::InLastGroup:
            return inGroups + std::format("each {}'s last group is {}", bins(), added());
        case Trait::PastPowerOfTwo:
            return std::format("the rows of a {} past the largest power of two are {}", bins(), added());
        case Trait::InSecondHalf:
            return std::format("the second half of each {} is {}", bins(), added());
        case Trait::BeforeLastGroup:
        case Trait::AfterFirstGroup:
            return inGroups + std::format("the rows of a {} that lie outside the {} group to reach it are {}",
                                          bins(), key_.trait == Trait::BeforeLastGroup ? "last" : "first",
                                          added());
        case Trait::InSplitSegment:
            return inGroups +
                   std::format("a {} that has rows in more than one group is {}", bins(), written());
        case Trait::InLastRun:
        case Trait::InFirstRun:
            return inGroups + std::format("each group's {} run of rows that share a {} is {}",
                                          key_.trait == Trait::InLastRun ? "last" : "first", bins(), added());
        case Trait::StartsLaterGroup:
            return inGroups + "the row at each boundary between two groups is " + added();
        case Trait::BeforeTwin:
        case Trait::AfterTwin:
            return std::format("where rows in a group of {} share a {}, all but the {} are {}", size, bins(),
                               key_.trait == Trait::BeforeTwin ? "last" : "first", added());
        default:
            return std::format("a row that has the same {} as the one before is {}", bins(), added());
        }
    }

    Key key_;
    std::vector<Span> spans_;
    const Rows& rows_;
    int times_;
};

std::string_view fixFor(Key key) {
    switch (key.trait) {
    case Trait::Row:
    case Trait::Position:
    case Trait::StartsLaterGroup:
        return key.period != 0
                   ? "Check the bounds and the stride of each thread's loop, and each step that merges "
                     "lanes, warps or groups."
                   : "Check the size of the launch, and where each group or chunk starts and ends.";
    case Trait::Column:
        return "Check the loop over the columns, and the tail that a vector load or a tile leaves.";
    case Trait::Segment:
    case Trait::Bin:
        return "Check that the launch covers each segment once, and give it a stride loop if the grid or the "
               "shared memory is capped.";
    case Trait::Place:
    case Trait::PlaceFromEnd:
    case Trait::Length:
    case Trait::PastWholeGroups:
    case Trait::InLastGroup:
    case Trait::PastPowerOfTwo:
    case Trait::InSecondHalf:
        return "Check the bounds of the loop over a segment's rows, and any fixed capacity for them.";
    case Trait::Value:
    case Trait::Magnitude:
        return "Look for a test of the value, an unsigned type, or a flush to zero before the add.";
    default:
        return "Check how the rows of one segment are combined within a group, and that each group adds its "
               "part to the output, and does not store it.";
    }
}

} // namespace

Finding findingOf(const Rule& rule, const Rows& rows) {
    std::map<int, std::vector<Span>> byTimes;
    for (const Span& span : rule.spans) {
        byTimes[span.times].push_back(span);
    }
    std::string text;
    for (const auto& [times, spans] : byTimes) {
        text += (text.empty() ? "" : "; ") + Phrase(rule.key, spans, rows).text();
    }
    text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
    const Cause skipped = rule.key.trait == Trait::Column ? Cause::ColumnsSkipped : Cause::RowsSkipped;
    const std::uint32_t size = rule.key.unit > 1 ? rule.key.unit : rule.key.period;
    return {.cause = byTimes.contains(0) ? skipped : Cause::RowsRepeated,
            .explanation = std::move(text),
            .fix = std::string(fixFor(rule.key)),
            .parameter = size == 0 ? Parameter{} : Parameter{.name = "group_size", .value = size}};
}

std::optional<std::string> axisOf(Key key) {
    constexpr std::array names{
        "by row",   "by position",           "by segment",        "by column", "by flat bin",
        "by place", "by place from the end", "by segment length", "by value",  "by size"};
    static_assert(names.size() == static_cast<std::size_t>(Trait::PastWholeGroups));
    if (key.isYesOrNo() || (key.trait <= Trait::Position && key.period == 0)) {
        return std::nullopt;
    }
    return names[static_cast<std::size_t>(key.trait)] +
           (key.period == 0 ? "" : " mod " + grouped(std::uint64_t{key.period} * key.unit));
}

} // namespace segscope::diagnosis::rules
