#include "app/options/flags.h"

#include "app/run/scenario.h"

#include <format>

namespace segscope {
namespace {

void refuseAny(const Flags& flags, std::initializer_list<std::string_view> names, std::string_view cause) {
    for (const std::string_view name : names) {
        if (flags.contains(name)) {
            throw InputError(std::format("--{} {}", name, cause));
        }
    }
}

/// Its options come later.
Request requestWithSource(const Flags& flags) {
    if (const auto name = flags.find("operator"); name != flags.end()) {
        return {.source = ArraysSpec{.op = &ops::findOperator(name->second)}};
    }
    if (const auto parts = flags.find("parts"); parts != flags.end()) {
        refuseAny(flags, {"reduce", "kernel", "observed"}, "cannot change partial results");
        return {.source = PartsSpec{pathsIn(parts->second)}};
    }
    if (flags.contains("ids") || flags.contains("offsets") || flags.contains("indices")) {
        return {.source = ArraysSpec{}};
    }
    if (const auto file = flags.find("file"); file != flags.end()) {
        return {.source = FileSpec{.path = file->second, .options = {}}};
    }
    if (flags.contains("observed")) {
        throw InputError("--observed needs what the program was given: --ids, --offsets or --indices, or a "
                         "FILE of points");
    }
    const auto scenario = flags.find("scenario");
    return scenario != flags.end() ? findScenario(scenario->second).request() : Request{};
}

void refuseConflicts(const Flags& flags, const Run& run) {
    if (flags.contains("component")) {
        refuseAny(flags, {"mean", "sigma", "rho"}, "cannot go with --component, which has its own");
    }
    if (flags.contains("observed")) {
        refuseAny(flags, {"kernel", "engine", "backend", "device"},
                  "cannot go with --observed, which takes the place of the GPU");
    }
    if (run.request.engines == Engines::Cpu) {
        refuseAny(flags, {"kernel"}, "runs on the GPU, and cannot go with --engine cpu");
    }
    if (flags.contains("exact")) {
        refuseAny(flags, {"rtol", "atol"}, "cannot go with --exact");
    }
    if (!flags.contains("observed") || !run.request.hasPoints()) {
        refuseAny(flags, {"layout", "flow"}, "is for the observed histogram of a FILE of points");
    }
    if (run.request.hasBuiltInKernel()) {
        refuseAny(flags, {"rtol", "atol", "accumulator", flags.contains("operator") ? "" : "empty"},
                  "is for --observed or a shader of your own; the built-in kernels must be exact");
    }
    checkView(run.view);
    if (run.view.selection && !run.request.hasPoints()) {
        refuseAny(flags, {"select"}, "is for points");
    }
}

std::string shellQuoted(std::string_view argument) {
    const auto isPlain = [](unsigned char c) {
        return std::isalnum(c) != 0 ||
               std::string_view("_-+=.,:/@%").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (!argument.empty() && std::ranges::all_of(argument, isPlain)) {
        return std::string(argument);
    }
    // Any shell reads a line break within plain quotes. A terminal or a figure's metadata would change the
    // rest.
    const auto needsEscape = [](unsigned char c) { return std::iscntrl(c) != 0 && c != '\n' && c != '\t'; };
    const bool utf8 = QByteArrayView(argument).isValidUtf8();
    if (utf8 && std::ranges::none_of(argument, needsEscape)) {
        return '\'' + QString::fromUtf8(argument).replace(u'\'', QStringLiteral(R"('\'')")).toStdString() +
               '\'';
    }
    std::string quoted = "$'";
    for (const char byte : argument) {
        const auto c = static_cast<unsigned char>(byte);
        const bool escaped = std::iscntrl(c) != 0 || c == '\'' || c == '\\' || (c >= 0x80 && !utf8);
        quoted += escaped ? std::format("\\{:03o}", c) : std::string(1, byte);
    }
    return quoted + '\'';
}

} // namespace

void checkView(const View& view) {
    if (view.bare && (view.window || view.size || view.printSize || view.panes == Panes::Plots ||
                      view.style == Style::Paper)) {
        throw InputError("--bare draws a whole heatmap with a pixel for each bin, so it cannot go with "
                         "--view, --size, --style paper or --pane plots");
    }
    if (view.style == Style::Paper && view.panes == Panes::Plots) {
        throw InputError(
            PARAMETER("style paper") " draws one heatmap, so it cannot go with " PARAMETER("pane plots"));
    }
    if (view.style != Style::Paper && view.fontSize) {
        throw InputError(PARAMETER("font-size") " is for " PARAMETER("style paper"));
    }
}

Run runFrom(const Flags& flags) {
    Run run{.request = requestWithSource(flags)};
    if (flags.contains("observed")) {
        run.request.grid = AxesSpec{.bins = {}};
    }
    for (const Option& option : allOptions()) {
        if (const auto given = flags.find(option.name); given != flags.end()) {
            option.binding.read(run, given->second,
                                option.section == Section::Inputs ? std::string(option.value)
                                                                  : std::format("--{}", option.name));
        }
    }
    refuseConflicts(flags, run);
    validate(run.request);
    return run;
}

Run forExploring(Run run, bool keepsPanes) {
    auto* file = std::get_if<FileSpec>(&run.request.source);
    auto* axes = std::get_if<AxesSpec>(&run.request.grid);
    if (file == nullptr || axes == nullptr || run.request.observed() != nullptr) {
        return run;
    }
    run.view.panes = keepsPanes ? run.view.panes : Panes::Auto;
    file->options.suggests = true;
    // Bins that were asked for are left as they are.
    const bool asked = axes->bins != AxesSpec{}.bins || !axes->range.empty();
    for (AxisSpec& axis : axes->along) {
        axis.kind = asked ? axis.kind : axis.kind.value_or(AxisKind::Auto);
    }
    return run;
}

Flags flagsOf(const Run& run) {
    Flags flags;
    for (const Option& option : allOptions()) {
        if (const Flag text = option.binding.write(run)) {
            flags.emplace(option.name, *text);
        }
    }
    return flags;
}

std::string commandOf(const Run& run) {
    const Flags flags = flagsOf(run);
    std::string command = "segscope bin";
    for (const auto& [name, word] :
         {std::pair{"observed", "audit"}, {"operator", "op"}, {"parts", "merge"}}) {
        command = flags.contains(name) ? std::format("segscope {}", word) : command;
    }
    for (const Option& option : allOptions()) {
        const auto given = flags.find(option.name);
        if (given == flags.end()) {
            continue;
        }
        const std::string& text = given->second;
        if (option.section == Section::Inputs) {
            for (const std::filesystem::path& path : pathsIn(text)) {
                command +=
                    ' ' +
                    shellQuoted((path != "-" && path.string().starts_with('-') ? "." / path : path).string());
            }
        } else if (option.isSwitch()) {
            command += std::format(" --{}", option.name);
        } else {
            command +=
                std::format(" --{}{}{}", option.name, text.starts_with('-') ? '=' : ' ', shellQuoted(text));
        }
    }
    return command;
}

} // namespace segscope
