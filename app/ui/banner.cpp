#include "app/ui/banner.h"

#include "app/ui/widget_theme.h"

#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

namespace segscope {

Banner::Banner(const QString& name, int headlinePixels)
    : headline_(new QLabel), detail_(new QLabel), button_(new QPushButton) {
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
    layout->addWidget(button_, 0, Qt::AlignLeft);
    button_->hide();
    connect(button_, &QPushButton::clicked, this, [this] { std::exchange(act_, {})(); });
}

void Banner::offer(const QString& text, const std::function<void()>& act) {
    button_->setText(text);
    button_->show();
    act_ = act;
}

void Banner::setColour(const QColor& colour) {
    setTextColour(*headline_, colour);
}

void Banner::say(const QString& headline, const QString& detail, const QColor& colour) {
    button_->hide();
    headline_->setText(headline);
    setColour(colour);
    detail_->setText(detail);
    detail_->setVisible(!detail.isEmpty());
    setAccessibleDescription(headline + u'\n' + detail);
    show();
}

} // namespace segscope
