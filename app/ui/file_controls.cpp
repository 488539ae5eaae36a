#include "app/ui/file_controls.h"
#include "core/support/text.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

namespace segscope {

FileControls::FileControls(Document& document) : Controls(document, tr("File")) {
    QLabel* name = addNote();
    name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    addColumn("x", 0, tr("x column"));
    addColumn("y", 1, tr("y column"));
    addColumn("weight", io::weightColumn, tr("Weight column"))->lineEdit()->setPlaceholderText(tr("none"));

    QStringList reductions;
    for (const ReduceName& each : reduceNames) {
        reductions.append(QString::fromUtf8(each.name));
    }
    QComboBox* reduce = addChoice(
        labelOf("reduce"), tr("Reduction"), [reductions] { return reductions; },
        [this, &document] {
            return static_cast<int>(document.request().reduce.value_or(
                columnFor(io::weightColumn).empty() ? Reduce::Count : Reduce::Sum));
        },
        [](Run& run, int index) { run.request.reduce = static_cast<Reduce>(index); });

    std::vector forText{addOption("header", tr("Header line"), tr("auto, a line, or none")),
                        addOption("decimal", tr("Decimal mark")), addOption("separator", tr("Separator")),
                        addOption("quotes", tr("Quotes"))};
    QComboBox* encoding = addSuggestions(labelOf("encoding"), fieldFor("encoding", tr("Encoding")), [] {
        return QStringList{QString(), QStringLiteral("utf-16"), QStringLiteral("windows-1252")};
    });
    encoding->lineEdit()->setPlaceholderText(QStringLiteral("utf-8"));
    QWidget* part = addPart();
    forText.push_back(addOption("strict", {}));

    onChange([=, this] {
        const auto* spec = source<FileSpec>();
        setVisible(spec != nullptr);
        if (spec == nullptr) {
            return;
        }
        const io::ArrayName first(spec->path.string());
        name->setText(QString::fromStdString(first.path.filename().string()) +
                      (spec->more.empty() ? QString() : tr(" and %1 more").arg(spec->more.size())));
        reduce->setEnabled(!columnFor(io::weightColumn).empty());
        // Only what the format has a use for.
        const io::Format* format = io::formatNamed(first.path);
        for (QWidget* control : forText) {
            setRowVisible(control, format == nullptr || format->open == io::openText);
        }
        setRowVisible(encoding, format == nullptr || format->isText());
        setRowVisible(part, first.key || format == nullptr || format->open == io::openNpz ||
                                format->open == io::openJson);
    });
}

std::string FileControls::columnFor(std::size_t role) const {
    const auto* spec = source<FileSpec>();
    if (spec != nullptr && spec->options.columns[role]) {
        return spec->options.columns[role].value_or("");
    }
    const std::optional<io::FileLayout>& file = document().facts().file;
    if (!file || role == io::weightColumn) {
        return {};
    }
    const std::optional<std::size_t> position = file->chosen[role];
    return position ? io::choiceFor(file->columns, *position) : std::string(io::noColumn);
}

/// It can be typed in, since a file that fails on its default columns has given no list to pick from.
QComboBox* FileControls::addColumn(std::string_view option, std::size_t role, const QString& name) {
    const auto set = [this, role](Run& run, const std::string& text, const std::string& /*name*/) {
        // The other columns are named too, or their defaults might move to make way for this one.
        for (std::size_t each = 0;
             std::optional<std::string>& column : std::get<FileSpec>(run.request.source).options.columns) {
            const std::string chosen = each == role ? text : columnFor(each);
            column = chosen.empty() ? std::nullopt : Flag(chosen);
            ++each;
        }
        if (role == io::weightColumn && text.empty()) {
            run.request.reduce.reset();
        }
    };
    const auto entries = [this, role] {
        constexpr qsizetype longestList = 1000;
        // What stands for no column: "none" for y, and nothing for the weight.
        QStringList names =
            role == 0 ? QStringList() : QStringList{role == 1 ? QString::fromUtf8(io::noColumn) : QString()};
        const std::optional<io::FileLayout>& file = document().facts().file;
        for (std::size_t position = 0; file && position < file->columns.size() && names.size() < longestList;
             ++position) {
            if (file->columns[position].kind != io::ColumnKind::Other) {
                names.append(QString::fromStdString(io::choiceFor(file->columns, position)));
            }
        }
        return names;
    };
    QComboBox* list =
        addSuggestions(labelOf(option),
                       {.name = name, .get = [this, role] { return columnFor(role); }, .set = set}, entries);
    list->lineEdit()->setPlaceholderText(tr("name or position"));
    return list;
}

QWidget* FileControls::addPart() {
    QLineEdit* line = addField(
        tr("Part"),
        {.name = tr("An array's key, or the type of bare numbers"),
         .get =
             [this] {
                 return source<FileSpec>() != nullptr
                            ? io::ArrayName(source<FileSpec>()->path.string()).key.value_or("")
                            : "";
             },
         .set =
             [](Run& run, const std::string& text, const std::string& /*name*/) {
                 const auto withPart = [part =
                                            std::string(trimmed(text))](const std::filesystem::path& path) {
                     return io::ArrayName(path.string()).path.string() + (part.empty() ? "" : ':' + part);
                 };
                 auto& spec = std::get<FileSpec>(run.request.source);
                 spec.path = withPart(spec.path);
                 std::ranges::transform(spec.more, spec.more.begin(), withPart);
             }});
    line->setPlaceholderText(tr("a key, or float32x2"));
    return line;
}

} // namespace segscope
