#include "core/diagnosis/inquiry.h"

#include "core/support/text.h"

#include <format>
#include <numbers>
#include <utility>

namespace segscope::diagnosis {

bool Inquiry::mendsAFewBins(const Fault& fault) const {
    constexpr std::size_t witnesses = 7;
    constexpr std::size_t enoughRows = 20'000;
    constexpr double slackShare = 0.05; // of the error that is to be explained
    const Groups* all = groups();
    const Model changed = model.with(fault);
    const Reduction& own = changed.reductionOf(rows());
    const auto* addition = changed.find<Addition>();
    const auto* misread = std::get_if<Misread>(&fault.effect);
    std::size_t read = 0;
    std::size_t asked = 0;
    std::size_t mended = 0;
    for (std::size_t i = 0; all != nullptr && i < replay.wrong.size();
         i += replay.wrong.size() / witnesses + 1, ++asked) {
        const std::uint32_t bin = replay.wrong[i];
        Running cell;
        for (std::size_t place = 0; place < all->sizeOf(bin); ++place) {
            Row row{.value = all->valuesIn(bin)[place]};
            if (misread != nullptr) {
                misread->apply(all->positionsIn(bin)[place], {&row, 1});
            }
            if (addition != nullptr) {
                addition->add(cell, row.value, observed(bin));
                cell.rows += 1;
            } else {
                own.fold(cell, row.value);
            }
        }
        const double value = addition != nullptr && cell.rows != 0 ? cell.sum : own.finish(cell, bin);
        const double slack = 2 * (replay.allowance(bin) + evidence.precision.halfUlp(value)) +
                             slackShare * std::fmin(std::abs(excess(bin)), std::abs(value));
        mended += within(slack, value, observed(bin)) ? 1U : 0U;
        read += all->sizeOf(bin);
        if (read > enoughRows) {
            return 2 * mended > asked;
        }
    }
    return 2 * mended >= asked;
}

std::uint32_t Inquiry::worstBin() const {
    return std::ranges::max(replay.wrong, {}, [&](std::uint32_t bin) {
        return std::isnan(excess(bin)) ? std::numeric_limits<double>::infinity() : std::abs(excess(bin));
    });
}

std::string Inquiry::nameOf(std::uint32_t bin) const {
    const std::uint32_t ny = rows().extent.ny();
    if (const OutputOrder& order = evidence.order;
        order.shape.size() > 1 && (order.outer > 1 || order.border != 0 || (ny > 1 && !rows().arePoints()))) {
        return "bin " + formatPlace(order.placeOf(bin));
    }
    return rows().axes.size() > 1 || ny > 1 ? std::format("bin [{}, {}]", bin / ny, bin % ny)
                                            : std::format("bin {}", bin + evidence.order.border);
}

std::string Inquiry::example(std::uint32_t bin) const {
    return std::format("{} holds {} in place of {}", nameOf(bin), formatAmount(observed(bin)),
                       formatAmount(expected(bin)));
}

std::vector<std::uint64_t> groupSizes() {
    std::vector<std::uint64_t> sizes{256, 128, 512, 1024, 64, 32, 2048, 4096, 16, 8, 4, 2};
    // Less usual: groups whose threads take many items each, any whole number of warps, then the rest.
    sizes.insert(sizes.end(), {8192, 16'384, 32'768, 65'536});
    for (std::uint64_t size = 3 * warpLanes; size < maxGroupThreads; size += warpLanes) {
        if (!std::has_single_bit(size)) {
            sizes.push_back(size);
        }
    }
    sizes.insert(sizes.end(), {3, 6, 10, 12, 24, 48, 100, 1000, 10'000});
    return sizes;
}

bool isUsualGroupSize(std::uint64_t size) {
    return size >= warpLanes && size <= maxGroupThreads && std::has_single_bit(size);
}

Addition addingIn(const Precision& precision) {
    return {[precision](Running& bin, double value, double /*observed*/) {
        const double before = std::exchange(bin.sum, precision.round(bin.sum + precision.round(value)));
        return bin.sum != before || value == 0;
    }};
}

double logChoose(double n, double k) {
    // Stirling's series, since std::lgamma writes a global, and this runs on many threads.
    const auto logFactorial = [](double x) {
        return x < 2 ? 0 : x * std::log(x) - x + std::log(2 * std::numbers::pi * x) / 2 + 1 / (12 * x);
    };
    return logFactorial(n) - logFactorial(k) - logFactorial(n - k);
}

} // namespace segscope::diagnosis
