#include "app/options/flags.h"

#include "app/run/scenario.h"

#include <algorithm>
#include <format>
#include <sstream>

namespace segscope {

namespace {

using Kind = FlagInfo::Kind;

constexpr auto table = std::to_array<FlagInfo>({
    {"source", "file", &RunFlags::file, Kind::Path},
    {"source", "more-files", &RunFlags::moreFiles, Kind::Paths},
    {"source", "x", &RunFlags::x},
    {"source", "y", &RunFlags::y},
    {"source", "weight", &RunFlags::weight},
    {"source", "reduce", &RunFlags::reduce},
    {"source", "decimal", &RunFlags::decimal},
    {"source", "header", &RunFlags::header},
    {"source", "separator", &RunFlags::separator},
    {"source", "quotes", &RunFlags::quotes},
    {"source", "encoding", &RunFlags::encoding},
    {"source", "strict", &RunFlags::strict, Kind::Switch},
    {"source", "ids", &RunFlags::ids, Kind::Path},
    {"source", "data", &RunFlags::data, Kind::Path},
    {"source", "segments", &RunFlags::segments},
    {"source", "scenario", &RunFlags::scenario},
    {"source", "samples", &RunFlags::samples},
    {"source", "seed", &RunFlags::seed},
    {"source", "mean", &RunFlags::mean},
    {"source", "sigma", &RunFlags::sigma},
    {"source", "rho", &RunFlags::rho},
    {"source", "component", &RunFlags::component},
    {"grid", "bins", &RunFlags::bins},
    {"grid", "range", &RunFlags::range},
    {"kernel", "engine", &RunFlags::engine},
    {"kernel", "backend", &RunFlags::backend},
    {"kernel", "device", &RunFlags::device},
    {"kernel", "kernel", &RunFlags::kernel, Kind::Path},
    {"kernel", "time-limit", &RunFlags::timeLimit},
    {"kernel", "observed", &RunFlags::observed, Kind::Path},
    {"kernel", "exact", &RunFlags::exact, Kind::Switch},
    {"kernel", "rtol", &RunFlags::rtol},
    {"kernel", "atol", &RunFlags::atol},
    {"view", "pane", &RunFlags::pane},
    {"view", "difference", &RunFlags::difference},
    {"view", "colour-map", &RunFlags::colourMap},
    {"view", "scale", &RunFlags::scale},
    {"view", "limits", &RunFlags::limits},
    {"view", "view", &RunFlags::window},
    {"view", "theme", &RunFlags::theme},
    {"view", "title", &RunFlags::title},
    {"view", "size", &RunFlags::size},
    {"view", "bare", &RunFlags::bare, Kind::Switch},
});

std::string textOf(const Range& range) {
    return std::format("{},{},{},{}", range.x.lo, range.x.hi, range.y.lo, range.y.hi);
}

std::string textOf(Shape shape) {
    return std::format("{}x{}", shape.nx(), shape.ny());
}

std::string textOf(const std::array<double, 2>& pair) {
    return std::format("{},{}", pair[0], pair[1]);
}

std::string textOf(const io::ArrayName& name) {
    return name.text();
}

template <class Number>
    requires std::is_arithmetic_v<Number>
std::string textOf(Number number) {
    return std::format("{}", number);
}

template <class T>
RunFlags::Flag textOf(const std::optional<T>& value) {
    return value ? RunFlags::Flag(textOf(*value)) : std::nullopt;
}

/// Nothing for the first, which is the default.
RunFlags::Flag nameIn(const auto& names, auto choice) {
    return choice == decltype(choice){} ? std::nullopt
                                        : RunFlags::Flag(names[static_cast<std::size_t>(choice)].name);
}

RunFlags::Flag flagOf(std::optional<io::Quotes> quotes) {
    return quotes ? RunFlags::Flag(io::quotesNames[static_cast<std::size_t>(*quotes)].name) : std::nullopt;
}

void describe(RunFlags& flags, const GeneratedSpec& spec, const Request& request) {
    // Only a scenario gives segments, or a treatment.
    const bool segments = std::holds_alternative<LowerBoundBinning>(request.grid);
    for (const Scenario& scenario :
         segments || spec.treatment != nullptr ? scenarios() : std::span<const Scenario>()) {
        const Request setting = scenario.setting();
        if (setting.grid.index() == request.grid.index() &&
            std::get<GeneratedSpec>(setting.source).treatment == spec.treatment) {
            flags.scenario = scenario.name;
        }
    }
    const GaussianParameters& gaussian = spec.gaussian;
    flags.samples = textOf(spec.samples);
    flags.seed = textOf(gaussian.seed);
    if (gaussian.others.empty()) {
        flags.mean = textOf(gaussian.mean);
        flags.sigma = textOf(gaussian.sigma);
        flags.rho = textOf(gaussian.rho);
        return;
    }
    std::string list;
    for (const Component& each : gaussian.components()) {
        list += std::format("{}{},{},{},{}", list.empty() ? "" : ";", textOf(each.mean), textOf(each.sigma),
                            each.rho, each.weight);
    }
    flags.component = list;
}

void describe(RunFlags& flags, const FileSpec& spec, const Request& request) {
    const io::ReadOptions& options = spec.options;
    flags.file = spec.path.string();
    flags.moreFiles = flagFor(spec.more);
    flags.strict = options.strict ? RunFlags::Flag("") : std::nullopt;
    if (options.separator) {
        flags.separator =
            std::ranges::find(io::separatorNames, *options.separator, &io::SeparatorName::separator)->name;
    }
    flags.quotes = flagOf(options.quotes);
    flags.encoding = options.encoding;
    flags.x = options.columns[0];
    flags.y = options.columns[1];
    flags.weight = options.columns[io::weightColumn];
    if (request.reduce && flags.weight) {
        flags.reduce = nameOf(*request.reduce);
    }
    flags.header = options.headerLine == io::noHeader ? "none" : textOf(options.headerLine);
    if (options.decimalMark) {
        flags.decimal =
            std::ranges::find(io::decimalMarkNames, *options.decimalMark, &io::DecimalMarkName::mark)->name;
    }
}

void describe(RunFlags& flags, const IdsSpec& spec, const Request& /*request*/) {
    flags.quotes = flagOf(spec.quotes);
    flags.ids = spec.ids.text();
    flags.data = textOf(spec.data);
    flags.segments = textOf(spec.segments);
    flags.bins = textOf(spec.picture);
}

void describe(RunFlags& /*flags*/, const Source& /*made*/, const Request& /*request*/) {}

void describeSubject(RunFlags& flags, const Request& request) {
    if (request.observed() != nullptr) {
        flags.observed = nameOf(request.subject);
    } else if (request.engines == Engines::Cpu) {
        flags.engine = nameIn(enginesNames, request.engines);
        return;
    } else {
        flags.engine = nameIn(enginesNames, request.engines);
        flags.kernel = nameOf(request.subject);
        flags.device = textOf(request.device.index);
        if (request.device.backend != nullptr) {
            flags.backend = request.device.backend->name;
        }
    }
    if (const gpu::UserKernel* shader = request.shader();
        shader != nullptr && shader->timeLimit != gpu::UserKernel{}.timeLimit) {
        flags.timeLimit = textOf(shader->timeLimit);
    }
    if (!std::holds_alternative<const gpu::Kernel*>(request.subject)) {
        flags.exact = request.tolerance.exact ? RunFlags::Flag("") : std::nullopt;
        flags.rtol = textOf(request.tolerance.relative);
        flags.atol = textOf(request.tolerance.absolute);
    }
}

void describe(RunFlags& flags, const View& view) {
    flags.pane = nameIn(panesNames, view.panes);
    flags.difference = nameIn(differenceNames, view.colouring.difference);
    flags.colourMap = nameIn(coloursNames, view.colouring.colours);
    flags.scale = nameIn(scaleNames, view.colouring.scale);
    flags.theme = nameIn(shadeNames, view.shade);
    flags.window = textOf(view.window);
    if (const auto& limits = view.colouring.limits) {
        flags.limits = textOf(std::array{limits->lo, limits->hi});
    }
    if (!view.title.isEmpty()) {
        flags.title = view.title.toStdString();
    }
    if (view.size) {
        flags.size = std::format("{}x{}", view.size->width(), view.size->height());
    }
    flags.bare = view.bare ? RunFlags::Flag("") : std::nullopt;
}

} // namespace

std::span<const FlagInfo> flagTable() {
    return table;
}

RunFlags::Flag flagFor(std::span<const std::filesystem::path> paths) {
    std::string list;
    for (const std::filesystem::path& path : paths) {
        list += path.string() + '\0';
    }
    return list.empty() ? std::nullopt : RunFlags::Flag(list);
}

std::vector<std::filesystem::path> pathsIn(const RunFlags::Flag& flag) {
    std::vector<std::filesystem::path> paths;
    std::istringstream list(flag.value_or(""));
    for (std::string path; std::getline(list, path, '\0');) {
        paths.emplace_back(path);
    }
    return paths;
}

RunFlags flagsOf(const Run& run) {
    const Request& request = run.request;
    RunFlags flags;
    std::visit([&](const auto& spec) { describe(flags, spec, request); }, request.source);
    if (const auto* plane = std::get_if<PlaneSpec>(&request.grid); plane != nullptr && !flags.ids) {
        flags.bins = plane->asObserved ? std::nullopt : RunFlags::Flag(textOf(plane->shape));
        flags.range = !plane->range && flags.scenario ? "auto" : textOf(plane->range);
    }
    describeSubject(flags, request);
    describe(flags, run.view);
    return flags;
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

std::string commandOf(const Run& run) {
    const RunFlags flags = flagsOf(run);
    std::string command = flags.observed ? "segscope audit" : "segscope bin";
    for (const FlagInfo& info : table) {
        const RunFlags::Flag& value = flags.*info.member;
        if (!value) {
            continue;
        }
        if (info.member == &RunFlags::file || info.kind == Kind::Paths) {
            for (const std::filesystem::path& path : pathsIn(value)) {
                command +=
                    ' ' +
                    shellQuoted((path != "-" && path.string().starts_with('-') ? "." / path : path).string());
            }
        } else if (info.kind == Kind::Switch) {
            command += std::format(" --{}", info.name);
        } else {
            command +=
                std::format(" --{}{}{}", info.name, value->starts_with('-') ? '=' : ' ', shellQuoted(*value));
        }
    }
    return command;
}

} // namespace segscope
