#include "app/ui/audit_controls.h"

#include "app/options/values.h"

#include <QLineEdit>

namespace segscope {

AuditControls::AuditControls(Document& document) : Controls(document, tr("Arrays")) {
    QWidget* observed = addOption("observed", tr("Observed array, as FILE, FILE:key or FILE:float32"));
    QWidget* ids = addOption("ids", tr("Array of ids"));
    QWidget* values = addOption("data", tr("Array of data"), tr("ones"));

    // When the first length is typed, the other follows, so that every segment still has a place.
    const auto length = [this](const QString& name, std::size_t axis) {
        return Field{.name = name,
                     .get =
                         [this, axis] {
                             const auto* arrays = source<ArraysSpec>();
                             return arrays != nullptr && arrays->picture
                                        ? std::to_string(arrays->picture->dimensions()[axis])
                                        : "";
                         },
                     .set =
                         [this, axis](Run& run, const std::string& text, const std::string& field) {
                             std::optional<Shape>& picture = std::get<ArraysSpec>(run.request.source).picture;
                             const std::uint64_t typed =
                                 text.empty() ? 1 : std::max<std::uint64_t>(parseCount(text, field), 1);
                             Dimensions lengths =
                                 picture ? picture->dimensions()
                                         : Dimensions(2, (this->document().facts().bins.bins() + typed - 1) /
                                                             typed);
                             lengths[axis] = typed;
                             picture = text.empty() ? std::nullopt : std::optional(Shape::of(lengths));
                         }};
    };
    const FieldPair fold =
        addFields(tr("Show as"),
                  {length(tr("Rows of the picture"), 0), length(tr("Columns of the picture"), 1)}, tr("×"));

    const auto addTolerance = [this](std::string_view option, const QString& name) {
        Field field = fieldFor(option, name);
        field.set = [set = field.set](Run& run, const std::string& text, const std::string& fieldName) {
            set(run, text, fieldName);
            run.request.tolerance.exact = run.request.tolerance.exact && !run.request.tolerance.isNumeric();
        };
        return addField(labelOf(option), field);
    };
    const FieldPair tolerances{addTolerance("rtol", tr("Relative tolerance")),
                               addTolerance("atol", tr("Absolute tolerance"))};
    for (QLineEdit* line : {fold[0], fold[1], tolerances[0], tolerances[1]}) {
        line->setPlaceholderText(tr("auto"));
    }

    onChange([=, this] {
        const Request& request = this->document().request();
        setVisible(source<ArraysSpec>() != nullptr || request.observed() != nullptr);
        setRowVisible(observed, request.observed() != nullptr);
        for (QWidget* control : std::initializer_list<QWidget*>{ids, values, fold[0]}) {
            setRowVisible(control, source<ArraysSpec>() != nullptr);
        }
        for (QLineEdit* line : tolerances) {
            setRowVisible(line, !request.hasBuiltInKernel());
        }
    });
}

} // namespace segscope
