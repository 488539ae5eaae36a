#include "app/ui/controls.h"

#include <QLabel>
#include <QScrollArea>
#include <QVBoxLayout>

namespace segscope {
namespace {

void addPartsNote(Controls& form, const Document& document) {
    QLabel* note = form.addNote();
    note->setAccessibleName(tr("Parts"));
    form.onChange([note, &form, &document] {
        const auto* spec = document.source<PartsSpec>();
        form.setVisible(spec != nullptr);
        if (spec != nullptr) {
            note->setText(QString::fromStdString(spec->paths.front().filename().string()) +
                          (spec->paths.size() > 1 ? tr(" and %1 more").arg(spec->paths.size() - 1) : "") +
                          tr("\n\nParts hold no rows, so their bins and range cannot be changed."));
        }
    });
}

} // namespace

QWidget* makeControlPanel(Document& document) {
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins(12, 10, 12, 10);
    layout->setSpacing(9);
    // What is asked most comes first.
    for (const auto& [title, addControls] : {std::pair{"Gaussian samples", &addGaussianControls},
                                             {"File", addFileControls},
                                             {"Partial results", addPartsNote},
                                             {"Arrays", addAuditControls},
                                             {"Grid", addGridControls},
                                             {"Drawing", addDrawingControls},
                                             {"Compare", addVersusControls},
                                             {"Reading the file", addReadingControls},
                                             {"Engines", addEngineControls}}) {
        auto* section = new Controls(document, tr(title),
                                     addControls == addDrawingControls ? Document::Scope::View
                                                                       : Document::Scope::Request);
        addControls(*section, document);
        layout->addWidget(section);
    }
    layout->addStretch();

    auto* panel = new QScrollArea;
    panel->setWidget(column);
    panel->setWidgetResizable(true);
    panel->setFrameShape(QFrame::NoFrame);
    panel->setFocusPolicy(Qt::NoFocus);
    panel->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    panel->setFixedWidth(panel->fontMetrics().horizontalAdvance(u'0') * 37);
    return panel;
}

} // namespace segscope
