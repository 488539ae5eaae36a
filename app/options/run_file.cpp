#include "app/options/run_file.h"

#include "core/io/watchlist.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <format>

namespace segscope {

namespace {

namespace fs = std::filesystem;
using Kind = FlagInfo::Kind;

constexpr int version = 1;
constexpr std::size_t maxBytes = std::size_t{1} << 20U;
constexpr QLatin1StringView versionKey("segscope");

/// A built-in kernel's name is no path, and nor is standard input.
bool isPath(const FlagInfo& info, const std::string& value) {
    return info.kind == Kind::Path && value != "-" &&
           (info.member != &RunFlags::kernel || value.find_first_of("./") != std::string::npos);
}

std::string textOf(const QJsonValue& value, const FlagInfo& info) {
    if (value.isString() && info.kind != Kind::Switch) {
        return value.toString().toStdString();
    }
    if (value.isDouble() && info.kind == Kind::Text) {
        return value.toVariant().toString().toStdString();
    }
    if (value != true || info.kind != Kind::Switch) {
        throw InputError(std::format("{}.{} must be {}", info.group, info.name,
                                     info.kind == Kind::Switch ? "true, or left out" : "a string"));
    }
    return {};
}

RunFlags::Flag flagFrom(const QJsonValue& value, const FlagInfo& info, const fs::path& folder) {
    if (info.kind != Kind::Paths) {
        const std::string text = textOf(value, info);
        return isPath(info, text) ? (folder / text).string() : text;
    }
    if (!value.isArray()) {
        throw InputError(std::format("{}.{} must be a list", info.group, info.name));
    }
    std::vector<fs::path> paths;
    for (const QJsonValueConstRef each : value.toArray()) {
        paths.push_back(folder / textOf(each, info));
    }
    return flagFor(paths);
}

QJsonValue valueToSave(const std::string& text, const FlagInfo& info, const fs::path& folder) {
    const auto portable = [&](const fs::path& path) {
        const fs::path whole = fs::absolute(path).lexically_normal();
        const fs::path within = whole.lexically_relative(fs::absolute(folder / ".").lexically_normal());
        return QString::fromStdString((within.empty() || *within.begin() == ".." ? whole : within).string());
    };
    if (info.kind == Kind::Paths) {
        QJsonArray paths;
        std::ranges::transform(pathsIn(text), std::back_inserter(paths), portable);
        return paths;
    }
    if (info.kind == Kind::Switch) {
        return true;
    }
    return isPath(info, text) ? portable(text) : QString::fromStdString(text);
}

} // namespace

RunFlags parseRunFile(std::string_view bytes, const fs::path& folder) {
    if (bytes.size() > maxBytes) {
        throw InputError("it is past the limit of 1 MiB for a saved run");
    }
    QJsonParseError error;
    QJsonObject root = QJsonDocument::fromJson(QByteArray(bytes), &error).object();
    if (error.error != QJsonParseError::NoError) {
        throw InputError(
            std::format("line {}: it is not JSON: {}",
                        1 + std::ranges::count(bytes.substr(0, static_cast<std::size_t>(error.offset)), '\n'),
                        error.errorString().toStdString()));
    }
    if (const QJsonValue saved = root.take(versionKey); saved != version) {
        throw InputError(saved.toDouble() > version
                             ? "a newer segscope saved it"
                             : R"(it is not a saved run, which starts {"segscope": 1})");
    }
    RunFlags flags;
    for (const QString& group : root.keys()) {
        if (!root[group].isObject()) {
            throw InputError(inQuotes(group.toStdString()) + " must be an object");
        }
        const QJsonObject members = root[group].toObject();
        for (const QString& name : members.keys()) {
            const auto info = std::ranges::find_if(flagTable(), [&](const FlagInfo& each) {
                return each.group == group.toStdString() && each.name == name.toStdString();
            });
            if (info == flagTable().end()) {
                throw InputError("a saved run has no member " +
                                 inQuotes((group + u'.' + name).toStdString()));
            }
            flags.*info->member = flagFrom(members[name], *info, folder);
        }
    }
    std::ignore = requestFrom(flags);
    std::ignore = viewFrom(flags);
    return flags;
}

bool isRunFile(const fs::path& path) {
    return equalIgnoringCase(path.extension().string(), ".segscope");
}

QByteArray formatRunFile(const Run& run, const fs::path& folder) {
    const RunFlags flags = flagsOf(run);
    QJsonObject root{{versionKey, version}};
    for (const FlagInfo& info : flagTable()) {
        QJsonObject group = root[QString::fromUtf8(info.group)].toObject();
        if (const RunFlags::Flag& value = flags.*info.member) {
            group[QString::fromUtf8(info.name)] = valueToSave(*value, info, folder);
        }
        root[QString::fromUtf8(info.group)] = group;
    }
    return QJsonDocument(root).toJson();
}

RunFlags readRunFile(const fs::path& path) {
    try {
        return parseRunFile(io::Watchlist().map(path).bytes, path.parent_path());
    } catch (const InputError& error) {
        throw InputError(printable(path.string()) + ": " + error.what());
    }
}

RunFlags withSavedRun(const RunFlags& flags) {
    if (!flags.file || !isRunFile(*flags.file)) {
        return flags;
    }
    if (flags.scenario) {
        throw InputError("--scenario is a run of its own, and cannot go with a saved one");
    }
    RunFlags merged = readRunFile(*flags.file);
    // What the file says of the GPU must not stand in the way of running without one.
    if (flags.engine && equalIgnoringCase(*flags.engine, "cpu")) {
        merged.kernel = merged.timeLimit = merged.rtol = merged.atol = std::nullopt;
    }
    for (const FlagInfo& info : flagTable()) {
        if (info.member != &RunFlags::file && flags.*info.member) {
            merged.*info.member = flags.*info.member;
        }
    }
    return merged;
}

} // namespace segscope
