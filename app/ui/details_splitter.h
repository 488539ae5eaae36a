#pragma once

#include <QSplitter>
#include <array>

class QSettings;
class QTabWidget;

namespace segscope {

/// The heatmaps above tabs of details, which fold down to their names. One large plot starts with them
/// folded, and three panes with them open. A click on a tab opens it, and another folds it.
class DetailsSplitter final : public QSplitter {
public:
    DetailsSplitter(QWidget* heatmaps, QTabWidget* details);

    void setOnePlot(bool onePlot);
    void open(QWidget* tab);

    void save(QSettings& settings) const;
    void restore(const QSettings& settings);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] int foldedHeight() const;
    void setOpen(bool open);
    void share();

    QTabWidget* details_;
    int openHeight_ = 160;
    bool onePlot_ = false;
    std::array<bool, 2> open_{true, false}; ///< under three panes, and under one plot
};

} // namespace segscope
