#include "app/analysis/report.h"

#include <QJsonArray>

namespace segscope {
namespace {

QJsonValue integer(std::integral auto value) {
    return static_cast<qint64>(value);
}

QJsonArray pair(const std::array<double, 2>& values) {
    return {values[0], values[1]};
}

QJsonObject ledgerOf(const Ledger& ledger) {
    return {{"input", integer(ledger.input)},
            {"binned", integer(ledger.binned)},
            {"outside", integer(ledger.outside())},
            {"outside_by_side", QJsonObject{{"below_x", integer(ledger[Skip::BelowX])},
                                            {"above_x", integer(ledger[Skip::AboveX])},
                                            {"below_y", integer(ledger[Skip::BelowY])},
                                            {"above_y", integer(ledger[Skip::AboveY])}}},
            {"not_finite", integer(ledger[Skip::NotFinite])},
            {"bad_id", integer(ledger[Skip::BadId])},
            {"unaccounted", integer(ledger.unaccounted())}};
}

QJsonObject sideOf(const Side& side, QJsonObject object = {}) {
    object["total"] = integer(side.histogram.ledger.binned);
    object["seconds"] = side.seconds;
    object["ledger"] = ledgerOf(side.histogram.ledger);
    if (side.fit) {
        object["fit"] = QJsonObject{
            {"mean", pair(side.fit->mean)},
            {"covariance", QJsonArray{pair(side.fit->covariance[0]), pair(side.fit->covariance[1])}}};
    }
    return object;
}

QJsonObject differenceOf(const Difference& difference) {
    QJsonObject object{{"bins", integer(difference.bins)},
                       {"missing", integer(difference.missing)},
                       {"surplus", integer(difference.surplus)}};
    if (const auto& worst = difference.worst) {
        object["worst"] = QJsonObject{{"bin", QJsonArray{integer(worst->x), integer(worst->y)}},
                                      {"reference", integer(worst->reference)},
                                      {"observed", integer(worst->observed)}};
    }
    return object;
}

QJsonObject sourceOf(const Result& result) {
    if (const auto* spec = std::get_if<GeneratedSpec>(&result.request.source)) {
        return {{"samples", integer(spec->samples)},
                {"seed", integer(spec->gaussian.seed)},
                {"mean", pair(spec->gaussian.mean)},
                {"sigma", pair(spec->gaussian.sigma)},
                {"rho", spec->gaussian.rho}};
    }
    if (!result.file) {
        return {};
    }
    const auto column = [&](std::size_t position) {
        return QJsonObject{{"position", integer(position)},
                           {"name", QString::fromStdString(result.file->columns[position].name)}};
    };
    return {{"file", QString::fromStdString(std::get<FileSpec>(result.request.source).path.string())},
            {"x", column(result.file->chosen[0])},
            {"y", column(result.file->chosen[1])},
            {"title_lines", integer(result.file->titleLines)},
            {"blank_rows", integer(result.file->blankRows)}};
}

QJsonObject gridOf(const Binning& binning) {
    const Shape shape = shapeOf(binning);
    QJsonObject object{{"bins", QJsonArray{integer(shape.nx()), integer(shape.ny())}}};
    if (const auto* plane = std::get_if<PlaneBinning>(&binning)) {
        object["range"] = QJsonArray{plane->x.interval().lo, plane->x.interval().hi, plane->y.interval().lo,
                                     plane->y.interval().hi};
    }
    return object;
}

} // namespace

QJsonObject reportOf(const Result& result) {
    constexpr std::array verdicts{"match", "mismatch", "unchecked"};
    QJsonObject report{{"schema", reportSchema},
                       {"verdict", verdicts[static_cast<std::size_t>(result.verdict())]},
                       {"source", sourceOf(result)},
                       {"grid", gridOf(result.binning)},
                       {"diagnosis", QJsonArray()}};
    if (result.reference) {
        report["reference"] = sideOf(*result.reference);
    }
    if (result.observed && result.device) {
        QJsonObject observed = sideOf(*result.observed, reportOf(*result.device));
        observed["kernel"] = QString::fromUtf8(result.request.kernel->name);
        report["observed"] = observed;
    }
    if (result.difference) {
        report["difference"] = differenceOf(*result.difference);
    }
    return report;
}

QJsonObject reportOf(const gpu::DeviceInfo& device) {
    return {{"backend", QString::fromUtf8(device.backend->name)},
            {"device", QString::fromStdString(device.name)},
            {"device_index", integer(device.index)},
            {"software", device.software()}};
}

} // namespace segscope
