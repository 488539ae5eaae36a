#include "app/run/scenario.h"

#include "core/support/named.h"

#include <cmath>

namespace segscope {

namespace {

using Point = std::array<double, 2>;

constexpr Treatment clipped{
    .description = "clipped at 2σ",
    .apply = [](Point& point, std::uint64_t /*index*/, const GaussianParameters& gaussian) {
        for (std::size_t axis = 0; axis < 2; ++axis) {
            point[axis] = std::clamp(point[axis], gaussian.mean[axis] - 2 * gaussian.sigma[axis],
                                     gaussian.mean[axis] + 2 * gaussian.sigma[axis]);
        }
    }};

constexpr Treatment rounded{
    .description = "rounded to two decimals",
    .apply = [](Point& point, std::uint64_t /*index*/, const GaussianParameters& /*gaussian*/) {
        point = {std::round(point[0] * 100) / 100, std::round(point[1] * 100) / 100};
    }};

constexpr Treatment holed{
    .description = "with every 100th x a NaN",
    .apply = [](Point& point, std::uint64_t index, const GaussianParameters& /*gaussian*/) {
        point[0] = index % 100 == 99 ? std::numeric_limits<double>::quiet_NaN() : point[0];
    }};

Request round(std::uint64_t samples, std::uint32_t bins, const Treatment* treatment = nullptr) {
    return {.source = GeneratedSpec{.gaussian = {}, .samples = samples, .treatment = treatment},
            .grid = planeSpec({bins, bins})};
}

Request within(double limit, Request request) {
    std::get<AxesSpec>(request.grid).range.assign(2, Interval{.lo = -limit, .hi = limit});
    return request;
}

/// A round, centred blob would hide a fault of layout, and this one also spills over the limits.
Request tilted() {
    Request request = within(4, round(1'000'000, 128));
    std::get<GeneratedSpec>(request.source).gaussian = {.mean = {1.5, -1}, .sigma = {1.6, 0.6}, .rho = 0.5};
    return request;
}

/// TensorFlow.js issue 8174, with its own edges.
Request shortData() {
    std::vector<double> edges(65'534);
    for (std::size_t i = 0; i < edges.size(); ++i) {
        edges[i] = -1 + static_cast<double>(i + 1) * 2 / 65'535;
    }
    return {.source = GeneratedSpec{.gaussian = {}, .samples = 1'000'000},
            .grid = Binning({LowerBoundAxis(std::move(edges), 65'536)}, Dimensions{256, 256})};
}

/// Threads collide too seldom unless a few bins take nearly everything.
Request crowded() {
    Request request = within(4, round(2'000'000, 33));
    std::get<GeneratedSpec>(request.source).gaussian.sigma = {0.3, 0.3};
    return request;
}

constexpr std::array scenarioTable{
    Scenario{
        .name = "original",
        .harm = Harm::NeverRead,
        .summary =
            "The bug that segscope began with: a million samples give the same blob, and a total of 88,804.",
        .setting = [] { return within(7, round(1'000'000, 298)); },
        .kernel = "short-data"},
    Scenario{.name = "short-data",
             .harm = Harm::NeverRead,
             .summary = "The same fault on bare ids: a million of them, summed with only 65,536 values.",
             .setting = shortData},
    Scenario{.name = "dispatch-limit",
             .harm = Harm::NeverRead,
             .summary = "20 million samples need more workgroups than the 65,535 of one dispatch.",
             .setting = [] { return round(20'000'000, 128); }},
    Scenario{.name = "dropped-tail",
             .harm = Harm::NeverRead,
             .summary = "The last 255 of 10,239 samples do not fill a workgroup, and are never read.",
             .setting = [] { return round(10'239, 48); }},
    Scenario{.name = "padded-tail",
             .harm = Harm::NeverRead,
             .summary = "The idle lanes of the last workgroup load 0, and count it in the first bin.",
             .setting = [] { return round(10'001, 24); }},
    Scenario{.name = "race",
             .harm = Harm::AddedWrongly,
             .summary = "Threads add to a few hot bins with no atomic, and undo each other's work.",
             .setting = crowded},
    Scenario{.name = "overwrite",
             .harm = Harm::AddedWrongly,
             .summary = "A store in place of an add leaves every bin with one sample.",
             .setting = [] { return round(100'000, 64); }},
    Scenario{.name = "saturation",
             .harm = Harm::AddedWrongly,
             .summary = "A float16 count stops at 2,048, and the peak becomes a plateau.",
             .setting = [] { return round(2'000'000, 64); }},
    Scenario{.name = "integer-wrap",
             .harm = Harm::AddedWrongly,
             .summary = "An 8-bit count starts again after 255, and the peak becomes rings.",
             .setting = [] { return round(1'500'000, 128); }},
    Scenario{.name = "id-modulo",
             .harm = Harm::Misplaced,
             .summary = "Samples beyond the upper limit come back in at the lower one.",
             .setting = tilted},
    Scenario{.name = "id-clamp",
             .harm = Harm::Misplaced,
             .summary = "Samples outside the range pile up along its border.",
             .setting = tilted},
    Scenario{.name = "open-upper-edge",
             .harm = Harm::Misplaced,
             .summary = "Clipped samples lie exactly on the upper limit, and fall out of the last bin.",
             .setting = [] { return round(200'000, 40, &clipped); }},
    Scenario{.name = "edge-rounding",
             .harm = Harm::Misplaced,
             .summary = "Samples with two decimals lie on the edges, where float32 picks the wrong side.",
             .setting = [] { return within(4, round(500'000, 80, &rounded)); }},
    Scenario{.name = "nan-binned",
             .harm = Harm::Misplaced,
             .summary = "A NaN x is cast to the index 0, and draws a line down the first column.",
             .setting = [] { return within(4, round(500'000, 64, &holed)); }},
    Scenario{.name = "not-cleared",
             .harm = Harm::AddedWrongly,
             .summary = "The output keeps the counts of a warm-up run, so every bin is doubled.",
             .setting = [] { return round(1'000'000, 128); }},
    Scenario{.name = "transposed",
             .harm = Harm::Misplaced,
             .summary = "Bins are numbered [y, x]: the total is right, and the picture is mirrored.",
             .setting = tilted},
};

} // namespace

Request Scenario::request() const {
    Request request = setting();
    request.subject = &gpu::findKernel(kernel);
    return request;
}

std::span<const Scenario> scenarios() {
    return scenarioTable;
}

const Scenario& findScenario(std::string_view name) {
    return findNamed(scenarioTable, name, "scenario");
}

} // namespace segscope
