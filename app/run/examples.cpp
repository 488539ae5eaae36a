#include "app/run/examples.h"

#include "core/data/philox.h"
#include "core/io/time.h"

#include <array>
#include <cmath>
#include <format>
#include <numbers>
#include <numeric>

namespace segscope {
namespace {

/// The random numbers of one row.
class Draws {
public:
    explicit Draws(std::uint64_t row) : row_(row) {}

    /// Between 0 and 1, and never either.
    double uniform() { return (philox::generate({drawn_++}, row_)[0] + 0.5) * 0x1p-32; }
    double normal(double sigma = 1) {
        const double radius = std::sqrt(-2 * std::log(uniform()));
        return sigma * radius * std::cos(2 * std::numbers::pi * uniform());
    }
    /// An index, with chances in proportion to the weights.
    std::size_t among(std::span<const double> weights) {
        double left = uniform() * std::reduce(weights.begin(), weights.end());
        std::size_t index = 0;
        while (index + 1 < weights.size() && (left -= weights[index]) > 0) {
            ++index;
        }
        return index;
    }

private:
    std::uint64_t row_;
    std::uint32_t drawn_ = 0;
};

/// A point along a smooth curve through some others, for `along` from 0 to 1.
std::array<double, 2> alongCurve(std::vector<std::array<double, 2>> controls, double along) {
    for (; controls.size() > 1; controls.pop_back()) {
        for (std::size_t i = 0; i + 1 < controls.size(); ++i) {
            controls[i] = {std::lerp(controls[i][0], controls[i + 1][0], along),
                           std::lerp(controls[i][1], controls[i + 1][1], along)};
        }
    }
    return controls[0];
}

/// An old star cluster, and the field in front of it.
std::string starLine(std::uint64_t row) {
    Draws draw(row + 1);
    const std::size_t population = draw.among(std::array{66.0, 4.0, 7.0, 1.2, 21.8});
    const double along = draw.uniform();
    std::array<double, 2> star{}; // its colour and its magnitude
    if (population == 0) {        // the main sequence
        star = alongCurve({{0.44, 18.5}, {0.36, 19.6}, {0.75, 21.2}, {1.7, 23.6}}, std::pow(along, 0.85));
        star[1] -= draw.uniform() < 0.1 ? 0.75 * draw.uniform() : 0; // a pair that looks like one star
    } else if (population == 1) {                                    // subgiants
        star = alongCurve({{0.44, 18.5}, {0.47, 18}, {0.62, 18.05}, {0.72, 17.8}}, along);
    } else if (population == 2) { // giants
        star = alongCurve({{0.72, 17.8}, {0.8, 17.2}, {0.9, 14.2}, {1.65, 12.6}}, along * along);
    } else if (population == 3) { // the horizontal branch
        star = alongCurve({{0.62, 15.1}, {0.1, 15.2}, {-0.25, 15.2}, {-0.4, 16.8}}, along);
    } else {
        star[0] = draw.uniform() < 0.55 ? 0.8 + draw.normal(0.25) : 2.2 + draw.normal(0.3);
        star[1] = 23.6 + 2.2 * std::log(0.005 + 0.995 * along);
    }
    const double error = 0.014 + 0.07 * std::pow(10, 0.33 * (star[1] - 23));
    const double g = star[1] + draw.normal(2 * error);
    const double i = g - star[0] + draw.normal(error);
    const double spread = population < 4 ? 0.07 : 0.4;
    const double ra = 229.64 + draw.normal(spread);
    return std::format("{},{:.5f},{:.5f},{:.3f},{:.3f}\n", 1'000'001 + row, ra, 2.08 + draw.normal(spread), g,
                       i);
}

/// Where a trip starts, in km east and north of the centre of a town on a bay.
std::array<double, 2> pickupPlace(Draws& draw) {
    while (true) {
        const std::size_t district = draw.among(std::array{52.0, 20.0, 14.0, 6.0, 8.0});
        constexpr std::array<std::array<double, 3>, 4> districts{
            {{0, 0, 1.3}, {2.5, 2.5, 1}, {-1.5, 1, 2.6}, {7, 4.2, 0.15}}};
        std::array<double, 2> place =
            alongCurve({{0.5, 0}, {3, 0.5}, {5, 4.5}, {7, 4.2}}, draw.uniform()); // the airport road
        if (district < districts.size()) {
            const auto [x, y, sigma] = districts[district];
            place = {x + draw.normal(sigma), y + draw.normal(sigma)};
        }
        if (district < 3 && draw.uniform() < 0.8) { // on the streets of a tilted grid
            const double across = 0.87 * place[0] - 0.5 * place[1];
            const double up = 0.5 * place[0] + 0.87 * place[1];
            const bool avenue = draw.uniform() < 0.6;
            const double u = avenue ? std::round(across / 0.5) * 0.5 : across;
            const double v = avenue ? up : std::round(up / 0.4) * 0.4;
            place = {0.87 * u + 0.5 * v, 0.87 * v - 0.5 * u};
        }
        place = {place[0] + draw.normal(0.03), place[1] + draw.normal(0.03)};
        const bool inBay =
            place[1] < -1.6 + 0.45 * place[0] + 0.35 * std::sin(1.3 * place[0]) && district < 3;
        if (!inBay && std::abs(place[0] - 0.5) < 7.5 && std::abs(place[1] - 1) < 6) {
            return place;
        }
    }
}

/// Taxi trips in January and February 2025.
std::string tripLine(std::uint64_t row) {
    Draws draw(row + 1);
    constexpr std::array weekday{2.0, 1.0, 0.6, 0.4, 0.5, 1.2, 3.5,  7.5, 9.5, 7.0, 5.5, 5.5,
                                 6.0, 6.0, 6.0, 6.5, 7.5, 9.5, 10.0, 8.5, 7.0, 6.5, 5.5, 3.5};
    constexpr std::array weekend{8.0, 7.0, 5.5, 3.5, 1.8, 0.9, 1.0, 1.5, 2.5, 4.0, 5.0, 6.0,
                                 6.5, 6.5, 6.5, 6.5, 6.5, 7.0, 7.5, 7.5, 7.0, 7.5, 8.0, 8.5};
    const double day = std::floor(draw.uniform() * 59);
    const bool dayOff = std::fmod(day + 2, 7) >= 5; // the year began on a Wednesday
    const auto hour = static_cast<double>(draw.among(dayOff ? weekend : weekday));
    const double time = 1'735'689'600 + day * 86'400 + std::floor((hour + draw.uniform()) * 3600);

    std::array<double, 2> place = pickupPlace(draw);
    if (day >= 31 && draw.uniform() < 0.05) { // February has a fair
        place = {-3.5 + draw.normal(0.3), 3.5 + draw.normal(0.3)};
    }
    const bool airport = std::hypot(place[0] - 7, place[1] - 4.2) < 0.6;
    const double distance = airport ? 9 * std::exp(draw.normal(0.3)) : 2.2 * std::exp(draw.normal(0.8));
    const double fare = airport && draw.uniform() < 0.5
                            ? 35
                            : 3 + 2.4 * std::pow(distance, 0.92) * std::exp(draw.normal(0.16));
    const std::size_t payment = draw.among(std::array{30.0, 52.0, 18.0});
    const std::size_t passengers = 1 + draw.among(std::array{68.0, 19.0, 6.0, 4.0, 3.0});
    const std::string clock = formatTime(time);
    const double tip = fare * std::max(0.17 + draw.normal(0.06), 0.0);
    return std::format("{},{},{:.5f},{:.5f},{:.4g},{:.2f},{},{},{}\n", row + 1,
                       clock.size() > 10 ? clock : clock + " 00:00:00", -20 + place[0] / 78.7,
                       45 + place[1] / 111.2, distance, fare, payment == 2 ? "" : std::format("{:.2f}", tip),
                       std::array{"app", "card", "cash"}[payment], passengers);
}

constexpr std::array exampleTable{
    Example{.name = "stars",
            .summary = "A star cluster, in two colours",
            .header = "id,ra,dec,g,i\n",
            .rows = 300'000,
            .line = starLine},
    Example{.name = "trips",
            .summary = "Two months of taxi trips",
            .header = "id,pickup,lon,lat,distance,fare,tip,payment,passengers\n",
            .rows = 500'000,
            .line = tripLine}};

} // namespace

void Example::write(const std::function<void(std::string_view)>& append, const Progress& progress) const {
    append(header);
    forEachChunk(rows, 4096, progress, [&](std::size_t first, std::size_t count) {
        for (std::size_t row = first; row < first + count; ++row) {
            append(line(row));
        }
    });
}

std::span<const Example> examples() {
    return exampleTable;
}

} // namespace segscope
