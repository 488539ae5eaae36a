#include "core/diagnosis/rules/rule.h"

#include <numeric>

namespace segscope::diagnosis::rules {
namespace {

constexpr std::array threadGroups{2U, 4U, 8U, 16U, 32U, 64U, 128U, 256U, 512U, 1024U};

bool answerOf(Key key, Member member, std::span<const std::uint32_t> peers, const Rows& rows) {
    const std::size_t place = member.place;
    const auto rowAt = [&](std::size_t index) { return rows.rowOf(peers[index]); };
    const std::uint64_t row = rowAt(place);
    const auto sharesGroup = [&](std::size_t index) {
        return index < peers.size() && rowAt(index) / key.unit == row / key.unit;
    };
    switch (key.trait) {
    case Trait::PastWholeGroups:
        return place >= peers.size() / key.unit * key.unit;
    case Trait::InLastGroup:
        return place / key.unit == (peers.size() - 1) / key.unit;
    case Trait::PastPowerOfTwo:
        return place >= std::bit_floor(peers.size());
    case Trait::InSecondHalf:
        return place >= (peers.size() + key.unit - 1) / 2;
    case Trait::BeforeLastGroup:
        return !sharesGroup(peers.size() - 1);
    case Trait::AfterFirstGroup:
        return !sharesGroup(0);
    case Trait::InSplitSegment:
        return !sharesGroup(0) || !sharesGroup(peers.size() - 1);
    case Trait::InLastRun: {
        const std::uint64_t ahead =
            std::min<std::uint64_t>(key.unit - 1 - row % key.unit, rows.dataRows() - 1 - row);
        return place + ahead < peers.size() && rowAt(place + ahead) == row + ahead;
    }
    case Trait::InFirstRun:
        return place >= row % key.unit && sharesGroup(place - row % key.unit);
    case Trait::StartsLaterGroup:
        return row % key.unit == 0 && row != 0;
    case Trait::BeforeTwin:
        return sharesGroup(place + 1);
    case Trait::AfterTwin:
        return sharesGroup(place - 1);
    default:
        return place != 0 && rowAt(place - 1) + 1 == row;
    }
}

std::uint64_t countOf(Trait trait, Member member, std::span<const std::uint32_t> peers, const Rows& rows) {
    switch (trait) {
    case Trait::Row:
        return rows.rowOf(peers[member.place]);
    case Trait::Position:
        return peers[member.place];
    case Trait::Segment:
        return member.bin / rows.extent.ny();
    case Trait::Column:
        return member.bin % rows.extent.ny();
    case Trait::Bin:
        return member.bin;
    case Trait::Place:
        return member.place;
    case Trait::PlaceFromEnd:
        return peers.size() - 1 - member.place;
    default:
        return peers.size();
    }
}

void addPeriods(std::vector<Key>& keys, Trait trait, std::uint64_t count,
                std::span<const std::uint32_t> periods) {
    for (const std::uint32_t period : periods) {
        if (period < count) {
            keys.push_back({.trait = trait, .period = period});
        }
    }
}

} // namespace

double Key::of(Member member, const Groups& groups, const Rows& rows) const {
    if (isNumber()) {
        const double value = groups.valuesIn(member.bin)[member.place];
        const double number = trait == Trait::Value ? value : std::abs(value);
        return std::isfinite(number) ? number : std::copysign(precisions::float64.largest, number);
    }
    const std::span peers = groups.positionsIn(member.bin);
    if (isYesOrNo()) {
        return answerOf(*this, member, peers, rows) ? 1 : 0;
    }
    const auto count = static_cast<std::uint32_t>(countOf(trait, member, peers, rows)) / unit;
    return period == 0 ? count : count % period;
}

double Key::classCount(const Rows& rows) const {
    const std::array counts{rows.dataRows(), rows.count, std::uint64_t{rows.extent.nx()},
                            std::uint64_t{rows.extent.ny()}, std::uint64_t{rows.extent.bins()}};
    static_assert(std::tuple_size_v<decltype(counts)> == static_cast<std::size_t>(Trait::Bin) + 1);
    if (period != 0) {
        return period;
    }
    return trait <= Trait::Bin
               ? std::ceil(static_cast<double>(counts[static_cast<std::size_t>(trait)]) / unit)
               : std::numeric_limits<double>::infinity();
}

double Key::cost() const {
    constexpr std::array byTrait{4.0, 6.0, 3.5, 3.0, 6.5, 4.5, 4.4, 6.0, 5.0, 7.0};
    static_assert(byTrait.size() == static_cast<std::size_t>(Trait::PastWholeGroups));
    constexpr double question = 9;
    constexpr double usualPeriod = 3;
    constexpr double oddPeriod = 6;
    if (isYesOrNo()) {
        return question + (unit < 32 ? 1 : 0);
    }
    // Of two periods that fit alike, the longer blames fewer rows.
    const double repeating = std::has_single_bit(period) ? usualPeriod - std::log2(period) / 100 : oddPeriod;
    return byTrait[static_cast<std::size_t>(trait)] + (period == 0 ? 0 : repeating) +
           (unit > 1 ? usualPeriod : 0);
}

std::vector<Key> keysFor(const Rows& rows, bool equalValues) {
    using enum Trait;
    std::vector<Key> keys{{.trait = Row},          {.trait = Place},
                          {.trait = PlaceFromEnd}, {.trait = Length},
                          {.trait = RepeatsId},    {.trait = PastPowerOfTwo},
                          {.trait = InSecondHalf}, {.trait = InSecondHalf, .unit = 2}};
    addPeriods(keys, Row, rows.dataRows(), threadGroups);
    addPeriods(keys, Row, rows.dataRows(),
               std::array{3U, 5U, 6U, 7U, 10U, 96U, 100U, 192U, 384U, 768U, 1000U, 2048U, 4096U, 8192U,
                          16'384U, 32'768U, 65'536U});
    addPeriods(keys, Place, rows.dataRows(), threadGroups);
    keys.push_back({.trait = Place, .period = 3});
    for (const std::uint32_t size : threadGroups) {
        for (const Trait trait :
             {PastWholeGroups, InLastGroup, BeforeLastGroup, AfterFirstGroup, InSplitSegment, InLastRun,
              InFirstRun, StartsLaterGroup, BeforeTwin, AfterTwin}) {
            keys.push_back({.trait = trait, .unit = size});
        }
        for (const std::uint32_t grid : {3U, 5U, 7U}) {
            if (size >= 32 && std::uint64_t{size} * grid < rows.dataRows()) {
                keys.push_back({.trait = Row, .unit = size, .period = grid});
            }
        }
    }
    if (!equalValues) {
        keys.insert(keys.end(), {{.trait = Value}, {.trait = Magnitude}});
    }
    if (rows.arePoints() || rows.width() > 1) {
        keys.push_back({.trait = Bin});
    }
    if (!rows.arePoints()) {
        keys.push_back({.trait = Segment});
        addPeriods(keys, Segment, rows.extent.nx(), threadGroups);
    }
    if (rows.width() > 1) {
        keys.insert(keys.end(), {{.trait = Column}, {.trait = Position}});
        addPeriods(keys, Column, rows.extent.ny(), threadGroups);
        addPeriods(keys, Position, rows.count, std::span(threadGroups).subspan(4));
    }
    return keys;
}

std::vector<Key> coarseKeysFor(const Rows& rows) {
    using enum Trait;
    std::vector<Key> keys{{.trait = Place}, {.trait = PlaceFromEnd}, {.trait = Place, .period = 32}};
    addPeriods(keys, Row, rows.dataRows(), std::array{8U, 32U, 64U, 256U});
    for (const std::uint32_t size : std::span(threadGroups).subspan(4)) {
        keys.push_back({.trait = Row, .unit = size});
    }
    if (rows.width() > 1) {
        keys.push_back({.trait = Column});
    }
    return keys;
}

std::optional<Rule> asPeriodic(const Rule& rule) {
    constexpr std::size_t minRepeats = 3;
    if (rule.key.period != 0 || rule.spans.size() < minRepeats) {
        return std::nullopt;
    }
    // The first span and the last may be cut short.
    const Span& model = rule.spans[1];
    std::int64_t period = 0;
    for (const Span& span : rule.spans) {
        const double offset = &span == &rule.spans.front() ? span.hi - model.hi : span.lo - model.lo;
        period = std::gcd(period, static_cast<std::int64_t>(offset));
    }
    const double lo = std::fmod(model.lo, static_cast<double>(period));
    if (!(lo + model.hi - model.lo <= static_cast<double>(period)) || period < 2) {
        return std::nullopt;
    }
    return Rule{
        .key = {.trait = rule.key.trait, .unit = rule.key.unit, .period = static_cast<std::uint32_t>(period)},
        .spans = {{.lo = lo, .hi = lo + model.hi - model.lo, .times = model.times}}};
}

} // namespace segscope::diagnosis::rules
