// The self-test of a user's shader or program: each sweep of the probes is a check.
#include "app/self_test/self_test.h"
#include "core/probe/wording.h"
#include "gpu/device/error.h"
#include "gpu/user/shader_run.h"

#include <format>

namespace segscope {
namespace {

/// One fault fails many sweeps, and each takes seconds to explain.
constexpr int mostFailedSweeps = 4;

/// Tells whether all passed.
bool runSweeps(const probe::Kernel& kernel, const probe::Spec& spec, double explainSeconds,
               std::string_view suffix, const CheckSink& report) {
    int failed = 0;
    probe::probe(kernel, spec,
                 {.explainSeconds = explainSeconds, .report = [&](const probe::SweepResult& sweep) {
                      Check check{.name = sweep.name + std::string(suffix),
                                  .inputs = sweep.inputs,
                                  .probed = sweep.failure,
                                  .seconds = sweep.seconds};
                      if (sweep.failure) {
                          check.failure = probe::headlineOf(sweep.failure->shown);
                          check.findings = sweep.failure->findings;
                      }
                      report(check);
                      // A kernel that cannot run one input at all is best mended first.
                      return !sweep.failure || (++failed < mostFailedSweeps &&
                                                sweep.failure->shown.kind != probe::Miss::Kind::Error);
                  }});
    return failed == 0;
}

probe::Spec specFor(const gpu::ShaderProcess& process, probe::Spec spec,
                    std::span<const gpu::GroupCount> groups) {
    const gpu::Interface& interface = process.interface();
    const NumberType& bins = interface.bins.numbers;
    spec.types = {probe::ValueType::of(interface.values ? interface.values->numbers : bins, bins)};
    spec.types[0].onlyOnes = !interface.values;
    spec.idType = interface.ids.numbers;
    // An unsigned id is a negative one to a shader that casts it.
    spec.idType.kind = spec.idType.bytes >= 4 ? NumberType::Kind::Signed : spec.idType.kind;
    spec.features = process.kernel().features;
    if (spec.features.empty()) {
        spec.features = interface.takesFeatures ? probe::usualFeatures() : std::vector<probe::Features>(1);
    }
    const bool growsWithRows = std::ranges::any_of(groups, [](const gpu::GroupCount& count) {
        return count.of == gpu::Size::Count || count.of == gpu::Size::Values;
    });
    std::uint64_t sharing = std::uint64_t{interface.groupSize[0]} * (groups[0].of ? 1 : groups[0].number);
    for (const gpu::GroupCount& count : groups) {
        if (count.of == gpu::Size::Segments) {
            spec.segments.most = spec.segments.clamp(std::uint64_t{process.limits().groups} * count.number);
            sharing = 1;
        }
    }
    // Such a shader may store its sums, so its input must come in one dispatch.
    if (process.device().software() && !growsWithRows) {
        const std::uint64_t narrowest = std::ranges::min(spec.features).value_or(1);
        spec.rows.most =
            spec.rows.clamp(std::max<std::uint64_t>(sharing / narrowest, 1) * gpu::softwareTurns);
    }
    return spec;
}

/// With an invocation for each row, a grid-stride loop never takes its second turn. A shader has one if few
/// groups still reach the far end of an input.
bool strides(gpu::ShaderProcess& process, const probe::Spec& spec, const gpu::GroupCount& few) {
    if (!process.kernel().groups.empty() || !process.interface().readsGroupCount) {
        return false;
    }
    const std::uint64_t rows = std::uint64_t{few.number} * process.interface().groupSize[0] * 128;
    probe::Case input{.ids = std::vector<std::int64_t>(spec.rows.clamp(rows)),
                      .segments = static_cast<std::uint32_t>(spec.segments.clamp(2)),
                      .features = std::ranges::min(spec.features),
                      .type = spec.types[0],
                      .reduce = spec.reductions[0]};
    input.values.assign(input.ids.size() * input.width(), 1);
    const auto lastBin = [&](std::int64_t farId) {
        std::ranges::fill(std::span(input.ids).subspan(input.ids.size() / 8 * 7), farId);
        return numbersOf<double>(runOnCase(process, input, {&few, 1}).bins.array.values).back();
    };
    return input.ids.size() == rows && lastBin(0) != lastBin(input.segments - 1);
}

/// Where a failure may only mean that the shader is not called as its author calls it.
void addShaderHints(const gpu::ShaderProcess& process, probe::Failure& failure) {
    const gpu::Interface& interface = process.interface();
    const probe::Case& input = failure.smallest.input;
    if (interface.hasUnnamedSizes) {
        failure.hints.emplace_back(
            "Its constants have no names, so they got the count, the segments and the features "
            "in that order. For another, use " PARAMETER("define member0=segments") " and so on.");
    }
    if (input.width() > 1 && !interface.takesFeatures) {
        failure.hints.push_back(
            std::format("No uniform or push constant tells it the features, so it must have "
                        "been written for rows of {}.",
                        input.width()));
    }
    if (process.kernel().groups.empty() && input.segments > interface.invocations() &&
        input.values.size() < input.segments) {
        failure.hints.emplace_back(
            "It had an invocation for each value. If it needs one for each segment, say so with " PARAMETER(
                "groups") ".");
    }
}

} // namespace

void runSelfTest(const gpu::DeviceChoice& device, const gpu::UserKernel& kernel, probe::Spec spec,
                 const CheckSink& report) {
    std::unique_ptr<gpu::ShaderProcess> process;
    runCheck(
        "it compiles",
        [&](Check& /*check*/) {
            process = std::make_unique<gpu::ShaderProcess>(kernel, device, ignoreProgress,
                                                           gpu::ShaderProcess::Guards::Both);
        },
        report);
    if (!process) {
        return;
    }
    const auto sweep = [&](const std::vector<gpu::GroupCount>& groups, std::string_view suffix) {
        spec = specFor(*process, spec, groups);
        return runSweeps([&](const probe::Case& input) { return runOnCase(*process, input, groups); }, spec,
                         2, suffix,
                         [&](Check check) {
                             if (check.probed) {
                                 addShaderHints(*process, *check.probed);
                             }
                             report(check);
                         });
    };
    constexpr gpu::GroupCount few{.number = 3};
    try {
        if (sweep(groupsOf(*process), "") && strides(*process, spec, few)) {
            sweep({few}, std::format(", with " PARAMETER("groups {}"), few.number));
        }
    } catch (const gpu::GpuError& error) {
        report({.name = "it runs in few groups", .failure = error.what()});
    }
}

void runSelfTest(const ProgramKernel& program, probe::Spec spec, const CheckSink& report) {
    spec.types[0].onlyOnes = !program.takes("data");
    runSweeps(kernelOf(program, spec.idType), spec, 10, "", report);
}

} // namespace segscope
