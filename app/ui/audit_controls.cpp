#include "app/ui/audit_controls.h"

#include "app/options/values.h"

#include <QLineEdit>

namespace segscope {

AuditControls::AuditControls()
    : Controls(tr("Arrays")),
      observed_(addField(tr("&Observed"), tr("Observed array, as FILE, FILE:key or FILE:float32"))),
      ids_(addField(tr("&Ids"), tr("Array of ids"))),
      data_(addField(tr("Data"), tr("Array of data"))),
      fold_(addFields(tr("Show as"), {tr("Rows of the picture"), tr("Columns of the picture")}, tr("×"))),
      relative_(addField(tr("rtol"), tr("Relative tolerance"))),
      absolute_(addField(tr("atol"), tr("Absolute tolerance"))) {
    data_->setPlaceholderText(tr("ones"));
    for (QLineEdit* field : {fold_[0], fold_[1], relative_, absolute_}) {
        field->setPlaceholderText(tr("auto"));
    }
}

void AuditControls::load(const Request& request) {
    const auto* arrays = std::get_if<IdsSpec>(&request.source);
    setVisible(arrays != nullptr || request.observed() != nullptr);
    setRowVisible(observed_, request.observed() != nullptr);
    observed_->setText(QString::fromStdString(nameOf(request.subject)));
    for (QLineEdit* field : {ids_, data_, fold_[0], fold_[1]}) {
        setRowVisible(field, arrays != nullptr);
        field->clear();
    }
    if (arrays != nullptr) {
        ids_->setText(QString::fromStdString(arrays->ids.text()));
        data_->setText(arrays->data ? QString::fromStdString(arrays->data->text()) : QString());
        if (const auto& picture = arrays->picture) {
            setValue(fold_[0], picture->nx());
            setValue(fold_[1], picture->ny());
        }
    }
    for (const auto& [field, value] :
         {std::pair(relative_, request.tolerance.relative), {absolute_, request.tolerance.absolute}}) {
        setRowVisible(field, !std::holds_alternative<const gpu::Kernel*>(request.subject));
        field->clear();
        if (value) {
            setValue(field, *value);
        }
    }
}

void AuditControls::store(Request& request) const {
    const auto arrayIn = [](const QLineEdit* field) {
        return io::ArrayName(field->text().trimmed().toStdString());
    };
    const auto amountIn = [](const QLineEdit* field) {
        return field->text().isEmpty() ? std::nullopt
                                       : std::optional(parseAmount(field->text().toStdString(),
                                                                   field->accessibleName().toStdString()));
    };
    if (request.observed() != nullptr) {
        request.subject = arrayIn(observed_);
    }
    if (auto* arrays = std::get_if<IdsSpec>(&request.source)) {
        arrays->ids = arrayIn(ids_);
        arrays->data = data_->text().isEmpty() ? std::nullopt : std::optional(arrayIn(data_));
        const bool folded = !fold_[0]->text().isEmpty() && !fold_[1]->text().isEmpty();
        arrays->picture = folded ? std::optional(Shape(countIn(fold_[0]), countIn(fold_[1]))) : std::nullopt;
    }
    request.tolerance.relative = amountIn(relative_);
    request.tolerance.absolute = amountIn(absolute_);
    request.tolerance.exact = request.tolerance.exact && !request.tolerance.isNumeric();
}

} // namespace segscope
