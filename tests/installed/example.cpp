#include <segscope/segscope.h>

#include <iostream>

int main() {
    const std::vector<double> x{0.1, 0.2, 0.3, 0.9};
    const std::vector<double> weights{1e300, 1, -1e300, 2};
    const segscope::Report bins =
        segscope::histogram({.axes = {{.values = x, .bins = 2}}, .weights = weights});
    std::cout << bins.values<double>()[0] << '\n'; // 1, where a plain loop gives 0

    const std::vector<int> ids{0, 1, 1, 2, 7};
    const std::vector<float> data{1, 2, 4, 8, 16};
    const segscope::Report sums = segscope::compute(
        {.name = "unsorted-segment-sum", .data = data, .ids = ids, .segments = 3, .ignoreBadIndices = true});
    std::cout << sums.values<float>()[2] << '\n'; // 8

    const std::vector<float> fromMyKernel{1, 6, 24};
    std::cout << segscope::audit(fromMyKernel, {.ids = ids, .data = data}).text(); // Cause: id-clamp
}
