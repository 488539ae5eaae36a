#pragma once

#include "app/figure/view.h"

#include <QToolBar>

class QComboBox;
class QLineEdit;

namespace segscope {

/// Chooses the panes and their colours.
class ViewBar final : public QToolBar {
    Q_OBJECT

public:
    ViewBar();

    /// These do not signal.
    void load(const View& view);
    void setPanes(Panes panes);

    [[nodiscard]] Panes panes() const;
    /// With the last limits that were sound.
    [[nodiscard]] Colouring colouring() const;

Q_SIGNALS:
    void changed();
    void refused(const QString& message);

private:
    QComboBox* addChoice(const QString& label, const QString& name, std::span<const OptionName> options);

    QComboBox* panes_;
    QComboBox* difference_;
    QComboBox* colours_;
    QComboBox* scale_;
    QLineEdit* limitsField_;
    std::optional<Interval> limits_;
};

} // namespace segscope
