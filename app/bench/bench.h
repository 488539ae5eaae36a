#pragma once

#include "app/run/analyzer.h"

namespace segscope {

inline constexpr std::uint64_t maxStoredBenchRows = 1'000'000'000;

struct BenchRequest {
    /// Its engines and device; and its points, or ids and data, unless it generates them.
    Request request;
    std::uint64_t samples = 10'000'000;
    std::vector<Shape> shapes;
    std::vector<std::string> works; ///< of `benchWorks`; none for all
    std::size_t runs = 3;
};

struct BenchWork {
    std::string_view name;
    std::variant<Source, ops::Operation> (*make)(std::size_t rows);
};

[[nodiscard]] std::span<const BenchWork> benchWorks();

/// One way of doing one piece of work.
struct Timing {
    std::string work;
    std::uint64_t rows = 0;
    Shape shape{1, 1};
    std::string_view engine{};
    std::string_view variant{};
    bool kept = false; ///< the points were already on the device
    /// Medians. "all" comes last, and the others are parts of it, except that the CPU's "generate" is run
    /// alone. "host" is the part in which the GPU was idle, and overlaps the others.
    std::vector<std::pair<std::string_view, double>> seconds{};
    bool correct = true; ///< in every run
};

/// The oracle judges the CPU on the first rows. The CPU's first whole result then judges every run that is
/// timed.
void runBench(Analyzer& analyzer, const BenchRequest& bench,
              const std::function<void(const Timing&)>& report);

} // namespace segscope
