#include "core/probe/shrink.h"

#include <numeric>
#include <utility>

namespace segscope::probe {
namespace {

void eraseRows(Case& input, std::size_t first, std::size_t count) {
    const auto erase = [&](auto& items, std::size_t width) {
        const auto start = items.begin() + static_cast<std::ptrdiff_t>(first * width);
        items.erase(start, start + static_cast<std::ptrdiff_t>(count * width));
    };
    erase(input.ids, 1);
    erase(input.values, input.width());
}

/// Keeps the first values of each row.
void narrowTo(Case& input, Features features) {
    const auto narrow = [&](std::vector<double>& values) {
        std::size_t position = 0;
        std::erase_if(values,
                      [&](double /*value*/) { return position++ % input.width() >= features.value_or(1); });
    };
    narrow(input.values);
    if (input.initial) {
        narrow(*input.initial);
    }
    input.features = features;
}

/// An id stays on its own side of the limits.
void keepSegments(Case& input, std::size_t segments) {
    const auto end = static_cast<std::int64_t>(segments);
    for (std::int64_t& id : input.ids) {
        id = std::cmp_less(id, input.segments) ? std::min(id, end - 1) : id - input.segments + end;
    }
    input.segments = static_cast<std::uint32_t>(segments);
    if (input.initial) {
        input.initial->resize(input.bins());
    }
}

class Shrinker {
public:
    using Trial = std::function<std::optional<Miss>(const Case&)>;

    Shrinker(Miss miss, const Spec& spec, const Trial& trial)
        : best_(std::move(miss)), spec_(spec), trial_(trial) {}

    Miss run() && {
        attempt([](Case& input) { input.layout = Layout::Packed; });
        dropLastRows();
        simplify();
        dropLastRows();
        for (std::size_t run = rows() / 2; run > 0; run /= 2) {
            // Where the length itself is what fails, no run can go, and a few tries show that.
            for (std::size_t first = 0, misses = 0; first + run <= rows() && run < rows() && misses < 8;) {
                if (!attempt([&](Case& input) { eraseRows(input, first, run); })) {
                    first += run;
                    ++misses;
                }
            }
        }
        trialsLeft_ += 150;
        simplify();
        simplifyEach();
        return std::move(best_);
    }

private:
    [[nodiscard]] std::size_t rows() const { return best_.input.ids.size(); }

    /// Keeps the change if the input still fails.
    bool attempt(const std::function<void(Case&)>& change) {
        const auto contents = [](const Case& of) {
            return std::tie(of.ids, of.values, of.segments, of.features, of.initial, of.layout);
        };
        if (trialsLeft_ == 0) {
            return false;
        }
        Case input = best_.input;
        change(input);
        if (contents(input) == contents(best_.input) || input.ids.size() < spec_.rows.least ||
            !input.isExact() || (spec_.sortedIds && !std::ranges::is_sorted(input.ids))) {
            return false;
        }
        --trialsLeft_;
        std::optional<Miss> miss = trial_(input);
        if (!miss || (miss->kind == Miss::Kind::Error) != (best_.kind == Miss::Kind::Error)) {
            return false;
        }
        best_ = std::move(*miss);
        return true;
    }

    /// Lowers a number that fails at `high` as far towards `low` as it will go.
    void bisect(std::size_t high, std::size_t low, const std::function<void(Case&, std::size_t)>& set) {
        for (std::size_t middle = low; low < high; middle = low + (high - low) / 2) {
            if (attempt([&](Case& input) { set(input, middle); })) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
    }

    void dropLastRows() {
        bisect(rows(), std::max<std::size_t>(spec_.rows.least, 1),
               [](Case& input, std::size_t kept) { eraseRows(input, kept, input.ids.size() - kept); });
    }

    void simplify() {
        std::vector<Features> widths = spec_.features;
        std::ranges::sort(widths);
        for (const Features features : widths) {
            if (features < best_.input.features) {
                attempt([&](Case& input) { narrowTo(input, features); });
            }
        }
        simplifyValues();
        attempt([](Case& input) {
            for (std::int64_t& id : input.ids) {
                id = std::clamp<std::int64_t>(id, -1, input.segments);
            }
        });
        bisect(best_.input.segments, spec_.segments.least, keepSegments);
        simplifyValues();
        const auto firstOf = [](Case& input) {
            std::ranges::fill(input.ids, input.ids.empty() ? 0 : input.ids.front());
        };
        if (!attempt([](Case& input) { std::ranges::fill(input.ids, 0); }) && !attempt(firstOf)) {
            attempt([](Case& input) { std::ranges::sort(input.ids); });
        }
    }

    void simplifyValues() {
        attempt([](Case& input) {
            if (input.initial) {
                std::ranges::fill(*input.initial, 1);
            }
        });
        const auto isOne = [](double value) { return value == 1; };
        if (std::ranges::all_of(best_.input.values, isOne) ||
            attempt([](Case& input) { std::ranges::fill(input.values, 1); })) {
            return;
        }
        // Few distinct values in long runs are short to write down.
        for (const std::size_t kept : {std::size_t{0}, rows() - 1}) {
            for (const double others : {0.0, 1.0}) {
                const auto levelOthers = [&](Case& input) {
                    for (std::size_t position = 0; position < input.values.size(); ++position) {
                        input.values[position] =
                            position / input.width() == kept ? input.values[position] : others;
                    }
                };
                if (rows() > 2 && attempt(levelOthers)) {
                    return;
                }
            }
        }
        attempt([](Case& input) { std::iota(input.values.begin(), input.values.end(), 1.0); });
    }

    /// Where there are few enough to read.
    void simplifyEach() {
        constexpr std::size_t few = 12;
        for (std::size_t i = 0; best_.input.values.size() <= few && i < best_.input.values.size(); ++i) {
            for (const double simple : {1.0, -1.0, 2.0, -2.0, 0.5}) {
                const double value = best_.input.values[i];
                const bool allowed =
                    (simple > 0 || value < 0) && (simple != 0.5 || value != std::trunc(value));
                if (value == simple || (allowed && attempt([&](Case& input) { input.values[i] = simple; }))) {
                    break;
                }
            }
        }
    }

    Miss best_;
    const Spec& spec_;
    const Trial& trial_;
    int trialsLeft_ = 350;
};

} // namespace

Miss shrink(Miss miss, const Spec& spec, const std::function<std::optional<Miss>(const Case&)>& trial) {
    return Shrinker(std::move(miss), spec, trial).run();
}

} // namespace segscope::probe
