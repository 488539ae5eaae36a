#include "app/ui/controls.h"

#include "app/options/values.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>

namespace segscope {

void addAuditControls(Controls& form, const Document& document) {
    QWidget* observed = form.addOption("observed", tr("Observed array, as FILE, FILE:key or FILE:float32"));
    QWidget* ids = form.addOption("ids", tr("Array of ids"));
    QWidget* values = form.addOption("data", tr("Array of data"), tr("ones"));
    QWidget* segments = form.addOption("segments", tr("Number of segments"), tr("auto"));

    const std::vector scatter{form.addOption("reduce", tr("Reduction of the data")),
                              form.addOption("dim", tr("Axis that is reduced"), tr("auto")),
                              form.addOption("ignore-id", tr("Id whose rows are ignored"), tr("none")),
                              form.addOption("negative-ids", tr("What becomes of negative ids"))};
    // Few scatters have these, so they show only when asked for, or in use.
    auto* more = new QCheckBox(tr("More arrays"));
    form.rows().addRow(QString(), more);
    const std::vector rarer{
        form.addOption("offsets", tr("Array of CSR offsets, in place of ids"), tr("none")),
        form.addOption("indices", tr("Array of indices to gather, or of places"), tr("none")),
        form.addOption("factor", tr("Factor for each row: an array or a number"), tr("1")),
        form.addOption("initial", tr("Initial output: an array or a number"), tr("none")),
        form.addOption("exclude-initial", {})};
    const auto showRarer = [rarer, more, &form, &document] {
        for (QWidget* control : rarer) {
            form.setRowVisible(control, more->isChecked() && document.source<ArraysSpec>() != nullptr);
        }
    };
    QObject::connect(more, &QCheckBox::toggled, &form, showRarer);
    const std::vector histogram{form.addOption("layout", tr("How the observed histogram is indexed")),
                                form.addOption("flow", {})};

    // When the first length is typed, the other follows, so that every segment still has a place.
    const auto length = [&](const QString& name, std::size_t axis) {
        const auto get = [&document, axis] {
            const auto* arrays = document.source<ArraysSpec>();
            return arrays != nullptr && arrays->picture ? std::to_string(arrays->picture->dimensions()[axis])
                                                        : "";
        };
        const auto set = [&document, axis](Run& run, const std::string& text, const std::string& field) {
            std::optional<Shape>& picture = std::get<ArraysSpec>(run.request.source).picture;
            const std::uint64_t typed =
                text.empty() ? 1 : std::max<std::uint64_t>(parseCount(text, field), 1);
            Dimensions lengths = picture ? picture->dimensions()
                                         : Dimensions(2, (document.facts().bins.bins() + typed - 1) / typed);
            lengths[axis] = typed;
            picture = text.empty() ? std::nullopt : std::optional(Shape::of(lengths));
        };
        return Controls::Field{.name = name, .get = get, .set = set};
    };
    const Controls::FieldPair fold = form.addFields(
        tr("Show as"), {length(tr("Rows of the picture"), 0), length(tr("Columns of the picture"), 1)},
        tr("×"));

    const auto addTolerance = [&](std::string_view option, const QString& name) {
        Controls::Field field = form.fieldFor(option, name);
        field.set = [set = field.set](Run& run, const std::string& text, const std::string& fieldName) {
            set(run, text, fieldName);
            run.request.tolerance.exact = run.request.tolerance.exact && !run.request.tolerance.isNumeric();
        };
        return form.addField(Controls::labelOf(option), field);
    };
    const Controls::FieldPair tolerances{addTolerance("rtol", tr("Relative tolerance")),
                                         addTolerance("atol", tr("Absolute tolerance"))};
    const std::vector<QWidget*> judging{tolerances[0], tolerances[1],
                                        form.addOption("accumulator", tr("Type that the program adds in")),
                                        form.addOption("empty", tr("What an empty bin holds"), tr("auto"))};
    for (QLineEdit* line : {fold[0], fold[1], tolerances[0], tolerances[1]}) {
        line->setPlaceholderText(tr("auto"));
    }

    form.onChange([=, &form, &document] {
        const Request& request = document.request();
        form.setVisible(document.source<ArraysSpec>() != nullptr || request.observed() != nullptr);
        form.setRowVisible(observed, request.observed() != nullptr);
        const auto* arrays = document.source<ArraysSpec>();
        const auto show = [&form](const std::vector<QWidget*>& controls, bool visible) {
            for (QWidget* control : controls) {
                form.setRowVisible(control, visible);
            }
        };
        show({ids, values, segments, fold[0], more}, arrays != nullptr);
        show(scatter, arrays != nullptr);
        show(histogram, arrays == nullptr);
        show(judging, !request.hasBuiltInKernel());
        more->setChecked(more->isChecked() || (arrays != nullptr && (arrays->offsets || arrays->indices ||
                                                                     arrays->factor || arrays->initial)));
        showRarer();
    });
}

} // namespace segscope
