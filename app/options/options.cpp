#include "app/options/options.h"

#include "app/options/binding.h"
#include "app/options/figure_values.h"
#include "app/options/kernel_values.h"
#include "app/options/values.h"
#include "app/run/scenario.h"

#include <QMap>

#include <sstream>

namespace segscope {
namespace {

using namespace binding;
using Field = std::string_view;

constexpr auto asText = [](std::string_view text, Field /*field*/ = {}) { return std::string(text); };
constexpr auto numberText = [](auto number) { return std::format("{}", number); };

std::string pairText(const std::array<double, 2>& pair) {
    return std::format("{},{}", pair[0], pair[1]);
}

std::string intervalText(Interval interval) {
    return pairText({interval.lo, interval.hi});
}

std::string lengthsText(const Dimensions& lengths) {
    std::string text;
    for (const std::uint64_t length : lengths) {
        text += std::format("{}{}", text.empty() ? "" : "x", length);
    }
    return text;
}

bool usesGpu(const Run& run) {
    return run.request.observed() == nullptr && run.request.engines != Engines::Cpu &&
           find<PartsSpec>(run) == nullptr;
}
bool hasKernel(const Run& run) {
    const auto* arrays = find<ArraysSpec>(run);
    return usesGpu(run) && (arrays == nullptr || arrays->op == nullptr);
}
bool choosesEngines(const Run& run) {
    return run.request.observed() == nullptr && find<PartsSpec>(run) == nullptr;
}
bool hasTolerance(const Run& run) {
    return !run.request.hasBuiltInKernel() && run.request.engines != Engines::Cpu;
}
bool hasValues(const Run& run) {
    return find<ArraysSpec>(run) != nullptr ||
           (find<FileSpec>(run) != nullptr && find<FileSpec>(run)->options.columns[io::weightColumn]);
}
bool takesEmpty(const Run& run) {
    return hasTolerance(run) || (find<ArraysSpec>(run) != nullptr && find<ArraysSpec>(run)->op != nullptr);
}
bool isOneGaussian(const Run& run) {
    return find<GeneratedSpec>(run) != nullptr && find<GeneratedSpec>(run)->gaussian.others.empty();
}

/// For an option that chooses the kind of source, which `runFrom` has done before any is read.
template <class Settings>
Binding chosenEarlier(auto format) {
    return {.read = [](Run& run, const Flag& /*text*/, Field field) { need<Settings>(run, field); },
            .write =
                [format](const Run& run) {
                    return find<Settings>(run) != nullptr ? Flag(format(*find<Settings>(run), run))
                                                          : std::nullopt;
                }};
}

/// Only a scenario gives a binning of its own, or a treatment.
Flag scenarioOf(const GeneratedSpec& spec, const Run& run) {
    const bool special = std::holds_alternative<Binning>(run.request.grid) || spec.treatment != nullptr;
    for (const Scenario& scenario : special ? scenarios() : std::span<const Scenario>()) {
        const Request setting = scenario.setting();
        if (setting.grid.index() == run.request.grid.index() &&
            std::get<GeneratedSpec>(setting.source).treatment == spec.treatment) {
            return std::string(scenario.name);
        }
    }
    return std::nullopt;
}

Binding column(std::size_t role) {
    return {.read = [role](Run& run, const Flag& text,
                           Field field) { need<FileSpec>(run, field).options.columns[role] = text; },
            .write =
                [role](const Run& run) {
                    return find<FileSpec>(run) != nullptr ? find<FileSpec>(run)->options.columns[role]
                                                          : std::nullopt;
                }};
}

template <auto Member>
Binding arrayName() {
    return to<Member>([](std::string_view text, Field /*field*/) { return io::ArrayName(text); },
                      std::mem_fn(&io::ArrayName::text));
}

template <auto Member>
Binding arrayOrNumber() {
    return to<Member>(
        [](std::string_view text, Field /*field*/) {
            const std::optional<double> number = numberIn(text);
            return number ? ArrayOrNumber(*number) : ArrayOrNumber(io::ArrayName(text));
        },
        [](const ArrayOrNumber& given) {
            return given.index() == 0 ? std::get<io::ArrayName>(given).text()
                                      : numberText(std::get<double>(given));
        });
}

constexpr auto negativeIdsNames = std::to_array<Named<bool>>({{"drop", false}, {"wrap", true}});
constexpr auto layoutNames = std::to_array<Named<bool>>({{"xy", false}, {"yx", true}});
constexpr auto accumulatorNames = std::to_array<Named<FloatType>>({{"bfloat16", FloatType::BFloat16},
                                                                   {"float16", FloatType::Float16},
                                                                   {"float32", FloatType::Float32},
                                                                   {"float64", FloatType::Float64}});

/// It may also be typed as itself.
Binding separator() {
    Binding named =
        toChoice<&FileSpec::options, &io::ReadOptions::separator>(io::separatorNames, "separator");
    named.read = [read = named.read](Run& run, const Flag& text, Field field) {
        const auto* typed = std::ranges::find(
            io::separatorNames, text && text->size() == 1 ? text->front() : '\0', &Named<char>::value);
        read(run, typed != io::separatorNames.end() ? Flag(typed->name) : text, field);
    };
    return named;
}

/// `ofArrays` where the source is arrays, and otherwise `ofPoints`.
Binding either(const Binding& ofArrays, const Binding& ofPoints) {
    return {.read =
                [=](Run& run, const Flag& text, Field field) {
                    (find<ArraysSpec>(run) != nullptr ? ofArrays : ofPoints).read(run, text, field);
                },
            .write =
                [=](const Run& run) {
                    return (find<ArraysSpec>(run) != nullptr ? ofArrays : ofPoints).write(run);
                },
            .choices = ofPoints.choices};
}

Binding components() {
    return {.read =
                [](Run& run, const Flag& text, Field field) {
                    need<GeneratedSpec>(run, field)
                        .gaussian.setComponents(parseComponents(text.value_or(""), field));
                },
            .write = [](const Run& run) -> Flag {
                const auto* spec = find<GeneratedSpec>(run);
                std::string list;
                for (const Component& each : spec != nullptr && !isOneGaussian(run)
                                                 ? spec->gaussian.components()
                                                 : std::vector<Component>()) {
                    list += std::format("{}{},{},{},{}", list.empty() ? "" : ";", pairText(each.mean),
                                        pairText(each.sigma), each.rho, each.weight);
                }
                return list.empty() ? std::nullopt : Flag(list);
            }};
}

// Only a file may turn out to have one axis, and so be given one count of bins or one interval.

Binding axisBins() {
    return {.read =
                [](Run& run, const Flag& flag, Field field) {
                    const std::string text = flag.value_or("");
                    const std::uint64_t count =
                        find<FileSpec>(run) != nullptr && text.find_first_of("xX,") == std::string::npos
                            ? parseCount(text, field)
                            : 0;
                    need<AxesSpec>(run, field).bins = count != 0 && count <= maxBins
                                                          ? Dimensions{count}
                                                          : parseShape(text, field).dimensions();
                },
            .write =
                [](const Run& run) {
                    const auto* axes = find<AxesSpec>(run);
                    return axes != nullptr && !axes->bins.empty() ? Flag(lengthsText(axes->bins))
                                                                  : std::nullopt;
                }};
}

Binding axisRange() {
    return {
        .read =
            [](Run& run, const Flag& flag, Field field) {
                AxisRanges& range = need<AxesSpec>(run, field).range;
                const std::string text = flag.value_or("auto");
                range = equalIgnoringCase(text, "auto") ? AxisRanges() : parseAxisRanges(text, field);
                if (range.size() == 1 && find<FileSpec>(run) == nullptr) {
                    refuseValue(text, field, "four numbers, X0,X1,Y0,Y1");
                }
            },
        .write = [](const Run& run) -> Flag {
            const auto* axes = find<AxesSpec>(run);
            if (axes == nullptr || std::ranges::none_of(axes->range, &std::optional<Interval>::has_value)) {
                // A scenario would otherwise bring its own range back.
                return axes != nullptr && findOption("scenario")->binding.write(run) ? Flag("auto")
                                                                                     : std::nullopt;
            }
            const auto ends = [&](std::size_t axis) {
                return axes->range[axis] ? intervalText(axes->range[axis].value_or(Interval{})) : "auto,auto";
            };
            return ends(0) + (axes->range.size() > 1 ? ',' + ends(1) : "");
        }};
}

Binding axisKind(std::size_t axis) {
    Binding kind{.read =
                     [axis](Run& run, const Flag& text, Field field) {
                         need<AxesSpec>(run, field).along[axis].kind =
                             text ? std::optional(findNamed(axisKindNames, *text, "kind of axis").value)
                                  : std::nullopt;
                     },
                 .write =
                     [axis](const Run& run) {
                         const auto* axes = find<AxesSpec>(run);
                         const std::optional<AxisKind> own =
                             axes != nullptr ? axes->along[axis].kind : std::nullopt;
                         return own ? Flag(axisKindNames[static_cast<std::size_t>(*own)].name) : std::nullopt;
                     }};
    std::ranges::transform(axisKindNames, std::back_inserter(kind.choices), &Named<AxisKind>::name);
    return kind;
}

Binding axisEdges(std::size_t axis) {
    return {.read =
                [axis](Run& run, const Flag& text, Field field) {
                    need<AxesSpec>(run, field);
                    std::optional<EdgesSpec>& edges = run.request.edges[axis];
                    edges.reset();
                    if (text) {
                        edges = isListOfNumbers(*text) ? EdgesSpec(parseNumbers(*text, field))
                                                       : io::ArrayName(*text);
                    }
                },
            .write = [axis](const Run& run) -> Flag {
                const std::optional<EdgesSpec>& edges = run.request.edges[axis];
                if (!edges) {
                    return std::nullopt;
                }
                return edges->index() == 0 ? std::get<io::ArrayName>(*edges).text()
                                           : numbersText(std::get<std::vector<double>>(*edges));
            }};
}

std::string windowText(const Range& window) {
    return intervalText(window.x) + ',' + intervalText(window.y);
}

Binding subject(auto parse, bool (*matters)(const Run&)) {
    return onlyIf(matters,
                  to<&Request::subject>(
                      [parse](std::string_view text, Field /*field*/) { return SubjectSpec(parse(text)); },
                      [](const SubjectSpec& spec) { return nameOf(spec); }));
}

/// For a table in the order of its enum. Either spelling of a name will do.
template <class Choice, auto... Path>
Binding viewChoice(const auto& names, std::string_view noun) {
    Binding named = unlessDefault(toChoice<Path...>(
        names, [&names](const OptionName& entry) { return static_cast<Choice>(&entry - names.data()); },
        noun));
    named.read = [read = named.read](Run& run, const Flag& text, Field field) {
        using namespace Qt::StringLiterals;
        const QString name = QString::fromStdString(text.value_or(""))
                                 .toLower()
                                 .replace(u"gray"_s, u"grey"_s)
                                 .replace(u"ized"_s, u"ised"_s);
        const QMap<QString, QString> synonyms{{u"observed"_s, u"gpu"_s}, {u"versus"_s, u"gpu"_s},
                                              {u"second"_s, u"gpu"_s},   {u"first"_s, u"cpu"_s},
                                              {u"shares"_s, u"share"_s}, {u"yx"_s, u"xy"_s}};
        read(run, text ? Flag(synonyms.value(name, name).toStdString()) : text, field);
    };
    return named;
}

Binding figureSize() {
    return {.read =
                [](Run& run, const Flag& text, Field field) {
                    const auto size = text ? std::optional(parseSize(*text, field)) : std::nullopt;
                    run.view.size =
                        size && size->index() == 0 ? std::optional(std::get<QSize>(*size)) : std::nullopt;
                    run.view.printSize =
                        size && size->index() == 1 ? std::optional(std::get<PrintSize>(*size)) : std::nullopt;
                },
            .write = [](const Run& run) -> Flag {
                if (const std::optional<PrintSize>& print = run.view.printSize) {
                    return std::format("{}x{}{}", print->size.width(), print->size.height(), print->unit);
                }
                return run.view.size
                           ? Flag(std::format("{}x{}", run.view.size->width(), run.view.size->height()))
                           : std::nullopt;
            }};
}

template <auto Member>
Binding figureText() {
    return unlessDefault(to<Member>(
        [](std::string_view text, Field /*field*/) { return QString::fromStdString(printable(text)); },
        std::mem_fn(&QString::toStdString)));
}

// clang-format off
std::vector<Option> declareOptions() {
    using enum Section;
    using Kind = Option::Kind;
    using io::ReadOptions;
    using Gauss = GaussianParameters;
    using Look = segscope::View;
    constexpr auto reading = &FileSpec::options;
    constexpr auto gaussian = &GeneratedSpec::gaussian;
    constexpr auto rules = &ArraysSpec::rules;
    constexpr auto tolerance = &Request::tolerance;
    return {
        {Inputs, "operator", "NAME", "", chosenEarlier<ArraysSpec>([](const ArraysSpec& spec, const Run&) { return spec.op != nullptr ? Flag(spec.op->name) : std::nullopt; })},
        {Inputs, "parts", "FILE", "", chosenEarlier<PartsSpec>([](const PartsSpec& spec, const Run&) { return flagFor(spec.paths); }), "", Kind::Paths},
        {Inputs, "file", "FILE", "", chosenEarlier<FileSpec>([](const FileSpec& spec, const Run&) { return spec.path.string(); }), "", Kind::Path},
        {Inputs, "more-files", "FILE", "", to<&FileSpec::more>([](const std::string& text, Field) { return pathsIn(text); }, flagFor), "", Kind::Paths},

        {File, "x", "COL", "The column for x: a name, a 0-based position or an expression (default: the first numeric)", column(0), "&x"},
        {File, "y", "COL", "The column for y (default: the next numeric); none for a histogram of x alone", column(1), "&y"},
        {File, "weight", "COL", "The column of weights, whose sums are exact (default: count rows)", column(io::weightColumn), "&Weight"},
        {File, "reduce", "NAME", "{} (default: sum, with a weight or data); prod is only for audit, and std for points",
         onlyIf(hasValues, toChoice<&Request::reduce>(allReduceNames, "reduction")), "Reduce"},
        {File, "where", "EXPR", "Keep the rows for which it is true, as in 'cut == \"Ideal\" and 0 < depth < 62'",
         to<reading, &ReadOptions::where>(asText, asText), "Fi&lter"},
        {File, "versus", "FILE", "A second data set, on the same grid", to<&FileSpec::versus>([](std::string_view text, Field) { return std::filesystem::path(text); },
            [](const std::filesystem::path& path) { return path.string(); }), "Other file", Kind::Path},
        {File, "versus-where", "EXPR", "The second data set's filter (default: that of --where)", to<&FileSpec::versusWhere>(asText, asText), "Its filter"},
        {File, "decimal", "MARK", "point or comma, where the file leaves it in doubt",
         toChoice<reading, &ReadOptions::decimalMark>(io::decimalMarkNames, "decimal mark"), "&Decimal"},
        {File, "header", "LINE", "The header's line, or none, where the file leaves it in doubt",
         to<reading, &ReadOptions::headerLine>(parseHeaderLine, [](std::size_t line) { return line == io::noHeader ? "none" : std::to_string(line); }), "Header"},
        {File, "separator", "NAME", "{}, where the file leaves it in doubt", separator(), "Separator"},
        {File, "quotes", "KIND", "double, or none where a text file's quotes are plain characters",
         either(toChoice<&ArraysSpec::quotes>(io::quotesNames, "kind of quotes"),
                toChoice<reading, &ReadOptions::quotes>(io::quotesNames, "kind of quotes")), "Quotes"},
        {File, "encoding", "NAME", "Of a text file, such as Excel's utf-16 or windows-1252 (default utf-8)", to<reading, &ReadOptions::encoding>(asText, asText), "Encoding"},
        {File, "strict", "", "Stop at a row that cannot be read (default: count it in the ledger)", toSwitch<reading, &ReadOptions::strict>(), "Stop at a bad row"},

        {Segments, "ids", "A", "A segment id for each row", arrayName<&ArraysSpec::ids>(), "&Ids", Kind::Path},
        {Segments, "data", "A", "A value for each id, or a row of values (default, except in op and bench: ones)", arrayName<&ArraysSpec::data>(), "Data", Kind::Path},
        {Segments, "segments", "K", "How many there are (default in bin and audit: as observed, or up to the largest id)", to<&ArraysSpec::segments>(parseCount, numberText), "Segments"},
        {Scatter, "dim", "D", "The axis that is reduced; negative counts from the end. As index_add for a vector of ids, and otherwise as scatter_add",
         to<rules, &ScatterRules::dim>(parseInteger, numberText), "Axis"},
        {Scatter, "offsets", "A", "Where each segment starts (CSR), in place of --ids", arrayName<&ArraysSpec::offsets>(), "Offsets", Kind::Path},
        {Scatter, "indices", "A", "With --ids or --offsets, the rows of data to gather; alone, places in the result, as in ScatterND", arrayName<&ArraysSpec::indices>(), "Indices", Kind::Path},
        {Scatter, "initial", "A|NUMBER", "What the output held before; it takes part", arrayOrNumber<&ArraysSpec::initial>(), "Initial", Kind::PathOrNumber},
        {Scatter, "exclude-initial", "", "The initial output stays only where no row lands", toSwitch<rules, &ScatterRules::excludeInitial>(), "Exclude the initial"},
        {Scatter, "factor", "A|NUMBER", "Multiplies each row, as per_sample_weights or alpha", arrayOrNumber<&ArraysSpec::factor>(), "Factor", Kind::PathOrNumber},
        {Scatter, "ignore-id", "I", "Leave out the rows that have it, as padding_idx", to<rules, &ScatterRules::ignoreId>(parseInteger, numberText), "Ignore id"},
        {Scatter, "negative-ids", "P", "drop (default), or wrap to count them from the end",
         onlyIf([](const Run& run) { return find<ArraysSpec>(run) != nullptr && find<ArraysSpec>(run)->rules.wrapNegativeIds; },
                toChoice<rules, &ScatterRules::wrapNegativeIds>(negativeIdsNames, "--negative-ids policy")), "Negative"},
        {Operator, "edges", "A", "Sorted edges", arrayName<&ArraysSpec::edges>()},
        {Operator, "shape", "D0,D1,...", "The result's for scatter-nd; otherwise, the picture's", to<&ArraysSpec::shape>(parseDimensions, lengthsText)},
        {Operator, "bad-indices", "P", "error, ignore, or default: error on the CPU and ignore on the GPU",
         onlyIf([](const Run& run) { return find<ArraysSpec>(run) != nullptr && find<ArraysSpec>(run)->badIndices != ops::BadIndices::Default; },
                toChoice<&ArraysSpec::badIndices>(ops::badIndicesNames, "--bad-indices policy"))},

        {Section::Scenario, "scenario", "NAME", "A source, grid and kernel that show one fault: " + listed(scenarios(), &segscope::Scenario::name), chosenEarlier<GeneratedSpec>(scenarioOf)},
        {Samples, "samples", "N", "How many, up to 1e12 (default 1e6, or in bench 1e7)", to<&GeneratedSpec::samples>(parseCount, numberText)},
        {Samples, "seed", "S", "Which ones (default 0)", to<gaussian, &Gauss::seed>(parseCount, numberText)},
        {Samples, "mean", "X,Y", "Their centre (default 0,0)", onlyIf(isOneGaussian, to<gaussian, &Gauss::mean>(parsePair, pairText))},
        {Samples, "sigma", "X,Y", "Their standard deviations (default 1,1)", onlyIf(isOneGaussian, to<gaussian, &Gauss::sigma>(parsePair, pairText))},
        {Samples, "rho", "R", "Their correlation, between -1 and 1 (default 0)", onlyIf(isOneGaussian, to<gaussian, &Gauss::rho>(parseNumber, numberText))},
        {Samples, "component", "LIST", "One Gaussian of a mixture: MX,MY,SX,SY[,RHO[,WEIGHT]]; repeat it, up to 8 times", components()},

        {Grid, "bins", "N|NXxNY", "Bins on each axis, up to 2^26 in all (default 256; in audit, as observed; in bench, also 2048). With --ids, the rows x columns of the picture",
         either(to<&ArraysSpec::picture>(parseShape, [](Shape shape) { return lengthsText(shape.dimensions()); }), axisBins()), "&Bins"},
        {Grid, "range", "X0,X1,Y0,Y1", "Numbers or ISO dates; auto,auto leaves one axis to the default (a file's extent, or the mean +- 4 sigma)", axisRange(), "Range"},
        {Grid, "x-axis", "KIND", "{} (default: linear, or for text category). auto gives whole numbers whole bins", axisKind(0), "x axis"},
        {Grid, "y-axis", "KIND", "Likewise", axisKind(1), "y axis"},
        {Grid, "x-edges", "A", "Uneven edges, in place of bins and range: an array, or a list such as 0,1,2,5,10", axisEdges(0), "x edges", Kind::PathOrNumber},
        {Grid, "y-edges", "A", "Likewise", axisEdges(1), "y edges", Kind::PathOrNumber},
        {Grid, "zoom", "X0,X1,Y0,Y1", "Bin this in place of the range, which the window can go back to", to<&AxesSpec::zoom>(parseWindow, windowText)},

        {Section::Engine, "engine", "NAME", "{} (default both)",
         onlyIf(choosesEngines, unlessDefault(toChoice<&Request::engines>(enginesNames, "engine"))), "Ru&n on"},
        {Device, "backend", "NAME", "auto (default; prefers real hardware), " + listed(gpu::backends(), &gpu::Backend::name),
         onlyIf(usesGpu, to<&Request::device, &gpu::DeviceChoice::backend>([](std::string_view text, Field) { return gpu::findBackend(text); },
                            [](const gpu::Backend* backend) { return backend != nullptr ? Flag(backend->name) : std::nullopt; }))},
        {Device, "device", "N", "The backend's device, as 'segscope devices' numbers them", onlyIf(usesGpu, to<&Request::device, &gpu::DeviceChoice::index>(parseCount, numberText))},
        {Kernel, "kernel", "NAME|FILE", "exact (default), a shader of your own (GLSL, or SPIR-V as FILE.spv), or a fault: " + listed(gpu::kernels().subspan(1), &gpu::Kernel::name), subject(kernelNamed, hasKernel), "", Kind::Path},
        {Kernel, "time-limit", "S", "Seconds that your shader may take for a dispatch (default 10), or a --command for a run (default 60)",
         onlyIf(usesGpu, to<&gpu::UserKernel::timeLimit>(parseAmount, [](double seconds) { return seconds != gpu::UserKernel{}.timeLimit ? Flag(numberText(seconds)) : std::nullopt; }))},
        {Kernel, "bind", "LIST", "Your shader's buffers, by binding, SET.BINDING or name (default ids=0,values=1,bins=2)",
         onlyIf(usesGpu, to<&gpu::UserKernel::bindings>(parseBindings, assignmentsText))},
        {Kernel, "define", "NAME=VALUE", "A macro, specialisation constant, push constant or uniform of your shader; repeatable",
         onlyIf(usesGpu, to<&gpu::UserKernel::defines>(parseDefines, assignmentsText))},
        {Kernel, "groups", "N[,N]", "Your shader's workgroups along each axis: a number, or a size such as count/1024 (default: an invocation for each value)",
         onlyIf(usesGpu, to<&gpu::UserKernel::groups>(parseGroups, groupsText))},
        {Kernel, "features", "D[,D...]", "The values that your kernel takes for each id; none is a vector",
         onlyIf(usesGpu, to<&gpu::UserKernel::features>(parseFeatures, featuresText))},
        {Kernel, "dtype", "TYPE", "The type of your kernel's values and bins (default: as a shader declares them, or float32)",
         onlyIf(usesGpu, to<&gpu::UserKernel::valueType>(parseNumberType, std::mem_fn(&NumberType::name)))},
        {Kernel, "id-dtype", "TYPE", "The type of your kernel's ids (default: as a shader declares them, or int64)",
         onlyIf(usesGpu, to<&gpu::UserKernel::idType>(parseIdType, std::mem_fn(&NumberType::name)))},
        {Observed, "observed", "A", "Another program's output to judge",
         subject([](std::string_view text) { return io::ArrayName(text); }, [](const Run& run) { return run.request.observed() != nullptr; }), "&Observed", Kind::Path},
        {Observed, "layout", "xy|yx", "How an observed histogram is indexed (default xy)", unlessDefault(toChoice<&Request::layout, &HistogramLayout::yFirst>(layoutNames, "layout")), "Layout"},
        {Observed, "flow", "", "An observed histogram has a border of underflow and overflow bins", toSwitch<&Request::layout, &HistogramLayout::flow>(), "Flow bins"},
        {Section::Tolerance, "accumulator", "TYPE", "What the program claims to add in: {} (default: the output's type)",
         onlyIf(hasTolerance, toChoice<tolerance, &segscope::Tolerance::accumulator>(accumulatorNames, "accumulator")), "Adds in"},
        {Section::Tolerance, "empty", "VALUE", "What an empty bin holds (default in an audit: any one of 0, NaN, the identity and the type's extreme)",
         onlyIf(takesEmpty, to<tolerance, &segscope::Tolerance::empty>(parseAnyNumber, numberText)), "Empty"},
        {Section::Tolerance, "exact", "", "Allow only the exact sum, rounded once (default: that for whole numbers, and otherwise honest rounding)",
         onlyIf(hasTolerance, toSwitch<tolerance, &segscope::Tolerance::exact>())},
        {Section::Tolerance, "rtol", "R", "Allow this much relative error instead", onlyIf(hasTolerance, to<tolerance, &segscope::Tolerance::relative>(parseAmount, numberText)), "rtol"},
        {Section::Tolerance, "atol", "E", "Allow this much absolute error instead; the two add up", onlyIf(hasTolerance, to<tolerance, &segscope::Tolerance::absolute>(parseAmount, numberText)), "atol"},

        {Section::View, "pane", "NAME", "{} (default all). auto is one large plot, unless there is a difference to show", viewChoice<Panes, &Look::panes>(panesNames, "pane"), "Pane"},
        {Section::View, "difference", "NAME", "{} (default signed)", viewChoice<DifferenceKind, &Look::colouring, &Colouring::difference>(differenceNames, "kind of difference")},
        {Section::View, "colour-map", "NAME", "{} (default auto)", viewChoice<Colours, &Look::colouring, &Colouring::colours>(coloursNames, "colour map")},
        {Section::View, "scale", "NAME", "{} (default auto)", viewChoice<Scale, &Look::colouring, &Colouring::scale>(scaleNames, "scale")},
        {Section::View, "limits", "LO,HI", "The ends of the colour bar (default: the bulk of the bins)", to<&Look::colouring, &Colouring::limits>(parseLimits, intervalText)},
        {Section::View, "view", "X0,X1,Y0,Y1", "The part of the grid to draw (default: all)",
         to<&Look::window>(parseWindow, windowText)},
        {Section::View, "flip", "AXES", "Reverse an axis: {}", viewChoice<Flip, &Look::flip>(flipNames, "axis to flip"), "Flip"},
        {Section::View, "aspect", "NAME", "{}: fill the room (default), equal units, or degrees of longitude and latitude", viewChoice<Aspect, &Look::aspect>(aspectNames, "aspect"), "Aspect"},
        {Section::View, "min-count", "N", "Draw only the bins that have at least this many rows", unlessDefault(to<&Look::colouring, &Colouring::minCount>(parseCount, numberText)), "Min count"},
        {Section::View, "contours", "[N|LEVELS]", "Draw N contours (default 4), or those at levels such as 10,100", to<&Look::colouring, &Colouring::contours>(parseContours, contoursText), "Contours"},
        {Section::View, "select", "X0,X1,Y0,Y1", "Count and outline the rows in a box, or in a polygon X,Y,X,Y,X,Y...; --rows then writes only those", to<&Look::selection>(parseSelection, selectionText)},
        {Section::View, "x-label", "TEXT", "In place of the column's name; M_G and cm^{-3} are typeset", figureText<&Look::xLabel>(), "x label"},
        {Section::View, "y-label", "TEXT", "Likewise", figureText<&Look::yLabel>(), "y label"},
        {Section::View, "colour-label", "TEXT", "Likewise, for the colour bar", figureText<&Look::colourLabel>(), "Colour label"},
        {Section::View, "style", "NAME", "report (default), or paper: one pane, its axes and its colour bar", viewChoice<Style, &Look::style>(styleNames, "style"), "Style"},
        {Section::View, "theme", "NAME", "{} (default light)", viewChoice<Shade, &Look::shade>(shadeNames, "theme"), "Theme"},
        {Section::View, "title", "TEXT", "Above the figure", figureText<&Look::title>(), "Title"},
        {Section::View, "size", "WxH", "In pixels, each from 320 to 8192; or as in 3.5x4in or 89x70mm (default for paper: 3.5 inches wide)", figureSize(), "Size"},
        {Section::View, "dpi", "N", "Pixels to an inch (default 300 with such a size)", to<&Look::dpi>(std::bind_front(parseWithin, Interval{.lo = 50, .hi = 2400}), numberText), "Dots per inch"},
        {Section::View, "font-size", "POINTS", "Of a paper's text (default 8)", to<&Look::fontSize>(std::bind_front(parseWithin, Interval{.lo = 4, .hi = 48}), numberText), "Font size"},
        {Section::View, "bare", "", "Make a PNG of one pane alone, with a pixel for each bin", toSwitch<&Look::bare>(), "A pixel a bin"},
    };
}
// clang-format on

} // namespace

std::span<const Option> allOptions() {
    static const std::vector<Option> all = declareOptions();
    return all;
}

const Option* findOption(std::string_view name) {
    const auto found = std::ranges::find(allOptions(), name, &Option::name);
    return found != allOptions().end() ? &*found : nullptr;
}

Flag flagFor(std::span<const std::filesystem::path> paths) {
    std::string list;
    for (const std::filesystem::path& path : paths) {
        list += path.string() + '\0';
    }
    return list.empty() ? std::nullopt : Flag(list);
}

std::vector<std::filesystem::path> pathsIn(const Flag& flag) {
    std::vector<std::filesystem::path> paths;
    std::istringstream list(flag.value_or(""));
    for (std::string path; std::getline(list, path, '\0');) {
        paths.emplace_back(path);
    }
    return paths;
}

} // namespace segscope
