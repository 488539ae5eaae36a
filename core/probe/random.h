#pragma once

#include <cstdint>
#include <random>
#include <span>

namespace segscope::probe {

/// The standard library's distributions differ between its makers, and a seed must repeat everywhere.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    std::uint64_t below(std::uint64_t count) { return engine_() % count; }
    bool oneIn(std::uint64_t count) { return below(count) == 0; }
    /// A whole number from 1 to `most`, or 1.
    double upTo(double most) {
        return static_cast<double>(1 + below(static_cast<std::uint64_t>(std::max(most, 1.0))));
    }

    template <class T>
    void shuffle(std::span<T> items) {
        for (std::size_t i = items.size(); i > 1; --i) {
            std::swap(items[i - 1], items[below(i)]);
        }
    }

private:
    std::mt19937_64 engine_;
};

} // namespace segscope::probe
