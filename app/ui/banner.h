#pragma once

#include <QWidget>

class QLabel;

namespace segscope {

/// A coloured headline over a line or two of plain text.
class Banner final : public QWidget {
public:
    /// `name` is for screen readers.
    Banner(const QString& name, int headlinePixels);

    void say(const QString& headline, const QString& detail, const QColor& colour);

private:
    QLabel* headline_;
    QLabel* detail_;
};

} // namespace segscope
