#include "app/output/output.h"
#include "core/io/npy_header.h"
#include "core/io/npz.h"

#include <QJsonDocument>

namespace segscope {

namespace {

std::string npyOf(const Array& array) {
    return io::formatNpyHeader(
               {.type = '<' + std::string(formatOf(array.values.type).npy), .shape = array.shape})
        .append(reinterpret_cast<const char*>(array.bytes().data()), array.bytes().size());
}

/// A scalar string, which NumPy loads without pickle.
std::string npyOf(const QString& text) {
    const QList<uint> characters = text.toUcs4();
    return io::formatNpyHeader({.type = "<U" + std::to_string(characters.size()), .shape = {}})
        .append(reinterpret_cast<const char*>(characters.data()),
                static_cast<std::size_t>(characters.size()) * 4);
}

Array edgesOf(const Axis& axis) {
    std::vector<double> edges;
    edges.reserve(axis.bins() + 1);
    for (std::uint32_t i = 0; i <= axis.bins(); ++i) {
        edges.push_back(axis.edge(i));
    }
    return arrayOf(std::move(edges));
}

} // namespace

void writeNpy(const Exportable& result, const Destination& to) {
    to.file.append(npyOf(result.primary()));
}

void writeNpz(const Exportable& result, const Destination& to) {
    std::vector<io::NpzEntry> entries;
    if (result.reference) {
        entries.push_back({.key = "reference", .npyFile = npyOf(*result.reference)});
    }
    if (result.observed) {
        entries.push_back({.key = "observed", .npyFile = npyOf(*result.observed)});
    }
    if (result.plane != nullptr) {
        entries.push_back({.key = "x_edges", .npyFile = npyOf(edgesOf(result.plane->x))});
    }
    if (result.plane != nullptr && !result.xAlone) {
        entries.push_back({.key = "y_edges", .npyFile = npyOf(edgesOf(result.plane->y))});
    }
    entries.push_back(
        {.key = "report", .npyFile = npyOf(QString::fromUtf8(QJsonDocument(result.report).toJson()))});
    entries.push_back({.key = "command", .npyFile = npyOf(QString::fromStdString(result.command))});
    to.file.append(io::packNpz(entries));
}

} // namespace segscope
