#include "app/ui/controls.h"
#include "app/ui/expression_field.h"
#include "app/ui/file_dialogs.h"
#include "core/io/query/query.h"
#include "core/sum/reduce.h"
#include "core/support/text.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace segscope {
namespace {

/// What the request names, or else what was chosen for it.
std::string columnFor(const Run& run, const RunFacts& facts, std::size_t role) {
    const auto* spec = std::get_if<FileSpec>(&run.request.source);
    const Flag named = spec != nullptr ? spec->options.columns[role] : std::nullopt;
    return named.value_or(role == io::weightColumn ? "" : facts.choices[role].value_or(""));
}

/// So that their defaults do not move to make way for another column.
io::ColumnChoice& nameAllColumns(Run& run, const RunFacts& facts) {
    io::ColumnChoice& columns = std::get<FileSpec>(run.request.source).options.columns;
    for (std::size_t role = 0; role < columns.size(); ++role) {
        const std::string chosen = columnFor(run, facts, role);
        columns[role] = chosen.empty() ? std::nullopt : Flag(chosen);
    }
    return columns;
}

void resetAxis(Run& run, const RunFacts& facts, std::size_t axis, const std::string& text) {
    auto& axes = std::get<AxesSpec>(run.request.grid);
    // A range for x alone says nothing of a new y.
    axes.range.resize(axes.range.empty() ? 0 : maxAxes);
    if (axis < axes.range.size()) {
        axes.range[axis].reset();
    }
    const bool hasNumbers = std::ranges::none_of(facts.columns, [&](const io::ColumnInfo& column) {
        return column.name == text && column.kind != io::ColumnKind::Numeric;
    });
    if (std::optional<AxisKind>& kind = axes.along[axis].kind;
        (kind != AxisKind::Log || !hasNumbers) && run.request.observed() == nullptr) {
        kind = AxisKind::Auto;
    }
    run.request.edges[axis].reset();
    (axis == 0 ? run.view.xLabel : run.view.yLabel).clear();
    const bool onEarth = io::isLongitudeAndLatitude(columnFor(run, facts, 0), columnFor(run, facts, 1));
    if (onEarth || run.view.aspect == Aspect::Geo) {
        run.view.aspect = onEarth ? Aspect::Geo : Aspect::Auto;
    }
    forgetPlace(run);
}

/// It can be typed in, since it may be an expression, and a file that fails has given no list to pick from.
QComboBox* addColumn(Controls& form, const Document& document, std::string_view option, std::size_t role,
                     const QString& name) {
    const auto entries = [&document, role] {
        constexpr qsizetype longestList = 1000;
        // What stands for no column: "none" for y, and nothing for the weight.
        QStringList names =
            role == 0 ? QStringList() : QStringList{role == 1 ? QString::fromUtf8(io::noColumn) : QString()};
        const std::vector<io::ColumnInfo>& columns = document.facts().columns;
        for (std::size_t position = 0; position < columns.size() && names.size() < longestList; ++position) {
            const io::Content content = columns[position].content;
            if (columns[position].kind != io::ColumnKind::Other || content == io::Content::Truths ||
                (content == io::Content::Text && role != io::weightColumn)) {
                names.append(QString::fromStdString(io::choiceFor(columns, position)));
            }
        }
        return names;
    };
    QComboBox* list = form.addSuggestions(
        Controls::labelOf(option),
        {.name = name,
         .get = [&document, role] { return columnFor(document.run(), document.facts(), role); },
         .set = [&document,
                 role](Run& run, const std::string& text,
                       const std::string& /*name*/) { setColumn(run, document.facts(), role, text); }},
        entries);
    list->setCompleter(nullptr);
    list->setMaxVisibleItems(20);
    list->lineEdit()->setPlaceholderText(role == io::weightColumn ? tr("none")
                                                                  : tr("a column or an expression"));
    helpWithExpressions(list->lineEdit(), document,
                        role == io::weightColumn ? io::Use::Amount : io::Use::Axis);
    return list;
}

void addFilter(Controls& form, const Document& document, std::string_view option, const QString& name,
               const QString& placeholder) {
    Controls::Field field = form.fieldFor(option, name);
    field.set = [set = field.set](Run& run, const std::string& text, const std::string& fieldName) {
        set(run, std::string(trimmed(text)), fieldName);
    };
    QLineEdit* line = form.addField(Controls::labelOf(option), field);
    line->setPlaceholderText(placeholder);
    helpWithExpressions(line, document, io::Use::Filter);
    form.onChange([line, name] {
        line->setToolTip(line->text().isEmpty()
                             ? name
                             : QStringLiteral("<p>%1</p>").arg(line->text().left(600).toHtmlEscaped()));
    });
}

void addReduction(Controls& form, const Document& document) {
    constexpr std::array order{Reduce::Count, Reduce::Sum, Reduce::Mean,
                               Reduce::Std,   Reduce::Min, Reduce::Max};
    QStringList names;
    std::ranges::transform(order, std::back_inserter(names),
                           [](Reduce reduce) { return QString::fromUtf8(nameOf(reduce)); });
    const auto weighted = [&document] {
        return !columnFor(document.run(), document.facts(), io::weightColumn).empty();
    };
    QComboBox* list = form.addChoice(
        Controls::labelOf("reduce"), tr("Reduction"), [names] { return names; },
        [=, &document] {
            const Reduce reduce =
                document.request().reduce.value_or(weighted() ? Reduce::Sum : Reduce::Count);
            return static_cast<int>(names.indexOf(QString::fromUtf8(nameOf(reduce))));
        },
        [order](Run& run, int index) {
            run.request.reduce = order[static_cast<std::size_t>(index)];
            run.view.colouring.limits.reset();
        });
    form.onChange([list, weighted] { list->setEnabled(weighted()); });
}

} // namespace

