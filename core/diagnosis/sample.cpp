#include "core/diagnosis/inquiry.h"

#include <unordered_map>

namespace segscope::diagnosis {

namespace {

/// What the sampled runs change in one bin.
struct Change {
    double sum = 0;
    double squares = 0; ///< of each run's part
};

} // namespace

// Let r be the observed bins minus the replay, and D the change that the new model makes to the replay. The
// squared error falls only if 2 D·r > D·D. Both sides are sums over rows, or pairs of rows, so a sample
// estimates them.
bool sampleRefutes(const Inquiry& inquiry, const Model& model) {
    constexpr std::size_t runs = 1024;
    constexpr std::size_t runRows = 64;
    constexpr std::size_t minInputOverSample = 8; // a shorter input is cheap to replay in full
    constexpr double minMovedRows = 20;
    constexpr double marginSigmas = 4;
    constexpr double ownSquaresShare = 0.25; // rows that trade places cancel in D, so not all are asked for
    const Rows& rows = inquiry.rows();
    const auto* prefix = model.find<Prefix>();
    const std::uint64_t count = prefix != nullptr ? prefix->length : rows.count;
    if (count < minInputOverSample * runs * runRows || !inquiry.sumsPlainly() ||
        model.find<Misread>() != nullptr) {
        return false;
    }

    std::unordered_map<std::uint32_t, Change> changes;
    double moved = 0;
    double gain = 0;
    double gainSquares = 0;
    double valueSquares = 0;
    for (std::size_t run = 0; run < runs; ++run) {
        std::array<Row, runRows> before;
        rows.read(count / runs * run, before);
        std::array after = before;
        std::array<std::uint32_t, runRows> from{};
        std::array<std::uint32_t, runRows> to{};
        inquiry.model.land(before, rows.extent, from);
        model.land(after, rows.extent, to);
        // Neighbouring rows may be alike, so the spread is that of whole runs.
        std::unordered_map<std::uint32_t, double> parts;
        for (std::size_t i = 0; i < runRows; ++i) {
            if (from[i] != to[i]) {
                moved += 1;
                parts[to[i]] += after[i].value;
                parts[from[i]] -= after[i].value;
                valueSquares += after[i].value * after[i].value;
            }
        }
        parts.erase(nowhere);
        double runGain = 0;
        for (const auto& [bin, part] : parts) {
            runGain += std::isfinite(inquiry.excess(bin)) ? part * inquiry.excess(bin) : 0;
            changes[bin].sum += part;
            changes[bin].squares += part * part;
        }
        gain += runGain;
        gainSquares += runGain * runGain;
    }
    double pairs = 0;
    double pairSquares = 0;
    for (const auto& [bin, change] : changes) {
        const double here = change.sum * change.sum - change.squares;
        pairs += here;
        pairSquares += here * here;
    }
    const double scale = static_cast<double>(count) / (runs * runRows);
    const double needed = ownSquaresShare * valueSquares +
                          scale * std::max(pairs - marginSigmas * std::sqrt(pairSquares), 0.0) / 2;
    return moved >= minMovedRows && gain + marginSigmas * std::sqrt(gainSquares) < needed;
}

} // namespace segscope::diagnosis
