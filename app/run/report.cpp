#include "app/run/report.h"

#include "core/sum/value_statistics.h"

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
            {"no_value", integer(ledger.noValue)},
            {"bad_cell", integer(ledger.badCell)},
            {"bad_row", integer(ledger.badRow)},
            {"unaccounted", integer(ledger.unaccounted())}};
}

QJsonArray integers(const Dimensions& values) {
    QJsonArray array;
    for (const std::uint64_t value : values) {
        array.append(integer(value));
    }
    return array;
}

/// JSON has no infinities and no NaN, so those come out as null.
QJsonValue element(std::uint64_t bits, ElementType type) {
    const long double number = numberOf(bits, type);
    return formatOf(type).isFloat() ? QJsonValue(static_cast<double>(number))
                                    : integer(static_cast<std::int64_t>(number));
}

/// Exact for integers while it fits int64, and otherwise rounded once.
QJsonValue totalOf(const Values& values) {
    const ValueStatistics statistics(values);
    const CellLayout layout = statistics.sumLayout(values.count);
    const std::vector<Limb> cell = statistics.total(layout);
    const auto whole = formatOf(values.type).isFloat()
                           ? std::nullopt
                           : valueOfCell(cell.data(), layout, Reduce::Sum, ElementType::Int64);
    return whole ? element(*whole, ElementType::Int64)
                 : element(valueOfCell(cell.data(), layout, Reduce::Sum, ElementType::Float64).value_or(0),
                           ElementType::Float64);
}

QJsonObject sideOf(const Side& side, QJsonObject object) {
    const Histogram& histogram = side.histogram;
    QJsonObject ledger = ledgerOf(histogram.ledger);
    object["total"] = integer(histogram.ledger.binned);
    if (const auto& weights = histogram.weights) {
        ledger["weight"] =
            QJsonObject{{"input", weights->input},
                        {"binned", weights->binned},
                        {"outside", weights->outside},
                        {"not_finite", weights->skipped[static_cast<std::size_t>(Skip::NotFinite)]},
                        {"unaccounted", weights->unaccounted}};
        if (histogram.reduce != Reduce::Count) {
            object["total"] = histogram.shown().values.type == ElementType::Int64
                                  ? totalOf(histogram.shown().values)
                                  : weights->binned;
        }
    }
    if (histogram.known == Known::Values) {
        ledger["binned"] = ledger["unaccounted"] = QJsonValue::Null;
    }
    object["ledger"] = ledger;
    if (side.fit) {
        object["fit"] = QJsonObject{
            {"mean", pair(side.fit->mean)},
            {"covariance", QJsonArray{pair(side.fit->covariance[0]), pair(side.fit->covariance[1])}}};
    }
    return object;
}

QJsonObject sideOf(const OpSide& side, QJsonObject object) {
    QJsonObject ledger = ledgerOf(side.outcome.ledger);
    ledger["bad_id_by_cause"] = QJsonObject{{"negative_id", integer(side.outcome.dropped.negative)},
                                            {"out_of_range", integer(side.outcome.dropped.bad)}};
    object["total"] = totalOf(side.outcome.result.values);
    object["ledger"] = ledger;
    return object;
}

QJsonObject binOf(const DifferingBin& bin) {
    return {{"bin", integers(bin.place)},
            {"reference", element(bin.reference, bin.type)},
            {"observed", element(bin.observed, bin.type)}};
}

QJsonObject differenceOf(const Difference& difference) {
    const auto& weight = difference.weight;
    QJsonObject object{{"bins", integer(difference.bins)},
                       {"missing", weight ? weight->missing : integer(difference.missing)},
                       {"surplus", weight ? weight->surplus : integer(difference.surplus)}};
    if (difference.worst) {
        object["worst"] = binOf(*difference.worst);
    }
    return object;
}

/// The members that `bin` and `op` share. `onGpu` joins those of the GPU's side.
template <class SideType>
QJsonObject comparisonOf(const Compared<SideType>& result, const QJsonObject& onGpu = {}) {
    constexpr std::array verdicts{"match", "mismatch", "unchecked"};
    QJsonObject report{{"schema", reportSchema},
                       {"verdict", verdicts[static_cast<std::size_t>(result.verdict())]},
                       {"diagnosis", reportOf(result.diagnosis.findings)}};
    if (result.reference) {
        report["reference"] = sideOf(*result.reference, {{"seconds", result.reference->seconds}});
    }
    if (result.observed) {
        QJsonObject observed = result.device ? reportOf(*result.device) : QJsonObject();
        observed["seconds"] = result.observed->seconds;
        for (const auto& [key, value] : onGpu.asKeyValueRange()) {
            observed[key.toString()] = value;
        }
        report["observed"] = sideOf(*result.observed, observed);
    }
    if (result.difference) {
        report["difference"] = differenceOf(*result.difference);
    }
    return report;
}

