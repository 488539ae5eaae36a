#include "app/cli/commands.h"

#include "app/options/kernel_values.h"
#include "app/options/values.h"
#include "core/sum/reduce.h"

namespace segscope::cli {
namespace {

constexpr auto badIdsNames = std::to_array<Named<bool>>({{"dropped", true}, {"none", false}});

/// Takes the flags that a program shares with a shader, and refuses the others.
void readProgram(Flags flags, const std::string& line, SelfTestCommand& command) {
    const auto take = [&](const std::string& name, const auto& parse, const std::string& otherwise) {
        const auto given = flags.extract(name);
        return parse(given ? given.mapped() : otherwise, "--" + name);
    };
    command.program = {.commandLine = line, .timeLimit = take("time-limit", parseAmount, "60")};
    command.spec.features = take("features", parseFeatures, "none");
    command.spec.types = {probe::ValueType::of(take("dtype", parseNumberType, "float32"))};
    command.spec.idType = take("id-dtype", parseIdType, "int64");
    command.spec.initial = command.program->takes("initial");
    if (!flags.empty()) {
        throw InputError("--" + flags.begin()->first + " is for a shader, and cannot go with --command");
    }
    if (command.spec.reductions.size() > 1 && !command.program->takes("reduce")) {
        throw InputError("--command needs {reduce}, to tell the program which of the reductions to make");
    }
}

} // namespace

SelfTestCommand selfTestFrom(Flags flags, const ProbeFlags& own) {
    SelfTestCommand command;
    probe::Spec& spec = command.spec;
    if (own.reduce) {
        spec.reductions.clear();
        for (const std::string_view name : splitAt(*own.reduce, ",")) {
            spec.reductions.push_back(
                findNamed(std::span(reduceNames).subspan(1), trimmed(name), "reduction").value);
        }
    }
    spec.rows = own.rows ? parseCounts(*own.rows, "--rows") : spec.rows;
    spec.segments = own.segments ? parseCounts(*own.segments, "--segments") : spec.segments;
    spec.sortedIds = own.sortedIds;
    spec.dropsBadIds =
        own.badIds ? findNamed(badIdsNames, *own.badIds, "--bad-ids policy").value : !own.command;
    spec.empty = own.empty ? std::optional(parseAnyNumber(*own.empty, "--empty")) : std::nullopt;
    spec.seed = own.seed ? parseCount(*own.seed, "--seed") : spec.seed;
    if (own.command) {
        readProgram(std::move(flags), *own.command, command);
    } else {
        const Request request = runFrom(flags).request;
        command.device = request.device;
        command.kernel = request.subject;
        if (request.shader() == nullptr && (own.reduce || own.rows || own.segments || own.badIds ||
                                            own.empty || own.seed || own.sortedIds)) {
            throw InputError("the options of probes need a kernel of your own: --kernel FILE, or --command");
        }
        if (spec.reductions.size() > 1) {
            throw InputError("--reduce takes one reduction for a shader");
        }
    }
    probe::validate(spec);
    return command;
}

} // namespace segscope::cli
