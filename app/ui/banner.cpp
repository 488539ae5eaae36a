#include "app/ui/banner.h"

#include "app/ui/widget_theme.h"

#include <QLabel>
#include <QVBoxLayout>

namespace segscope {

Banner::Banner(const QString& name, int headlinePixels) : headline_(new QLabel), detail_(new QLabel) {
    setAccessibleName(name);
    headline_->setFont(figureFont(headlinePixels, QFont::Bold));
    detail_->setFont(figureFont(13));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    for (QLabel* label : {headline_, detail_}) {
        label->setTextFormat(Qt::PlainText);
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        // A long path must not widen the window.
        label->setMinimumWidth(1);
        layout->addWidget(label);
    }
}

void Banner::say(const QString& headline, const QString& detail, const QColor& colour) {
    headline_->setText(headline);
    setTextColour(*headline_, colour);
    detail_->setText(detail);
    detail_->setVisible(!detail.isEmpty());
    setAccessibleDescription(headline + u'\n' + detail);
    show();
}

} // namespace segscope
