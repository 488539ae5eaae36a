#pragma once

#include <QWidget>

class QLabel;
class QPushButton;

namespace segscope {

/// A coloured headline over a line or two of plain text.
class Banner final : public QWidget {
public:
    /// `name` is for screen readers.
    Banner(const QString& name, int headlinePixels);

    void say(const QString& headline, const QString& detail, const QColor& colour);
    /// Of the headline.
    void setColour(const QColor& colour);
    /// Adds a button to what was last said.
    void offer(const QString& text, const std::function<void()>& act);

private:
    QLabel* headline_;
    QLabel* detail_;
    QPushButton* button_;
    std::function<void()> act_;
};

} // namespace segscope
