#include "core/probe/recipe.h"

#include "core/probe/random.h"

#include <numeric>

namespace segscope::probe {
namespace {

class IdMaker {
public:
    IdMaker(const Recipe& recipe, const NumberType& type, Random& random)
        : recipe_(recipe),
          type_(type),
          random_(random),
          segments_(static_cast<std::int64_t>(recipe.segments)) {}

    std::vector<std::int64_t> make() {
        const std::vector<std::int64_t> pool = poolOfIds();
        std::vector<std::int64_t> ids(recipe_.rows);
        for (std::size_t row = 0; row < ids.size(); ++row) {
            ids[row] = idOf(row, pool);
        }
        if (recipe_.ids == Ids::Sorted) {
            std::ranges::sort(ids);
        } else if (recipe_.ids == Ids::Descending) {
            std::ranges::sort(ids, std::greater());
        }
        return ids;
    }

private:
    std::int64_t any() { return static_cast<std::int64_t>(random_.below(recipe_.segments)); }

    /// The ids that are special to the pattern.
    std::vector<std::int64_t> poolOfIds() {
        std::vector<std::int64_t> pool;
        if (recipe_.ids == Ids::Distinct) {
            pool.resize(recipe_.segments);
            std::iota(pool.begin(), pool.end(), 0);
            random_.shuffle(
                std::span(pool).subspan(1)); // bin 0 is where padding lands, so it is not left to the tail
        } else if (recipe_.ids == Ids::Gaps) {
            pool.resize(1 + recipe_.segments / 5);
            std::ranges::generate(
                pool, [&] { return std::min(1 + any() * (segments_ - 2) / segments_, segments_ - 1); });
        } else if (recipe_.ids == Ids::Boundaries) {
            pool = {0, segments_ - 1};
            for (std::int64_t size = 16; size <= segments_; size *= 2) {
                pool.insert(pool.end(),
                            {size - 1, size, size + 1, size * 3 / 2, (segments_ - 1) / size * size});
            }
            std::erase_if(pool, [&](std::int64_t id) { return id >= segments_; });
        } else if (recipe_.ids >= Ids::Negative) {
            pool = badIds();
        }
        return pool;
    }

    /// Near the ends, and far enough to wrap to a good one where they are cut to 16 or 32 bits.
    std::vector<std::int64_t> badIds() {
        std::vector<std::int64_t> pool;
        for (int i = 0; i < 8; ++i) {
            const std::int64_t near = i < 3 ? i / 2 : std::min<std::int64_t>(any(), 150);
            const std::int64_t far = std::int64_t{1} << (i == 0 ? 32U : 16U);
            pool.push_back(recipe_.ids == Ids::Negative ? -1 - near : segments_ + near);
            if (i < 2 && recipe_.style == Style::Mixed) {
                pool.push_back(any() + (recipe_.ids == Ids::Negative ? -far : far));
            }
        }
        const Interval limits = type_.limits();
        std::erase_if(pool, [&](std::int64_t id) {
            return static_cast<double>(id) < limits.lo || static_cast<double>(id) > limits.hi ||
                   (id >= 0 && id < segments_);
        });
        return pool;
    }

    std::int64_t idOf(std::size_t row, std::span<const std::int64_t> pool) {
        switch (recipe_.ids) {
        case Ids::Distinct:
            return pool[row % pool.size()];
        case Ids::Runs:
            return static_cast<std::int64_t>(row * recipe_.segments / recipe_.rows);
        case Ids::Cyclic:
            return static_cast<std::int64_t>(row % recipe_.segments);
        case Ids::First:
            return 0;
        case Ids::Last:
            return segments_ - 1;
        case Ids::Hot:
            return random_.oneIn(10) ? any() : segments_ / 2;
        case Ids::Gaps:
            return pool[random_.below(pool.size())];
        case Ids::Boundaries:
            return row < pool.size() ? pool[row] : any();
        default:
            if (!pool.empty() && (row == 0 || random_.oneIn(4))) {
                return pool[random_.below(pool.size())];
            }
            return random_.oneIn(2) ? any() : std::min(any(), any());
        }
    }

    const Recipe& recipe_;
    const NumberType& type_;
    Random& random_;
    std::int64_t segments_;
};

class ValueMaker {
public:
    ValueMaker(const Case& input, Style style, Random& random)
        : type_(input.type),
          reduce_(input.reduce),
          style_(type_.onlyOnes ? Style::Ones : style),
          random_(random),
          room_(input.bins(), {roomInABin(), roomInABin()}) {}

