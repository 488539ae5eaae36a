#include "core/probe/small_case.h"

#include "core/support/text.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <span>
#include <utility>

namespace segscope {

namespace {

class Shrinker {
public:
    Shrinker(SmallCase failing, const Trial& trial) : best_(std::move(failing)), trial_(trial) {}

    SmallCase run() && {
        simplify();
        bisect(best_.ids.size(), 1,
               [](SmallCase& input, std::size_t rows) { erase(input, rows, input.ids.size() - rows); });
        for (std::size_t run = best_.ids.size() / 2; run > 0 && trialsLeft_ > 0; run /= 2) {
            // Where the length itself is what fails, no run can go, and a few tries show that.
            for (std::size_t first = 0, misses = 0;
                 first + run <= best_.ids.size() && run < best_.ids.size() && misses < 8;) {
                if (!attempt([&](SmallCase& input) { erase(input, first, run); })) {
                    first += run;
                    ++misses;
                }
            }
        }
        trialsLeft_ += 60;
        simplify();
        return std::move(best_);
    }

private:
    static void erase(SmallCase& input, std::size_t first, std::size_t count) {
        for (std::vector<std::int32_t>* column : {&input.ids, &input.values}) {
            const auto run = std::span(*column).subspan(first, count);
            const auto start = column->begin() + (run.data() - column->data());
            column->erase(start, start + std::ssize(run));
        }
    }

    /// Keeps the change if the input still fails.
    bool attempt(const std::function<void(SmallCase&)>& change) {
        SmallCase input = best_;
        change(input);
        if (trialsLeft_ == 0 ||
            (input.ids == best_.ids && input.values == best_.values && input.segments == best_.segments)) {
            return false;
        }
        --trialsLeft_;
        input.failure = trial_(input);
        if (input.failure.empty()) {
            return false;
        }
        best_ = std::move(input);
        return true;
    }

    /// Lowers a number that fails at `high` as far towards `low` as it will go.
    void bisect(std::size_t high, std::size_t low, const std::function<void(SmallCase&, std::size_t)>& set) {
        for (std::size_t middle = low; low < high; middle = low + (high - low) / 2) {
            if (attempt([&](SmallCase& input) { set(input, middle); })) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
    }

    void simplify() {
        attempt([](SmallCase& input) { std::ranges::fill(input.values, 1); });
        bisect(best_.segments, 1, [](SmallCase& input, std::size_t segments) {
            // An id stays on its own side of the limits.
            const auto end = static_cast<std::int32_t>(segments);
            for (std::int32_t& id : input.ids) {
                id = std::cmp_less(id, input.segments) ? std::clamp(id, -1, end - 1) : end;
            }
            input.segments = static_cast<std::uint32_t>(segments);
        });
    }

    SmallCase best_;
    const Trial& trial_;
    int trialsLeft_ = 300;
};

std::string listOf(const std::vector<std::int32_t>& numbers) {
    constexpr std::size_t most = 12;
    if (numbers.size() > most && std::ranges::count(numbers, numbers.front()) == std::ssize(numbers)) {
        return std::format("[{}] × {}", numbers.front(), grouped(numbers.size()));
    }
    return std::format(
        "[{}{}]",
        listed(numbers | std::views::take(most), [](std::int32_t number) { return std::to_string(number); }),
        numbers.size() > most ? std::format(", and {} more", grouped(numbers.size() - most)) : "");
}

} // namespace

SmallCase shrink(SmallCase failing, const Trial& trial) {
    return Shrinker(std::move(failing), trial).run();
}

std::string describe(const SmallCase& input) {
    return std::format("ids {}, values {}, {}", listOf(input.ids), listOf(input.values),
                       counted(input.segments, "segment"));
}

} // namespace segscope
