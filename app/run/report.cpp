#include "app/run/report.h"

#include "app/run/versus.h"
#include "app/run/wording.h"

namespace segscope {
namespace {

using Object = Json::Object;

Json sourceJson(const io::PointFile& file, const std::vector<io::ArrayName>& names) {
    const Json::List files = Json::listOf(names, std::mem_fn(&io::ArrayName::text));
    const auto firstOf = [&](io::Flaw flaw) {
        return Json::listOf(file[flaw].first, [&](const io::LogEntry& entry) {
            return Object{{"file", files[entry.file]},
                          {"line", entry.remark.line},
                          {"message", spelled(entry.remark.message(), asFlag)}};
        });
    };
    Object json{{"file", files[0]},
                {"files", files},
                {"title_lines", file.text.titleLines},
                {"blank_rows", file.text.blankRows},
                {"comment_lines", file.text.commentLines},
                {"first_bad_cells", firstOf(io::Flaw::BadCell)},
                {"first_bad_rows", firstOf(io::Flaw::BadRow)}};
    constexpr std::array roles{"x", "y", "weight"};
    for (std::size_t role = 0; role < roles.size(); ++role) {
        if (const std::optional<io::Quantity>& quantity = file.quantities[role]) {
            const std::optional<std::size_t> position = quantity->position;
            json[roles[role]] = Object{{"position", position ? Json(*position) : Json()},
                                       {"name", position ? file.columns[*position].name : quantity->label},
                                       {"time", quantity->isTime()}};
        }
    }
    if (const std::optional<std::string>& where = file.origin.options.where) {
        json["where"] = *where;
    }
    return json;
}

Json sourceJson(const GeneratedSpec& spec) {
    const auto shapeOf = [](const auto& gaussian) {
        return Object{{"mean", Json::listOf(gaussian.mean)},
                      {"sigma", Json::listOf(gaussian.sigma)},
                      {"rho", gaussian.rho}};
    };
    Object json = shapeOf(spec.gaussian);
    json["samples"] = spec.samples;
    json["seed"] = spec.gaussian.seed;
    if (!spec.gaussian.others.empty()) {
        json["components"] = Json::listOf(spec.gaussian.components(), [&](const Component& each) {
            Object component = shapeOf(each);
            component["weight"] = each.weight;
            return component;
        });
    }
    return json;
}

Json sourceJson(const RunResult& result) {
    const SourceSpec& source = result.request.source;
    if (const auto* spec = std::get_if<GeneratedSpec>(&source)) {
        return sourceJson(*spec);
    }
    if (const auto* parts = std::get_if<PartsSpec>(&source)) {
        return Object{{"parts", Json::listOf(parts->paths, [](const std::filesystem::path& path) {
                           return path.string();
                       })}};
    }
    Object json;
    if (const auto* arrays = std::get_if<ArraysSpec>(&source)) {
        for (const auto& [option, name] : arrays->names()) {
            json[std::string(option)] = name.text();
        }
    }
    return result.file ? sourceJson(*result.file, std::get<FileSpec>(source).names()) : json;
}

/// Of one data set.
Json ownReportOf(const RunResult& result) {
    Json report = reportOf(static_cast<const Result&>(result));
    report["source"] = sourceJson(result);
    if (result.observed && result.device) {
        report["observed"].members().merge(reportOf(*result.device));
    }
    if (result.observed && result.variant) {
        report["observed"]["variant"] = gpu::nameOf(*result.variant);
    }
    if (result.observed && !result.isOperator()) {
        report["observed"][result.request.observed() != nullptr ? "file" : "kernel"] =
            nameOf(result.request.subject);
    }
    return report;
}

} // namespace

Json reportOf(const RunResult& result) {
    Json report = ownReportOf(result);
    if (result.versus) {
        const Contrast contrast = contrastOf(result);
        report["versus"] = ownReportOf(*result.versus);
        report["versus"]["contrast"] = Object{
            {"rows", contrast.rows}, {"bins_with_more", contrast.more}, {"bins_with_fewer", contrast.fewer}};
        if (result.worst().verdict() == Verdict::Mismatch) {
            report["verdict"] = "mismatch";
        }
    }
    return report;
}

Json::Object reportOf(const gpu::DeviceInfo& device) {
    return {{"backend", device.backend->name},
            {"device", device.name},
            {"device_index", device.index},
            {"software", device.software()}};
}

} // namespace segscope
