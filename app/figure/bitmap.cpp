#include "app/figure/bitmap.h"

#include <algorithm>

namespace segscope {

namespace {

constexpr std::uint8_t emptyCode = 0;
constexpr std::uint8_t nanCode = 255;
constexpr double steps = 252; // between codes 1 and 253

/// A diverging scale's codes go outwards from its middle, on alternate sides.
std::uint8_t codeOf(double position, bool diverges, Pooling pooling) {
    if (!diverges) {
        return static_cast<std::uint8_t>(1 + qRound(position * steps));
    }
    // Where any departure from the middle is news, the slightest gets a colour that can be told from it.
    const int least = position != 0.5 && pooling == Pooling::Remarkable ? 10 : 0;
    const int out = std::max(qRound(std::abs(position - 0.5) * steps), least);
    return static_cast<std::uint8_t>(1 + 2 * out + (position < 0.5 ? 1 : 0));
}

double positionOf(std::uint8_t code, bool diverges) {
    const int out = (code - 1) / 2;
    return diverges ? 0.5 + (code % 2 == 0 ? -out : out) / steps : (code - 1) / steps;
}

/// A plain loop, which the compiler vectorises.
void keepHighest(std::span<std::uint8_t> highest, const std::uint8_t* codes) {
    for (std::size_t i = 0; i < highest.size(); ++i) {
        highest[i] = std::max(highest[i], codes[i]);
    }
}

} // namespace

std::vector<BinSpan> spansOf(const ValueGrid& grid, std::size_t axis, Interval window, Ruler ruler,
                             int pixels, double halo) {
    ruler.flipped = false;
    const double bins = axis == 0 ? grid.shape.nx() : grid.shape.ny();
    const auto placeAt = [&](double pixel) {
        return grid.placeOf(axis, ruler.valueAt(pixel / pixels, window));
    };
    const auto index = [&](double place) {
        return static_cast<std::size_t>(std::isnan(place) ? 0 : std::clamp(std::floor(place), 0.0, bins));
    };
    std::vector<BinSpan> spans;
    spans.reserve(static_cast<std::size_t>(pixels));
    for (int pixel = 0; pixel < pixels; ++pixel) {
        const double middle = placeAt(pixel + 0.5);
        spans.push_back({.first = index(std::min(placeAt(pixel - halo) + 0.5, middle)),
                         .end = index(std::max(placeAt(pixel + 1 + halo) + 0.5, middle + 1))});
    }
    return spans;
}

Bitmap::Bitmap(std::shared_ptr<const ValueGrid> grid, std::optional<ColourScale> scale, Pooling pooling)
    : grid_(std::move(grid)),
      scale_(std::move(scale)),
      pooling_(scale_ ? pooling : Pooling::Remarkable),
      codes_(grid_->values.size()) {
    // Most bins hold small counts, whose codes are worked out once.
    constexpr int small = 256;
    std::array<std::uint8_t, 2 * std::size_t{small}> known{};
    const auto code = [&](double value) {
        return scale_ ? codeOf(scale_->position(value), scale_->diverges(), pooling_) : std::uint8_t{1};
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
    return scale_ ? scale_->colourAt(positionOf(code, scale_->diverges()), theme) : theme.bad.rgb();
}

void Bitmap::poolRemarkable(BinSpan column, std::span<const BinSpan> rows,
                            std::span<std::uint8_t> pixels) const {
    const std::size_t low = rows.front().first;
    std::vector<std::uint8_t> pooled(rows.back().end - low, emptyCode);
    for (std::size_t bin = column.first; bin < column.end; ++bin) {
        keepHighest(pooled, codes_.data() + bin * grid_->shape.ny() + low);
    }
    std::ranges::transform(rows, pixels.begin(), [&](const BinSpan& row) {
        return row.first < row.end
                   ? std::ranges::max(std::span(pooled).subspan(row.first - low, row.end - row.first))
                   : emptyCode;
    });
}

void Bitmap::poolValues(BinSpan column, std::span<const BinSpan> rows, std::span<std::uint8_t> pixels) const {
    const Values counts = grid_->counts ? grid_->counts->values : Values{};
    std::ranges::transform(rows, pixels.begin(), [&](const BinSpan& row) {
        std::uint8_t remarkable = emptyCode;
        double weight = 0;
        double sum = 0;
        double lowest = std::numeric_limits<double>::infinity();
        for (std::size_t x = column.first; x < column.end; ++x) {
            for (std::size_t id = x * grid_->shape.ny() + row.first; id < x * grid_->shape.ny() + row.end;
                 ++id) {
                remarkable = std::max(remarkable, codes_[id]);
                if (codes_[id] != emptyCode) {
                    const double share = counts.count != 0 ? counts.numberAt<ElementType::Int64>(id) : 1;
                    weight += share;
                    sum += share * grid_->values[id];
                    lowest = std::min(lowest, grid_->values[id]);
                }
            }
        }
        const double value = pooling_ == Pooling::Lowest ? lowest : sum / weight;
        const bool alone = (column.end - column.first) * (row.end - row.first) == 1;
        return alone || !scale_ || !std::isfinite(sum / weight)
                   ? remarkable
                   : codeOf(scale_->position(value), scale_->diverges(), pooling_);
    });
}

QImage Bitmap::render(const Sight& sight, QSize pixels, const Theme& theme) const {
    std::array<QRgb, 256> colours{};
    for (std::size_t code = 0; code < colours.size(); ++code) {
        colours[code] = colourOfCode(static_cast<std::uint8_t>(code), theme);
    }
    const bool sparse = sight.enlargesLoneBins && notable_ * 100 < codes_.size();
    const double halo = sparse ? std::clamp(pixels.width() / 200.0, 1.5, notable_ > 200 ? 1.5 : 8.0) : 0;
    const std::vector<BinSpan> columns =
        spansOf(*grid_, 0, sight.window.x, sight.rulers[0], pixels.width(), halo);
    const std::vector<BinSpan> rows =
        spansOf(*grid_, 1, sight.window.y, sight.rulers[1], pixels.height(), halo);

    QImage image(pixels, QImage::Format_RGB32);
    if (image.isNull()) {
        throw std::bad_alloc();
    }
    auto* const out = reinterpret_cast<QRgb*>(image.bits());
    std::vector<std::uint8_t> codes(rows.size());
    std::vector<QRgb> line(rows.size());
    for (std::size_t x = 0; x < columns.size(); ++x) {
        if (const BinSpan& column = columns[x]; x == 0 || column != columns[x - 1]) {
            (this->*(pooling_ == Pooling::Remarkable ? &Bitmap::poolRemarkable : &Bitmap::poolValues))(
                column, rows, codes);
            std::ranges::transform(rows, codes, line.begin(), [&](const BinSpan& row, std::uint8_t code) {
                return column.first == column.end || row.first == row.end ? theme.background.rgb()
                                                                          : colours[code];
            });
        }
        const std::size_t across = sight.rulers[0].flipped ? columns.size() - 1 - x : x;
        for (std::size_t y = 0; y < line.size(); ++y) {
            out[(sight.rulers[1].flipped ? y : line.size() - 1 - y) * columns.size() + across] = line[y];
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
