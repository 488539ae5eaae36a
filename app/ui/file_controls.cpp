#include "app/ui/controls.h"

#include "core/support/text.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

namespace segscope {
namespace {

/// The column that the request names, or else the one that was chosen for it.
std::string columnFor(const Document& document, std::size_t role) {
    const auto* spec = document.source<FileSpec>();
    if (spec != nullptr && spec->options.columns[role]) {
        return spec->options.columns[role].value_or("");
    }
    const std::optional<io::FileLayout>& file = document.facts().file;
    if (!file || role == io::weightColumn) {
        return {};
    }
    const std::optional<std::size_t> position = file->chosen[role];
    return position ? io::choiceFor(file->columns, *position) : std::string(io::noColumn);
}

/// It can be typed in, since a file that fails on its default columns has given no list to pick from.
QComboBox* addColumn(Controls& form, const Document& document, std::string_view option, std::size_t role,
                     const QString& name) {
    const auto set = [&document, role](Run& run, const std::string& text, const std::string& /*name*/) {
        // The other columns are named too, or their defaults might move to make way for this one.
        for (std::size_t each = 0;
             std::optional<std::string>& column : std::get<FileSpec>(run.request.source).options.columns) {
            const std::string chosen = each == role ? text : columnFor(document, each);
            column = chosen.empty() ? std::nullopt : Flag(chosen);
            ++each;
        }
        // A range for x alone says nothing of a new y.
        if (role == 1 && rangeOf(run.request).size() == 1) {
            std::get<AxesSpec>(run.request.grid).range.clear();
        }
        if (role == io::weightColumn && text.empty()) {
            run.request.reduce.reset();
        }
    };
    const auto entries = [&document, role] {
        constexpr qsizetype longestList = 1000;
        // What stands for no column: "none" for y, and nothing for the weight.
        QStringList names =
            role == 0 ? QStringList() : QStringList{role == 1 ? QString::fromUtf8(io::noColumn) : QString()};
        const std::optional<io::FileLayout>& file = document.facts().file;
        for (std::size_t position = 0; file && position < file->columns.size() && names.size() < longestList;
             ++position) {
            if (file->columns[position].kind != io::ColumnKind::Other) {
                names.append(QString::fromStdString(io::choiceFor(file->columns, position)));
            }
        }
        return names;
    };
    QComboBox* list = form.addSuggestions(
        Controls::labelOf(option),
        {.name = name, .get = [&document, role] { return columnFor(document, role); }, .set = set}, entries);
    list->lineEdit()->setPlaceholderText(tr("name or position"));
    return list;
}

QWidget* addArrayKey(Controls& form, const Document& document) {
    const auto get = [&document] {
        const auto* spec = document.source<FileSpec>();
        return spec != nullptr ? io::ArrayName(spec->path.string()).key.value_or("") : "";
    };
    const auto set = [](Run& run, const std::string& text, const std::string& /*name*/) {
        const auto withKey = [key = std::string(trimmed(text))](const std::filesystem::path& path) {
            return io::ArrayName(path.string()).path.string() + (key.empty() ? "" : ':' + key);
        };
        auto& spec = std::get<FileSpec>(run.request.source);
        spec.path = withKey(spec.path);
        std::ranges::transform(spec.more, spec.more.begin(), withKey);
    };
    QLineEdit* line = form.addField(
        tr("Array"), {.name = tr("An array's key, or the type of bare numbers"), .get = get, .set = set});
    line->setPlaceholderText(tr("a key, or float32x2"));
    return line;
}

} // namespace

void addFileControls(Controls& form, const Document& document) {
    QLabel* name = form.addNote();
    name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    addColumn(form, document, "x", 0, tr("x column"));
    addColumn(form, document, "y", 1, tr("y column"));
    addColumn(form, document, "weight", io::weightColumn, tr("Weight column"))
        ->lineEdit()
        ->setPlaceholderText(tr("none"));

    QStringList reductions;
    for (const Named<Reduce>& each : exactReduceNames) {
        reductions.append(QString::fromUtf8(each.name));
    }
    QComboBox* reduce = form.addChoice(
        Controls::labelOf("reduce"), tr("Reduction"), [reductions] { return reductions; },
        [&document] {
            return static_cast<int>(document.request().reduce.value_or(
                columnFor(document, io::weightColumn).empty() ? Reduce::Count : Reduce::Sum));
        },
        [](Run& run, int index) { run.request.reduce = static_cast<Reduce>(index); });

    std::vector forText{form.addOption("header", tr("Header line"), tr("auto, a line, or none")),
                        form.addOption("decimal", tr("Decimal mark")),
                        form.addOption("separator", tr("Separator")), form.addOption("quotes", tr("Quotes"))};
    QComboBox* encoding =
        form.addSuggestions(Controls::labelOf("encoding"), form.fieldFor("encoding", tr("Encoding")), [] {
            return QStringList{QString(), QStringLiteral("utf-16"), QStringLiteral("windows-1252")};
        });
    encoding->lineEdit()->setPlaceholderText(QStringLiteral("utf-8"));
    QWidget* arrayKey = addArrayKey(form, document);
    forText.push_back(form.addOption("strict", {}));

    form.onChange([=, &form, &document] {
        const auto* spec = document.source<FileSpec>();
        form.setVisible(spec != nullptr);
        if (spec == nullptr) {
            return;
        }
        const io::ArrayName first(spec->path.string());
        name->setText(QString::fromStdString(first.path.filename().string()) +
                      (spec->more.empty() ? QString() : tr(" and %1 more").arg(spec->more.size())));
        reduce->setEnabled(!columnFor(document, io::weightColumn).empty());
        // Only what the format has a use for.
        const io::Format* format = io::formatNamed(first.path);
        for (QWidget* control : forText) {
            form.setRowVisible(control, format == nullptr || format->open == io::openText);
        }
        form.setRowVisible(encoding, format == nullptr || format->isText());
        form.setRowVisible(arrayKey, first.key || format == nullptr || format->open == io::openNpz ||
                                         format->open == io::openJson);
    });
}

} // namespace segscope
