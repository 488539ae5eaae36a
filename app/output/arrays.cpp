#include "app/options/flags.h"
#include "app/output/output.h"
#include "app/run/report.h"
#include "core/io/npy_header.h"
#include "core/io/npz.h"

namespace segscope {

namespace {

std::string npyOf(const Array& array) {
    return io::formatNpyHeader(
               {.type = '<' + std::string(formatOf(array.values.type).npy), .shape = array.shape})
        .append(reinterpret_cast<const char*>(array.bytes().data()), array.bytes().size());
}

std::string npyOf(const RunResult& result, const Side& side) {
    const Array array = result.arrayOf(side);
    const ops::Operation* operation = result.operation();
    if (operation == nullptr || !operation->lowering || !operation->lowering->order.complex ||
        (!result.foreign && !result.isOperator())) {
        return npyOf(array);
    }
    return io::formatNpyHeader({.type = array.values.type == ElementType::Float32 ? "<c8" : "<c16",
                                .shape = {array.shape.begin(), array.shape.end() - 1}})
        .append(reinterpret_cast<const char*>(array.bytes().data()), array.bytes().size());
}

/// A scalar string, which NumPy loads without pickle.
std::string npyOf(const QString& text) {
    const QList<uint> characters = text.toUcs4();
    return io::formatNpyHeader({.type = "<U" + std::to_string(characters.size()), .shape = {}})
        .append(reinterpret_cast<const char*>(characters.data()),
                static_cast<std::size_t>(characters.size()) * 4);
}

} // namespace

void writeNpy(const RunResult& result, const Destination& to) {
    to.file.append(npyOf(result, result.primary()));
}

void writeNpz(const RunResult& result, const Destination& to) {
    std::vector<io::NpzEntry> entries;
    result.forEachSide([&](Role role, const Side& side) {
        entries.push_back(
            {.key = role == Role::Reference ? "reference" : "observed", .npyFile = npyOf(result, side)});
    });
    for (char name = 'x'; const UniformAxis& axis : result.axes()) {
        entries.push_back({.key = name++ + std::string("_edges"), .npyFile = npyOf(arrayOf(axis.edges()))});
    }
    entries.push_back({.key = "report", .npyFile = npyOf(QString::fromStdString(reportOf(result).text()))});
    entries.push_back(
        {.key = "command",
         .npyFile = npyOf(QString::fromStdString(commandOf({.request = result.request, .view = to.view})))});
    to.file.append(io::packNpz(entries));
}

} // namespace segscope
