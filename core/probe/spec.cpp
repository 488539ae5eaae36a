#include "core/probe/spec.h"

#include "core/support/text.h"

#include <format>

namespace segscope::probe {
namespace {

void requireOf(std::string_view parameter, bool holds, std::string_view rule) {
    if (!holds) {
        throw InputError(std::format(PARAMETER("{}") " {}", parameter, rule), parameter);
    }
}

} // namespace

std::vector<Features> usualFeatures() {
    std::vector<Features> all{std::nullopt, 3, 1, 2, 6, 12, 24, 96, 100};
    for (std::uint32_t size = 4; size <= 1024; size *= 2) {
        all.insert(all.end(), {size, size + 1});
        if (size > 4 && size <= 256) {
            all.emplace_back(size - 1);
        }
    }
    return all;
}

void validate(const Spec& spec) {
    requireOf("dtype", !spec.types.empty(), "names no type");
    requireOf("reduce", !spec.reductions.empty() && std::ranges::count(spec.reductions, Reduce::Count) == 0,
              "takes sum, mean, min, max or prod");
    requireOf("features", !spec.features.empty() && std::ranges::count(spec.features, Features(0)) == 0,
              "needs at least one count, each of 1 or more");
    requireOf("id-dtype",
              spec.idType.kind == NumberType::Kind::Signed || spec.idType.kind == NumberType::Kind::Unsigned,
              "must be a type of integers");
    requireOf("rows", spec.rows.least <= spec.rows.most, "must not start above its end");
    requireOf("segments", spec.segments.least >= 1 && spec.segments.least <= spec.segments.most,
              "must start at 1 or more, and not above its end");
    requireOf("segments", static_cast<double>(spec.segments.least) <= spec.idType.limits().hi + 1,
              "is more than the type of the ids can number");
    const std::uint64_t widest = spec.hasUsualFeatures() ? 1 : std::ranges::max(spec.features).value_or(1);
    for (const auto& [parameter, count] : {std::pair{"features", std::uint64_t{1}},
                                           {"rows", spec.rows.least},
                                           {"segments", spec.segments.least}}) {
        requireOf(parameter, count <= maxValues / widest,
                  std::format("is too large: an array of a probe has at most {} (2^25) values",
                              grouped(maxValues)));
    }
}

} // namespace segscope::probe
