#include "app/options/run_file.h"

#include "app/options/values.h"
#include "app/run/merge.h"
#include "core/io/watchlist.h"
#include "core/support/text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <format>

namespace segscope {

namespace {

namespace fs = std::filesystem;
using Kind = Option::Kind;

constexpr int version = 1;
constexpr std::size_t maxBytes = std::size_t{1} << 20U;
constexpr QLatin1StringView versionKey("segscope");

/// The object of the file that has the option. Empty for those of an operator or a merge, which are not
/// saved.
std::string_view groupOf(const Option& option) {
    if (option.section == Section::Operator || option.name == "operator" || option.name == "parts") {
        return {};
    }
    if (option.section <= Section::Samples) {
        return "source";
    }
    if (option.section == Section::Grid) {
        return "grid";
    }
    return option.section == Section::View ? "view" : "kernel";
}

/// A built-in kernel's name is no path, and nor is standard input.
bool isPath(const Option& option, const std::string& value) {
    return (option.kind == Kind::Path ||
            (option.kind == Kind::PathOrNumber && !numberIn(value) && !isListOfNumbers(value))) &&
           value != "-" && (option.name != "kernel" || value.find_first_of("./") != std::string::npos);
}

std::string textOf(const QJsonValue& value, const Option& option) {
    if (value.isString() && !option.isSwitch()) {
        return value.toString().toStdString();
    }
    if (value.isDouble() && !option.isSwitch() &&
        (option.kind == Kind::Text || option.kind == Kind::PathOrNumber)) {
        return value.toVariant().toString().toStdString();
    }
    if (value != true || !option.isSwitch()) {
        throw InputError(std::format("{}.{} must be {}", groupOf(option), option.name,
                                     option.isSwitch() ? "true, or left out" : "a string"));
    }
    return {};
}

Flag flagFrom(const QJsonValue& value, const Option& option, const fs::path& folder) {
    if (option.kind != Kind::Paths) {
        const std::string text = textOf(value, option);
        return isPath(option, text) ? (folder / text).string() : text;
    }
    if (!value.isArray()) {
        throw InputError(std::format("{}.{} must be a list", groupOf(option), option.name));
    }
    std::vector<fs::path> paths;
    for (const QJsonValueConstRef each : value.toArray()) {
        paths.push_back(folder / textOf(each, option));
    }
    return flagFor(paths);
}

QJsonValue valueToSave(const std::string& text, const Option& option, const fs::path& folder) {
    const auto portable = [&](const fs::path& path) {
        const fs::path whole = fs::absolute(path).lexically_normal();
        const fs::path within = whole.lexically_relative(fs::absolute(folder / ".").lexically_normal());
        return QString::fromStdString((within.empty() || *within.begin() == ".." ? whole : within).string());
    };
    if (option.kind == Kind::Paths) {
        QJsonArray paths;
        std::ranges::transform(pathsIn(text), std::back_inserter(paths), portable);
        return paths;
    }
    if (option.isSwitch()) {
        return true;
    }
    return isPath(option, text) ? portable(text) : QString::fromStdString(text);
}

} // namespace

Flags parseRunFile(std::string_view bytes, const fs::path& folder) {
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
    Flags flags;
    for (const QString& group : root.keys()) {
        if (!root[group].isObject()) {
            throw InputError(inQuotes(group.toStdString()) + " must be an object");
        }
        const QJsonObject members = root[group].toObject();
        for (const QString& name : members.keys()) {
            const Option* option = findOption(name.toStdString());
            if (option == nullptr || groupOf(*option).empty() || groupOf(*option) != group.toStdString()) {
                throw InputError("a saved run has no member " +
                                 inQuotes((group + u'.' + name).toStdString()));
            }
            if (const Flag text = flagFrom(members[name], *option, folder)) {
                flags.emplace(option->name, *text);
            }
        }
    }
    std::ignore = runFrom(flags);
    return flags;
}

bool isRunFile(const fs::path& path) {
    return equalIgnoringCase(path.extension().string(), ".segscope");
}

QByteArray formatRunFile(const Run& run, const fs::path& folder) {
    const Flags flags = flagsOf(run);
    QJsonObject root{{versionKey, version}};
    for (const Option& option : allOptions()) {
        if (const QString name = QString::fromUtf8(groupOf(option)); !name.isEmpty()) {
            QJsonObject group = root[name].toObject();
            if (const auto given = flags.find(option.name); given != flags.end()) {
                group[QString::fromUtf8(option.name)] = valueToSave(given->second, option, folder);
            }
            root[name] = group;
        }
    }
    return QJsonDocument(root).toJson();
}

Flags readRunFile(const fs::path& path) {
    try {
        return parseRunFile(io::Watchlist().map(path).bytes, path.parent_path());
    } catch (const InputError& error) {
        throw InputError(printable(path.string()) + ": " + error.what());
    }
}

Flags withFiles(Flags flags, std::span<const fs::path> files) {
    if (files.empty()) {
        return flags;
    }
    if (isPartFile(files.front())) {
        flags["parts"] = flagFor(files).value_or("");
        return flags;
    }
    if (const Flag more = flagFor(files.subspan(1))) {
        flags["more-files"] = *more;
    }
    if (!isRunFile(files.front())) {
        flags["file"] = files.front().string();
        return flags;
    }
    if (flags.contains("scenario")) {
        throw InputError("--scenario is a run of its own, and cannot go with a saved one");
    }
    Flags saved = readRunFile(files.front());
    // What the file says of the GPU must not stand in the way of running without one.
    if (flags.contains("engine") && equalIgnoringCase(flags["engine"], "cpu")) {
        std::erase_if(saved, [](const auto& flag) {
            return findOption(flag.first)->section == Section::Kernel ||
                   isAnyOf(flag.first, {"rtol", "atol", "accumulator", "empty"});
        });
    }
    // A place on the saved axes means nothing on others.
    for (const char* name : {"range", "x", "y", "x-axis", "y-axis", "x-edges", "y-edges"}) {
        if (flags.contains(name) && saved.contains("zoom")) {
            std::erase_if(saved, [](const auto& flag) { return isAnyOf(flag.first, {"zoom", "view"}); });
        }
    }
    if (flags.contains("x") || flags.contains("y")) {
        saved.erase("select");
    }
    flags.merge(saved);
    return flags;
}

} // namespace segscope
