#pragma once

#include "core/diagnosis/groups.h"

/// Rules that say how often each row was added, in terms that a kernel's author would use.
namespace segscope::diagnosis::rules {

/// Something that a kernel can know of a row.
enum class Trait : std::uint8_t {
    Row,
    Position, ///< of a value in the flat data
    Segment,
    Column,
    Bin,   ///< the flat index in the output
    Place, ///< among the rows of its segment
    PlaceFromEnd,
    Length, ///< of its segment
    Value,
    Magnitude,

    // These are 1 or 0, and are about groups of `Key::unit` rows.
    PastWholeGroups, ///< its place is in its segment's last, partial group
    InLastGroup,     ///< in its segment's last group, whole or not
    PastPowerOfTwo,  ///< past the largest power of two of its segment's rows, whatever the group
    InSecondHalf,    ///< of its segment; a `unit` of 2 leaves the middle row in the first half
    BeforeLastGroup, ///< a later group of the input has rows of its segment
    AfterFirstGroup,
    InSplitSegment, ///< its segment has rows in several groups
    InLastRun,      ///< all the rows from it to the end of its group share a segment
    InFirstRun,
    StartsLaterGroup, ///< it is the first row of a group other than the first
    BeforeTwin,       ///< a later row of its group shares its segment
    AfterTwin,
    RepeatsId, ///< the row before it shares its segment, whatever the group
};

/// One of the rows of a bin.
struct Member {
    std::uint32_t bin = 0;
    std::uint32_t place = 0;
};

/// Sorts the rows into classes: by a trait, divided by `unit`, and modulo `period`.
struct Key {
    Trait trait = Trait::Row;
    std::uint32_t unit = 1;
    std::uint32_t period = 0; ///< 0 for none

    [[nodiscard]] bool isYesOrNo() const { return trait >= Trait::PastWholeGroups; }
    [[nodiscard]] bool isNumber() const { return trait == Trait::Value || trait == Trait::Magnitude; }

    [[nodiscard]] double of(Member member, const Groups& groups, const Rows& rows) const;
    /// Infinite where the rows do not bound it.
    [[nodiscard]] double classCount(const Rows& rows) const;
    /// The bits that it takes to name it. The more usual a kind of fault, the fewer.
    [[nodiscard]] double cost() const;
};

/// The classes from `lo` up to, but not including, `hi`. An end is infinite where no row lies beyond it.
struct Span {
    double lo = 0;
    double hi = 0;
    int times = 0; ///< that their rows were added
};

/// Rows outside its spans were added once.
struct Rule {
    Key key;
    std::vector<Span> spans; ///< in order

    /// Takes in one more class, which must come after the others.
    void append(double of, int times) {
        if (!spans.empty() && spans.back().hi == of && spans.back().times == times) {
            spans.back().hi += 1;
        } else {
            spans.push_back({.lo = of, .hi = of + 1, .times = times});
        }
    }

    [[nodiscard]] int timesFor(double of) const {
        const auto span = std::ranges::upper_bound(spans, of, {}, &Span::hi);
        return span != spans.end() && span->lo <= of ? span->times : 1;
    }
};

/// The keys in which one span is looked for.
[[nodiscard]] std::vector<Key> keysFor(const Rows& rows, bool equalValues);
/// Those in which any set of classes is.
[[nodiscard]] std::vector<Key> coarseKeysFor(const Rows& rows);

/// The same spans as one that repeats, where three or more of a key with no period are spaced alike. It may
/// take in more rows.
[[nodiscard]] std::optional<Rule> asPeriodic(const Rule& rule);

} // namespace segscope::diagnosis::rules
