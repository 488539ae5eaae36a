#include "app/options/flags.h"
#include "app/output/output.h"
#include "app/run/report.h"
#include "core/io/npy_header.h"
#include "core/io/npz.h"

#include <QStringList>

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

/// Strings of one width, which NumPy loads without pickle.
std::string npyOf(const QStringList& texts, const Dimensions& shape) {
    qsizetype width = 1;
    for (const QString& text : texts) {
        width = std::max(width, text.toUcs4().size());
    }
    std::string file = io::formatNpyHeader({.type = "<U" + std::to_string(width), .shape = shape});
    for (const QString& text : texts) {
        QList<uint> characters = text.toUcs4();
        characters.resize(width);
        file.append(reinterpret_cast<const char*>(characters.data()), static_cast<std::size_t>(width) * 4);
    }
    return file;
}

std::string npyOf(const QString& text) {
    return npyOf(QStringList{text}, {});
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
    if (result.versus) {
        entries.push_back({.key = "versus", .npyFile = npyOf(*result.versus, result.versus->primary())});
    }
    for (std::size_t i = 0; const Axis& axis : result.axes()) {
        const std::string name(1, "xy"[i++]);
        entries.push_back({.key = name + "_edges", .npyFile = npyOf(arrayOf(axis.edges()))});
        if (axis.categories()) {
            QStringList names;
            for (std::uint32_t bin = 0; bin < axis.bins(); ++bin) {
                names.append(QString::fromStdString(axis.integer()->nameOf(bin)));
            }
            entries.push_back({.key = name + "_categories", .npyFile = npyOf(names, {axis.bins()})});
        }
    }
    entries.push_back({.key = "report", .npyFile = npyOf(QString::fromStdString(reportOf(result).text()))});
    entries.push_back(
        {.key = "command",
         .npyFile = npyOf(QString::fromStdString(commandOf({.request = result.request, .view = to.view})))});
    to.file.append(io::packNpz(entries));
}

} // namespace segscope