void setColumn(Run& run, const RunFacts& facts, std::size_t role, const std::string& text) {
    const Flag chosen = text.empty() ? std::nullopt : Flag(text);
    if (std::exchange(nameAllColumns(run, facts)[role], chosen) == chosen) {
        return;
    }
    if (role != io::weightColumn) {
        resetAxis(run, facts, role, text);
        return;
    }
    run.request.reduce = chosen ? run.request.reduce : std::nullopt;
    run.view.colouring.limits.reset();
    run.view.colourLabel.clear();
}

void swapAxes(Run& run, const RunFacts& facts) {
    if (!std::holds_alternative<FileSpec>(run.request.source) || facts.range.size() < maxAxes) {
        throw InputError("only the two axes of a file can be swapped");
    }
    io::ColumnChoice& columns = nameAllColumns(run, facts);
    auto& axes = std::get<AxesSpec>(run.request.grid);
    View& view = run.view;
    std::swap(columns[0], columns[1]);
    std::ranges::reverse(axes.bins);
    std::ranges::reverse(axes.range);
    std::ranges::reverse(axes.along);
    std::ranges::reverse(run.request.edges);
    std::swap(view.xLabel, view.yLabel);
    view.flip = std::array{Flip::None, Flip::Y, Flip::X, Flip::Both}[static_cast<std::size_t>(view.flip)];
    view.aspect = view.aspect == Aspect::Geo ? Aspect::Auto : view.aspect;
    for (Range* range : {axes.zoom ? &*axes.zoom : nullptr, view.window ? &*view.window : nullptr,
                         view.selection ? std::get_if<Range>(&*view.selection) : nullptr}) {
        if (range != nullptr) {
            std::swap(range->x, range->y);
        }
    }
    if (auto* polygon = view.selection ? std::get_if<Polygon>(&*view.selection) : nullptr) {
        std::ranges::for_each(polygon->corners, std::ranges::reverse);
    }
}

void addFileControls(Controls& form, const Document& document) {

    addColumn(form, document, "x", 0, tr("x column"));
    addColumn(form, document, "y", 1, tr("y column"));
    auto* swap = new QPushButton(tr("&Swap x and y"));
    form.rows().addRow(QString(), swap);
    QObject::connect(swap, &QPushButton::clicked, &form,
                     [&] { form.edit([&](Run& run) { swapAxes(run, document.facts()); }); });
    addFilter(form, document, "where", tr("Filter"), tr("all rows"));
    addColumn(form, document, "weight", io::weightColumn, tr("Weight column"));
    addReduction(form, document);

    form.onChange([=, &form, &document] {
        const auto* spec = document.source<FileSpec>();
        form.setVisible(spec != nullptr);
        swap->setEnabled(document.facts().range.size() > 1 && !document.facts().columns.empty());
        if (spec != nullptr) {
            form.setTitle(
                QString::fromStdString(io::ArrayName(spec->path.string()).path.filename().string()) +
                (spec->more.empty() ? QString() : tr(" and %1 more").arg(spec->more.size())));
        }
    });
}

void addVersusControls(Controls& form, const Document& document) {
    addFilter(form, document, "versus-where", tr("Filter of the second data set"), tr("the same"));
    form.addOption("versus", tr("File of the second data set"), tr("the same"));
    auto* choose = new QPushButton(tr("Choose a file…"));
    form.rows().addRow(QString(), choose);
    QObject::connect(choose, &QPushButton::clicked, &form, [&form] {
        if (const auto path = askForArray(&form, tr("Open the file to compare with"))) {
            form.edit([&](Run& run) { std::get<FileSpec>(run.request.source).versus = *path; });
        }
    });
    form.fold([&document] {
        return document.source<FileSpec>() != nullptr && document.source<FileSpec>()->second();
    });
    form.onChange([&form, &document] {
        form.setVisible(document.source<FileSpec>() != nullptr && document.request().observed() == nullptr);
    });
}

} // namespace segscope
