#include "core/audit/honest_rounding.h"

#include "core/audit/sensitivity.h"
#include "core/diagnosis/groups.h"
#include "core/diagnosis/scan.h"
#include <ranges>

namespace segscope {
namespace {

using diagnosis::Expectation;
using diagnosis::Terms;
using SortKey = double (*)(double value);

constexpr auto sortKeys = std::to_array<SortKey>(
    {[](double value) { return value; }, [](double value) { return -value; },
     [](double value) { return std::abs(value); }, [](double value) { return -std::abs(value); },
     [](double value) { return value < 0 ? 0.0 : 1.0; }, [](double value) { return value < 0 ? 1.0 : 0.0; }});

bool holdsSortedSum(const diagnosis::Evidence& evidence, const diagnosis::Arithmetic& arithmetic,
                    std::size_t bin, std::span<const double> given, SortKey key) {
    const diagnosis::Reduction& reduction = evidence.rows.reduction;
    std::vector values(given.begin(), given.end());
    std::ranges::stable_sort(values, {}, key);
    if (const auto initial = reduction.initialOf(bin, static_cast<double>(values.size()))) {
        values.insert(values.begin(), *initial);
    }
    Terms terms;
    for (const double value : values) {
        terms.add(value, arithmetic.accumulator);
    }
    const double observed = evidence.observed[bin];
    const Expectation expected = arithmetic.expect(terms, reduction, bin, observed);
    const double loop =
        values.empty() ? expected.value : terms.inOrder() / reduction.divisorOf(bin, terms.count());
    return diagnosis::within(2 * arithmetic.output.halfUlp(loop), loop, observed) &&
           diagnosis::within(expected.allowance, expected.value, observed);
}

} // namespace

Survey surveySums(const diagnosis::Rows& rows, const diagnosis::Arithmetic& arithmetic,
                  const Values& expected, const Values& observed, const FixedAllowance& fixed,
                  const Progress& progress) {
    const std::size_t share = workingBytes(expected.count) / sizeof(Terms);
    diagnosis::JointErrors joint;
    SumSensitivity sensitivity(rows);
    std::vector<Terms> terms;
    for (std::size_t first = 0; first < expected.count; first += share) {
        terms.assign(std::min(share, expected.count - first), {});
        gatherTerms(terms, first, rows, {}, arithmetic.accumulator, progress);
        for (std::size_t bin = first; bin < first + terms.size(); ++bin) {
            const double right = numberOf(expected[bin], expected.type);
            const double given = numberOf(observed[bin], observed.type);
            const Expectation honest =
                fixed ? Expectation{.value = right, .allowance = fixed(right)}
                      : arithmetic.expect(terms[bin - first], rows.reduction, bin, given);
            if (!fixed && !diagnosis::within(honest.allowance, right, given)) {
                return {.honest = false};
            }
            joint.add(honest, given);
            sensitivity.add(terms[bin - first], honest);
        }
    }
    return {.honest = joint.pass(), .sensitivity = sensitivity.share(fixed ? nullptr : &joint)};
}

bool wasAddedSorted(const diagnosis::Evidence& evidence, const diagnosis::Arithmetic& arithmetic,
                    std::span<const std::uint32_t> suspects, const Progress& progress) {
    const diagnosis::Rows& rows = evidence.rows;
    if (suspects.empty() || rows.count > diagnosis::Groups::maxRows) {
        return false;
    }
    // One bin rules most outputs out, for far less than it costs to group all the rows.
    std::vector<std::vector<double>> witness(1);
    fill(witness, suspects.front(), rows, {}, progress,
         [](std::vector<double>& values, double value, std::uint32_t /*bin*/) { values.push_back(value); });
    // Sorting a longer one in every way would take seconds.
    if (constexpr std::size_t longestBin = std::size_t{1} << 18U; witness.front().size() > longestBin) {
        return false;
    }
    std::optional<diagnosis::Groups> groups;
    return std::ranges::any_of(sortKeys, [&](SortKey key) {
        if (!holdsSortedSum(evidence, arithmetic, suspects.front(), witness.front(), key)) {
            return false;
        }
        const diagnosis::Groups& all = groups ? *groups : groups.emplace(rows, diagnosis::Model(), progress);
        return std::ranges::all_of(std::views::iota(std::size_t{0}, all.bins()), [&](std::size_t bin) {
            return holdsSortedSum(evidence, arithmetic, bin, all.valuesIn(bin), key);
        });
    });
}

} // namespace segscope