QJsonObject sourceOf(const io::FileLayout& file, const std::vector<io::ArrayName>& names) {
    QJsonArray files;
    for (const io::ArrayName& name : names) {
        files.append(QString::fromStdString(name.text()));
    }
    const auto firstOf = [&](io::Flaw flaw) {
        QJsonArray places;
        for (const io::LogEntry& entry : file[flaw].first) {
            places.append(QJsonObject{{"file", files[static_cast<qsizetype>(entry.file)]},
                                      {"line", integer(entry.remark.line)},
                                      {"message", QString::fromStdString(entry.remark.message())}});
        }
        return places;
    };
    QJsonObject object{{"file", files[0]},
                       {"files", files},
                       {"title_lines", integer(file.text.titleLines)},
                       {"blank_rows", integer(file.text.blankRows)},
                       {"comment_lines", integer(file.text.commentLines)},
                       {"first_bad_cells", firstOf(io::Flaw::BadCell)},
                       {"first_bad_rows", firstOf(io::Flaw::BadRow)}};
    constexpr std::array roles{"x", "y", "weight"};
    for (std::size_t role = 0; role < roles.size(); ++role) {
        if (const std::optional<std::size_t> position = file.chosen[role]) {
            object[roles[role]] = QJsonObject{{"position", integer(*position)},
                                              {"name", QString::fromStdString(file.columns[*position].name)},
                                              {"time", file.isTime(role)}};
        }
    }
    return object;
}

QJsonObject sourceOf(const Result& result) {
    if (const auto* spec = std::get_if<GeneratedSpec>(&result.request.source)) {
        QJsonObject object{{"samples", integer(spec->samples)},
                           {"seed", integer(spec->gaussian.seed)},
                           {"mean", pair(spec->gaussian.mean)},
                           {"sigma", pair(spec->gaussian.sigma)},
                           {"rho", spec->gaussian.rho}};
        QJsonArray components;
        for (const Component& each : spec->gaussian.components()) {
            components.append(QJsonObject{{"mean", pair(each.mean)},
                                          {"sigma", pair(each.sigma)},
                                          {"rho", each.rho},
                                          {"weight", each.weight}});
        }
        if (components.size() > 1) {
            object["components"] = components;
        }
        return object;
    }
    if (const auto* arrays = std::get_if<IdsSpec>(&result.request.source)) {
        QJsonObject object{{"ids", QString::fromStdString(arrays->ids.text())}};
        if (arrays->data) {
            object["data"] = QString::fromStdString(arrays->data->text());
        }
        return object;
    }
    return result.file ? sourceOf(*result.file, std::get<FileSpec>(result.request.source).names())
                       : QJsonObject();
}

QJsonObject gridOf(const Result& result) {
    const Shape shape = result.shape();
    QJsonObject object{{"bins", QJsonArray{integer(shape.nx()), integer(shape.ny())}}};
    if (const PlaneBinning* plane = result.plane()) {
        object["range"] = QJsonArray{plane->x.interval().lo, plane->x.interval().hi, plane->y.interval().lo,
                                     plane->y.interval().hi};
    }
    return object;
}

} // namespace

QJsonObject reportOf(const Result& result) {
    QJsonObject subject{{result.request.observed() != nullptr ? "file" : "kernel",
                         QString::fromStdString(nameOf(result.request.subject))}};
    if (result.foreign) {
        subject["dtype"] = QString::fromStdString(result.foreign->type);
        subject["shape"] = integers(result.foreign->shape);
    }
    QJsonObject report = comparisonOf(result, subject);
    if (result.foreign && result.foreign->tolerated) {
        const audit::Tolerated& tolerated = *result.foreign->tolerated;
        report["tolerated"] =
            QJsonObject{{"bins", integer(tolerated.bins)},
                        {"reason", result.request.tolerance.isNumeric() ? "tolerance" : "rounding"},
                        {"error", tolerated.error},
                        {"relative_error", tolerated.relativeError},
                        {"worst", binOf(tolerated.worst)}};
    }
    report["source"] = sourceOf(result);
    report["grid"] = gridOf(result);
    report["reduce"] = QString::fromUtf8(nameOf(result.primary().histogram.reduce));
    return report;
}

QJsonObject reportOf(const OpResult& result) {
    const Array& array = result.primary().outcome.result;
    QJsonObject report = comparisonOf(result);
    report["operator"] = QString::fromUtf8(result.request.op->name);
    report["result"] = QJsonObject{{"dtype", QString::fromUtf8(formatOf(array.values.type).name)},
                                   {"shape", integers(array.shape)}};
    return report;
}

QJsonArray reportOf(std::span<const Finding> findings) {
    constexpr std::array relations{"first", "and", "or"};
    QJsonArray array;
    for (const Finding& finding : findings) {
        QJsonObject parameters;
        if (!finding.parameter.name.empty()) {
            parameters[QString::fromUtf8(finding.parameter.name)] = integer(finding.parameter.value);
        }
        array.append(QJsonObject{{"cause", QString::fromUtf8(nameOf(finding.cause))},
                                 {"confidence", QString::fromUtf8(nameOf(finding.confidence))},
                                 {"explanation", QString::fromStdString(finding.explanation)},
                                 {"fix", QString::fromStdString(finding.fix)},
                                 {"parameters", parameters},
                                 {"relation", relations[static_cast<std::size_t>(finding.relation)]}});
    }
    return array;
}

QJsonObject reportOf(const gpu::DeviceInfo& device) {
    return {{"backend", QString::fromUtf8(device.backend->name)},
            {"device", QString::fromStdString(device.name)},
            {"device_index", integer(device.index)},
            {"software", device.software()}};
}

} // namespace segscope
