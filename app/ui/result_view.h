#pragma once

#include "app/ui/computation.h"

#include <QWidget>

class QHBoxLayout;
class QLabel;
class QSettings;
class QTabWidget;

namespace segscope {

class Banner;
class BinInspector;
class ChartsView;
class HeatmapView;
class LedgerBar;
class LedgerTable;
class LostRowsPanel;
class ColumnsPanel;
class DetailsSplitter;
class SelectedRowsPanel;
class SelectionBar;

/// The verdict and its cause, the heatmaps, and the details below them. An error appears above, and leaves
/// them be.
class ResultView final : public QWidget {
public:
    ResultView();

    [[nodiscard]] HeatmapView& heatmaps() const { return *heatmaps_; }
    [[nodiscard]] SelectionBar& selectionBar() const { return *selectionBar_; }
    [[nodiscard]] ColumnsPanel& columns() const { return *columns_; }
    /// A button at the start of the line under the heatmaps.
    void addTool(QAction* action);

    /// The last one, which may be a preview; or null.
    [[nodiscard]] const std::shared_ptr<const RunResult>& shown() const { return shown_.result; }
    /// The last one that was whole, or null.
    [[nodiscard]] const std::shared_ptr<const RunResult>& result() const { return whole_.result; }

    [[nodiscard]] const Figure& figure() const { return whole_.figure; }

    /// A preview replaces only the CPU's pane. The rest stays, faded, until the whole has landed.
    void setResult(const DrawnResult& drawn);
    /// Goes back to the last whole result, or to nothing.
    void dropPreview();
    /// All but its viewport. New colours are worked out off the UI thread.
    void setView(const View& view);
    void setError(const QString& message, const QString& consequence);

    /// Adds a button to the error that is shown.
    void offer(const QString& text, const std::function<void()>& act);
    void clearError();

    /// Pins the next or the previous of the bins that differ most. False where none differs.
    bool stepWorst(int by);
    void showDetails(int tab);

    void save(QSettings& settings) const;
    void restore(const QSettings& settings);

protected:
    void changeEvent(QEvent* event) override;

private:
    void recolour();
    void showWords();
    void showPointed();

    Banner* error_;
    Banner* verdict_;
    Banner* diagnosis_;
    HeatmapView* heatmaps_;
    QLabel* readout_;
    QTabWidget* details_;
    LedgerBar* bars_;
    LedgerTable* ledger_;
    ChartsView* charts_;
    BinInspector* inspector_;
    LostRowsPanel* lostRows_;
    SelectedRowsPanel* selectedRows_;
    ColumnsPanel* columns_;
    SelectionBar* selectionBar_;
    QHBoxLayout* tools_;
    DetailsSplitter* splitter_ = nullptr;

    View view_;
    DrawnResult whole_;
    DrawnResult shown_;
    std::vector<std::size_t> worst_; ///< found on first use
    std::size_t rank_ = 0;
    BackgroundJobs recolouring_;
};

} // namespace segscope
