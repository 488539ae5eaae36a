#include "app/cli/op_flags.h"

#include "app/options/values.h"
#include "app/output/output.h"
#include "core/io/arrays.h"
#include "core/support/named.h"

#include <format>

namespace segscope::cli {
namespace {

/// A 2D result's own shape, or the one into which a 1D result is folded.
std::optional<Shape> pictureSize(const Dimensions& result, const std::optional<Dimensions>& fold) {
    if (fold && (fold->size() != 2 || elementCount(*fold) != elementCount(result))) {
        throw InputError(std::format(
            "--shape lays the result out as a picture, so it must be two lengths whose product is {}, not {}",
            grouped(elementCount(result)), formatShape(*fold)));
    }
    const Dimensions& shape = fold ? *fold : result;
    if (shape.size() != 2 || elementCount(shape) == 0 || elementCount(shape) > maxBins) {
        return std::nullopt;
    }
    return Shape(shape[0], shape[1]);
}

} // namespace

OpCommand opCommandFrom(const OpFlags& flags, const Request& common, const Reporting& reporting) {
    if (!flags.name) {
        throw InputError("op needs the name of an operator: " +
                         listed(ops::operators(), &ops::Operator::name));
    }
    const ops::Operator& op = ops::findOperator(*flags.name);
    const auto given = [&](std::string_view name, const OpFlags::Flag& flag) {
        if (flag && !op.accepts(name)) {
            throw InputError(std::format("{} takes {}, and not {}", op.name, op.takes, name));
        }
        return flag;
    };
    io::FileOpener files;
    std::vector<std::filesystem::path> inputs;
    const auto open = [&](std::string_view name, const OpFlags::Flag& flag) -> std::optional<Array> {
        const OpFlags::Flag text = given(name, flag);
        if (!text) {
            return std::nullopt;
        }
        const io::ArrayName array(*text);
        inputs.push_back(array.path);
        return io::readArray(files, array, quotesFrom(flags.quotes));
    };

    const ops::BadIndices policy =
        findNamed(ops::badIndicesNames, flags.badIndices.value_or("default"), "--bad-indices policy").policy;
    ops::Arguments arguments;
    if (const OpFlags::Flag segments = given("--segments", flags.segments)) {
        arguments.segments = parseCount(*segments, "--segments");
    }
    if (flags.shape) {
        arguments.shape = parseDimensions(*flags.shape, "--shape");
    }
    const ops::Operation operation = files.opened.whileUnchanged([&] {
        arguments.data = open("--data", flags.data);
        arguments.ids = open("--ids", flags.ids);
        arguments.indices = open("--indices", flags.indices);
        arguments.edges = open("--edges", flags.edges);
        return op.plan(arguments);
    });
    const auto picture =
        pictureSize(operation.resultShape, op.accepts("--shape") ? std::nullopt : arguments.shape);
    for (const auto& path : reporting.outputs) {
        if (!picture && outputFormatOf(path).picture) {
            throw InputError(std::format("{}: a heatmap needs a 2D result of 1 to 2^26 elements, or --shape "
                                         "D0,D1 to fold one, and this one has shape {}",
                                         printable(path.string()), formatShape(operation.resultShape)));
        }
    }
    return {.request = {.op = &op,
                        .operation = operation,
                        .badIndices = policy,
                        .engines = common.engines,
                        .device = common.device,
                        .watched = files.opened},
            .inputs = inputs,
            .picture = picture,
            .reporting = reporting};
}

} // namespace segscope::cli
