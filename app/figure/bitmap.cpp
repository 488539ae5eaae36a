#include "app/figure/bitmap.h"

#include <algorithm>

namespace segscope {

namespace {

constexpr std::uint8_t emptyCode = 0;
constexpr std::uint8_t nanCode = 255;
constexpr double steps = 252; // between codes 1 and 253

/// A diverging scale's codes go outwards from its middle, on alternate sides.
std::uint8_t codeOf(double position, bool diverges) {
    if (!diverges) {
        return static_cast<std::uint8_t>(1 + qRound(position * steps));
    }
    // However slight, a departure from the middle gets a colour that can be told from it.
    const int out = position == 0.5 ? 0 : std::max(qRound(std::abs(position - 0.5) * steps), 10);
    return static_cast<std::uint8_t>(1 + 2 * out + (position < 0.5 ? 1 : 0));
}

double positionOf(std::uint8_t code, bool diverges) {
    const int out = (code - 1) / 2;
    return diverges ? 0.5 + (code % 2 == 0 ? -out : out) / steps : (code - 1) / steps;
}

/// Bins [first, end) along one axis.
struct BinSpan {
    std::size_t first = 0;
    std::size_t end = 0;

    bool operator==(const BinSpan&) const = default;
};

/// The bins that each pixel shows: those whose centres it holds, or else the one that holds its own.
std::vector<BinSpan> spansOf(Interval window, Interval range, std::uint32_t bins, int pixels, double halo) {
    const double start = fractionOf(window.lo, range) * bins;
    const double perPixel = (fractionOf(window.hi, range) * bins - start) / pixels;
    const auto index = [&](double place) {
        return static_cast<std::size_t>(std::isnan(place) ? 0
                                                          : std::clamp<double>(std::floor(place), 0, bins));
    };
    std::vector<BinSpan> spans;
    spans.reserve(static_cast<std::size_t>(pixels));
    for (int pixel = 0; pixel < pixels; ++pixel) {
        const double middle = start + (pixel + 0.5) * perPixel;
        const double reach = std::max((0.5 + halo) * perPixel, 0.5);
        spans.push_back({.first = index(middle - reach + 0.5), .end = index(middle + reach + 0.5)});
    }
    return spans;
}

/// A plain loop, which the compiler vectorises.
void keepHighest(std::span<std::uint8_t> highest, const std::uint8_t* codes) {
    for (std::size_t i = 0; i < highest.size(); ++i) {
        highest[i] = std::max(highest[i], codes[i]);
    }
}

} // namespace

Bitmap::Bitmap(std::shared_ptr<const ValueGrid> grid, std::optional<ColourScale> scale)
    : grid_(std::move(grid)), scale_(std::move(scale)), codes_(grid_->values.size()) {
    // Most bins hold small counts, whose codes are worked out once.
    constexpr int small = 256;
    std::array<std::uint8_t, 2 * std::size_t{small}> known{};
    const auto code = [&](double value) {
        return scale_ ? codeOf(scale_->position(value), scale_->diverges()) : std::uint8_t{1};
    };
    for (std::size_t i = 0; i < known.size(); ++i) {
        known[i] = code(static_cast<double>(i) - small);
    }
    std::ranges::transform(grid_->values, codes_.begin(), [&](double value) {
        if (std::isnan(value)) {
            return ValueGrid::isEmpty(value) ? emptyCode : nanCode;
        }
        extent_ = {.lo = std::min(extent_.lo, value), .hi = std::max(extent_.hi, value)};
        const int whole = std::abs(value) < small ? static_cast<int>(value) : 0;
        return whole == value ? known[static_cast<std::size_t>(std::int64_t{whole} + small)] : code(value);
    });
    filled_ = codes_.size() - static_cast<std::size_t>(std::ranges::count(codes_, emptyCode));
    notable_ =
        filled_ - static_cast<std::size_t>(scale_ && scale_->diverges() ? std::ranges::count(codes_, 1) : 0);
    hasNan_ = std::ranges::find(codes_, nanCode) != codes_.end();
}

QRgb Bitmap::colourOfCode(std::uint8_t code, const Theme& theme) const {
    if (code == emptyCode || code == nanCode) {
        return code == emptyCode ? theme.empty.rgb() : QColor(Qt::magenta).rgb();
    }
    return scale_ ? scale_->map().at(positionOf(code, scale_->diverges())) : theme.bad.rgb();
}

QImage Bitmap::render(const Range& window, QSize pixels, const Theme& theme) const {
    std::array<QRgb, 256> colours{};
    for (std::size_t code = 0; code < colours.size(); ++code) {
        colours[code] = colourOfCode(static_cast<std::uint8_t>(code), theme);
    }
    const Shape shape = grid_->shape;
    const double halo = notable_ * 100 < codes_.size() ? std::max(pixels.width() / 200.0, 1.5) : 0;
    const std::vector<BinSpan> columns = spansOf(window.x, grid_->range.x, shape.nx(), pixels.width(), halo);
    const std::vector<BinSpan> rows = spansOf(window.y, grid_->range.y, shape.ny(), pixels.height(), halo);
    const std::size_t low = rows.front().first;

    QImage image(pixels, QImage::Format_RGB32);
    auto* const out = reinterpret_cast<QRgb*>(image.bits());
    std::vector<std::uint8_t> pooled(rows.back().end - low);
    std::vector<QRgb> line(rows.size());
    for (std::size_t x = 0; x < columns.size(); ++x) {
        if (const BinSpan& column = columns[x]; x == 0 || column != columns[x - 1]) {
            std::ranges::fill(pooled, emptyCode);
            for (std::size_t bin = column.first; bin < column.end; ++bin) {
                keepHighest(pooled, codes_.data() + bin * shape.ny() + low);
            }
            std::ranges::transform(rows, line.begin(), [&](const BinSpan& row) {
                const auto codes = std::span(pooled).subspan(row.first - low, row.end - row.first);
                return column.first == column.end || codes.empty() ? theme.background.rgb()
                                                                   : colours[std::ranges::max(codes)];
            });
        }
        for (std::size_t y = 0; y < line.size(); ++y) {
            out[(line.size() - 1 - y) * columns.size() + x] = line[y];
        }
    }
    return image;
}

QImage Bitmap::render(const Theme& theme) const {
    const Shape shape = grid_->shape;
    QImage image(static_cast<int>(shape.nx()), static_cast<int>(shape.ny()), QImage::Format_RGB32);
    auto* const out = reinterpret_cast<QRgb*>(image.bits());
    for (std::size_t id = 0; id < codes_.size() && out != nullptr; ++id) {
        out[(shape.ny() - 1 - id % shape.ny()) * shape.nx() + id / shape.ny()] = colourOf(id, theme);
    }
    return image;
}

} // namespace segscope
