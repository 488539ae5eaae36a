#include "core/data/normal_quantile.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace segscope {
namespace {

/// A place on the normal curve: z, and Mills' ratio (the tail probability over the density).
struct CurvePoint {
    double z;
    double ratio;

    [[nodiscard]] CurvePoint moved(CurvePoint slope, double distance) const {
        return {.z = z + distance * slope.z, .ratio = ratio + distance * slope.ratio};
    }
};

/// z and the ratio obey an ODE with no exp or erf in it, so a Runge-Kutta step from tail probability `p`
/// needs no libm. Errors shrink as the steps move towards the centre.
CurvePoint advance(CurvePoint from, double p, double step) {
    const auto slope = [](CurvePoint at, double tail) {
        return CurvePoint{.z = -at.ratio / tail, .ratio = at.ratio * (1 - at.z * at.ratio) / tail};
    };
    const CurvePoint k1 = slope(from, p);
    const CurvePoint k2 = slope(from.moved(k1, step / 2), p + step / 2);
    const CurvePoint k3 = slope(from.moved(k2, step / 2), p + step / 2);
    const CurvePoint k4 = slope(from.moved(k3, step), p + step);
    return from.moved(k1, step / 6).moved(k2, step / 3).moved(k3, step / 3).moved(k4, step / 6);
}

std::uint32_t toQ28(double value) {
    return static_cast<std::uint32_t>(std::llround(std::max(value, 0.0) * 0x1p28));
}

auto makeTable() {
    std::array<QuantilePiece, quantileOctaves * piecesPerOctave> table{};
    double p = 0x1p-33;
    CurvePoint start{.z = 6.3379577545537892525, .ratio = 0.1541137710894183239};
    for (std::size_t octave = quantileOctaves; octave-- > 0;) {
        const double halfPiece = p / (2 * piecesPerOctave);
        for (std::size_t piece = 0; piece < piecesPerOctave; ++piece) {
            const CurvePoint middle = advance(start, p, halfPiece);
            const CurvePoint end = advance(middle, p + halfPiece, halfPiece);
            // The parabola through the three points.
            const std::uint32_t quarterCurve = toQ28((start.z - 2 * middle.z + end.z) / 2);
            const std::uint32_t slope = toQ28(start.z - end.z) + 4 * quarterCurve;
            table[octave * piecesPerOctave + piece] = {.start = toQ28(start.z),
                                                       .slopeAndCurve = slope << 10U | quarterCurve};
            start = end;
            p += 2 * halfPiece;
        }
    }
    return table;
}

} // namespace

std::span<const QuantilePiece> quantileTable() {
    static const auto table = makeTable();
    return table;
}

std::uint32_t normalMagnitude(std::uint32_t word) {
    const auto octave = static_cast<std::uint32_t>(std::countl_zero(word | 1U));
    const std::uint32_t normalised = (word | 1U) << octave;
    const QuantilePiece piece = quantileTable()[octave * piecesPerOctave + (normalised >> 24U & 127U)];
    const std::uint32_t t = normalised >> 4U & 0xfffffU;
    const std::uint32_t slope = (piece.slopeAndCurve >> 10U) - ((piece.slopeAndCurve & 1023U) * t >> 18U);
    // slope * t / 2^20, in two halves that each fit 32 bits.
    const std::uint32_t fall = (slope * (t >> 10U) + (slope * (t & 1023U) >> 10U)) >> 10U;
    return piece.start - std::min(fall, piece.start);
}

} // namespace segscope