    /// `length` is the number of values in the bin, and `progress` runs from 0 to 1 over the input.
    double next(std::uint32_t bin, double length, double progress) {
        if (style_ == Style::Ones) {
            return 1;
        }
        const double sign = nextSign();
        if (reduce_ == Reduce::Prod) {
            const double octave = type_.octaves != 0 && random_.oneIn(2) ? -1 : 1;
            return sign * std::exp2(takes(bin, octave, length) ? octave : 0);
        }
        const bool picks = reduce_ == Reduce::Min || reduce_ == Reduce::Max;
        const double room = picks ? type_.exactUpTo : std::floor(type_.exactUpTo / length);
        const double most = std::max(1.0, style_ == Style::Long || picks
                                              ? room
                                              : std::min(room, style_ == Style::Wide ? 30'000.0 : 97.0));
        double size = random_.upTo(picks && style_ != Style::Long ? std::min(most, 30'000.0) : most);
        if (style_ == Style::Rising || style_ == Style::Falling) {
            size = 1 + std::floor((most - 1) * (style_ == Style::Rising ? progress : 1 - progress));
        }
        const bool zero =
            (style_ == Style::WithZeros && random_.oneIn(3)) || (!picks && !takes(bin, sign * size, length));
        return zero ? 0 : sign * size * scale();
    }

private:
    [[nodiscard]] double roomInABin() const {
        return reduce_ == Reduce::Prod ? std::floor(std::log2(type_.exactUpTo)) : type_.exactUpTo;
    }

    double nextSign() {
        if (!type_.negative || style_ == Style::Positive || style_ == Style::Rising ||
            style_ == Style::Falling) {
            return 1;
        }
        if (style_ == Style::Huge) {
            return reduce_ == Reduce::Min ? 1 : -1;
        }
        return style_ == Style::Negative || random_.oneIn(3) ? -1 : 1;
    }

    [[nodiscard]] double scale() const {
        if (style_ == Style::Fractions || style_ == Style::Wide) {
            return type_.octaves != 0 ? 1.0 / 16 : 1;
        }
        return std::exp2(type_.octaves * ((style_ == Style::Huge ? 1 : 0) - (style_ == Style::Tiny ? 1 : 0)));
    }

    /// Whether the bin has room for this term. In a long bin, the few that get it are spread at random.
    bool takes(std::uint32_t bin, double term, double length) {
        if (bin == diagnosis::nowhere) {
            return true;
        }
        double& room = room_[bin][term < 0 ? 0 : 1];
        const bool taken =
            room >= std::abs(term) && (length <= roomInABin() || random_.upTo(length) <= roomInABin());
        room -= taken ? std::abs(term) : 0;
        return taken;
    }

    const ValueType& type_;
    Reduce reduce_;
    Style style_;
    Random& random_;
    std::vector<std::array<double, 2>> room_; ///< for terms of each sign
};

} // namespace

Case caseOf(const Recipe& recipe, const Spec& spec, const ValueType& type, Reduce reduce) {
    std::uint64_t seed = spec.seed;
    for (const std::uint64_t part :
         {recipe.rows, recipe.segments, std::uint64_t{recipe.features.value_or(0)},
          static_cast<std::uint64_t>(recipe.ids), static_cast<std::uint64_t>(recipe.style)}) {
        seed = seed * 0x9E37'79B9'7F4A'7C15U + part;
    }
    Random random(seed);
    Case input{.ids = IdMaker(recipe, spec.idType, random).make(),
               .segments = static_cast<std::uint32_t>(recipe.segments),
               .features = recipe.features,
               .type = type,
               .reduce = reduce,
               .excludesInitial = spec.excludesInitial,
               .layout = recipe.layout};
    if (spec.sortedIds) {
        std::ranges::sort(input.ids);
    }
    const std::vector<std::uint32_t> lengths = input.lengths();
    ValueMaker maker(input, recipe.style, random);
    const auto next = [&](std::uint32_t bin, double progress) {
        const std::uint32_t rows = bin == diagnosis::nowhere ? 1 : lengths[bin / input.width()];
        return maker.next(bin, rows + (spec.initial ? 1 : 0), progress);
    };
    if (spec.initial) {
        for (std::uint32_t bin = 0; double& value : input.initial.emplace(input.bins())) {
            value = next(bin++, 0.5);
        }
    }
    input.values.resize(input.ids.size() * input.width());
    for (std::size_t position = 0; position < input.values.size(); ++position) {
        input.values[position] = next(input.binOf(position), static_cast<double>(position) /
                                                                 static_cast<double>(input.values.size()));
    }
    return input;
}

} // namespace segscope::probe
