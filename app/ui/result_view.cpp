#include "app/ui/result_view.h"

#include "app/run/inspection.h"
#include "app/ui/banner.h"
#include "app/ui/bin_inspector.h"
#include "app/ui/charts_view.h"
#include "app/ui/columns_panel.h"
#include "app/ui/details_splitter.h"
#include "app/ui/document.h"
#include "app/ui/heatmap_view.h"
#include "app/ui/ledger_bar.h"
#include "app/ui/ledger_table.h"
#include "app/ui/lost_rows_panel.h"
#include "app/ui/selected_rows_panel.h"
#include "app/ui/selection_bar.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QRegularExpression>
#include <QScrollArea>
#include <QTabWidget>
#include <QToolButton>

#include <utility>

namespace segscope {

namespace {

QWidget* column(std::initializer_list<QWidget*> parts, QMargins margins) {
    auto* widget = new QWidget;
    auto* layout = new QVBoxLayout(widget);
    layout->setContentsMargins(margins);
    layout->setSpacing(4);
    for (QWidget* part : parts) {
        layout->addWidget(part);
    }
    return widget;
}

/// The CPU's pane of a preview's figure, with the other panes of the last whole one, or else room for them.
Figure awaiting(Figure preview, const Request& request, const Figure& last) {
    // Three panes must not turn into one and back with every step of a drag.
    preview.name = last.verdict == Verdict::Mismatch && nameOf(request.subject) != gpu::exactKernel().name
                       ? QString()
                       : preview.name;
    for (const Panes kind : {Panes::Gpu, Panes::Difference}) {
        if (request.engines == Engines::Both && preview.pane(kind) == nullptr) {
            const Pane room{.kind = kind,
                            .title = kind == Panes::Gpu ? QObject::tr("GPU") : QObject::tr("Difference"),
                            .notice = QObject::tr("On its way")};
            const Pane* old = last.pane(kind);
            preview.panes.push_back(old != nullptr ? *old : room);
            preview.panes.back().stale = true;
        }
    }
    return preview;
}

} // namespace

ResultView::ResultView()
    : error_(new Banner(tr("Error"), 14)),
      verdict_(new Banner(tr("Verdict"), 22)),
      diagnosis_(new Banner(tr("Diagnosis"), 15)),
      heatmaps_(new HeatmapView),
      readout_(new QLabel),

      details_(new QTabWidget),
      bars_(new LedgerBar),
      ledger_(new LedgerTable),
      charts_(new ChartsView),
      inspector_(new BinInspector),
      lostRows_(new LostRowsPanel),
      selectedRows_(new SelectedRowsPanel),
      columns_(new ColumnsPanel),
      selectionBar_(new SelectionBar(*heatmaps_)),
      tools_(new QHBoxLayout) {
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    readout_->setAccessibleName(tr("Readout"));
    readout_->setTextFormat(Qt::PlainText);
    readout_->setFont(figureFont(13));
    readout_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    auto* ledgers = new QScrollArea;
    ledgers->setWidget(column({bars_, ledger_}, {0, 6, 0, 0}));
    ledgers->widget()->layout()->setAlignment(Qt::AlignTop);
    ledgers->setWidgetResizable(true);
    ledgers->setFrameShape(QFrame::NoFrame);
    ledgers->setBackgroundRole(QPalette::Base);
    details_->setAccessibleName(tr("Details"));
    details_->setDocumentMode(true);
    details_->addTab(ledgers, tr("Ledger"));
    details_->addTab(charts_, tr("Plots"));
    details_->addTab(inspector_, tr("Pinned bin"));
    details_->addTab(lostRows_, tr("Lost rows"));
    details_->addTab(selectedRows_, tr("Rows"));
    details_->addTab(columns_, tr("Columns"));

    auto* line = new QWidget;
    auto* row = new QHBoxLayout(line);
    row->setContentsMargins({});
    tools_->setSpacing(2);
    row->addLayout(tools_);
    row->addWidget(readout_, 1);
    details_->setCornerWidget(selectionBar_);
    splitter_ = new DetailsSplitter(column({heatmaps_, line}, {}), details_);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 6, 12, 4);
    layout->setSpacing(4);
    for (QWidget* banner : {error_, verdict_, diagnosis_}) {
        layout->addWidget(banner);
    }
    layout->addWidget(splitter_, 1);
    error_->layout()->setContentsMargins(12, 8, 12, 8);
    error_->setAutoFillBackground(true);
    error_->hide();
    diagnosis_->hide();

    connect(selectionBar_, &SelectionBar::selected, this, [this](const std::optional<Selection>& selection) {
        if (selection) {
            splitter_->open(selectedRows_);
        }
    });
    connect(&recolouring_, &BackgroundJobs::failed, this,
            [this](const QString& message) { setError(message, {}); });
    connect(heatmaps_, &HeatmapView::pointedChanged, this, &ResultView::showPointed);
    connect(heatmaps_, &HeatmapView::pinChanged, this, [this] {
        inspector_->inspect(shown_.result, heatmaps_->pinned());
        if (heatmaps_->pinned()) {
            splitter_->open(inspector_);
        }
    });
    showPointed();
}

void ResultView::clearError() {
    error_->hide();
}

void ResultView::addTool(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setFocusPolicy(Qt::NoFocus); // each has a key
    tools_->addWidget(button);
    // In a dark theme, a button that is down looks too like the others.
    const auto mark = [button](bool on) {
        button->setFont(figureFont(13, on ? QFont::Bold : QFont::Normal));
    };
    mark(action->isChecked());
    button->setFixedWidth(56);
    connect(action, &QAction::toggled, button, mark);
}

void ResultView::offer(const QString& text, const std::function<void()>& act) {
    error_->offer(text, act);
}

void ResultView::setResult(const DrawnResult& drawn) {
    const bool fresh = shown_.result != drawn.result;
    shown_ = drawn;
    if (!shown_.preview) {
        if (whole_.result != shown_.result) {
            worst_.clear();
            lostRows_->setResult({shown_.result, &shown_.result->worst()});
        }
        whole_ = shown_;
    }
    heatmaps_->setFigure(shown_.preview ? awaiting(shown_.figure, shown_.result->request, whole_.figure)
                                        : shown_.figure);
    if (fresh) {
        selectionBar_->setResult(shown_.result);
        columns_->setResult(*shown_.result);
    }
    if (!shown_.preview) {
        charts_->setCharts(shown_.figure.charts);
        inspector_->inspect(shown_.result, heatmaps_->pinned());
        selectedRows_->setRows(shown_.result, view_.selection);
    }
    recolour();
    showWords();
    showPointed();
}

void ResultView::dropPreview() {
    if (shown_.preview && whole_.result) {
        setResult(DrawnResult(whole_));
    } else if (!whole_.result) {
        shown_ = {};
        recolouring_.cancel();
        heatmaps_->setFigure(std::nullopt);
        selectionBar_->setResult(nullptr);
        verdict_->hide();
    }
}

void ResultView::setView(const View& view) {
    const View before = std::exchange(view_, view);
    heatmaps_->setView(view);
    selectionBar_->setSelection(view.selection);
    if (before.selection != view.selection) {
        selectedRows_->setRows(shown_.result, view.selection);
    }
    if (before.colouring != view.colouring) {
        recolour();
    }
    if (before.panes != view.panes) {
        showWords();
    }
}

void ResultView::recolour() {
    recolouring_.cancel();
    if (!shown_.result || shown_.colouring == view_.colouring) {
        return;
    }
    recolouring_.start([this, result = shown_.result, preview = shown_.preview,
                        colouring = view_.colouring](const BackgroundJobs::Context& context) {
        context.tell([this, drawn = DrawnResult{.result = result,
                                                .figure = figureOf(*result, colouring),
                                                .colouring = colouring,
                                                .preview = preview}] { setResult(drawn); });
    });
}

void ResultView::showWords() {
    splitter_->setOnePlot(heatmaps_->showsOnePlot());
    const Theme theme = themeOf(*this);
    if (!whole_.result) {
        verdict_->say(tr("Binning…"), shown_.figure.evidence, theme.faint);
        verdict_->setVisible(shown_.preview);
        return;
    }
    // The words stay while the next are made, or the heatmaps would jump with every step of a drag.
    const Figure& figure = whole_.figure;
    const QColor tone = whole_.result->failure.empty() ? figure.colourOfVerdict(theme) : theme.caution;
    if (figure.isLone(view_.panes)) {
        const bool amiss = figure.binnedNothing || !whole_.result->failure.empty();
        verdict_->say(figure.name, figure.headline + tr(". ") + figure.evidence,
                      amiss ? theme.caution : theme.text);
    } else {
        verdict_->say(figure.headline, figure.evidence, shown_.preview ? theme.rule : tone);
    }
    diagnosis_->say(figure.causes, figure.diagnosis, shown_.preview ? theme.rule : theme.text);
    diagnosis_->setVisible(!figure.causes.isEmpty());
    for (QWidget* part : std::initializer_list<QWidget*>{verdict_, diagnosis_, ledger_}) {
        part->setEnabled(!shown_.preview);
    }
    if (!shown_.preview) {
        bars_->setResult(*whole_.result);
        ledger_->setResult(*whole_.result);
    }
}

void ResultView::showPointed() {
    const auto bin = shown_.result ? heatmaps_->pointed() : std::nullopt;
    readout_->setText(bin ? QString::fromStdString(describeBin(*shown_.result, *bin))
                          : tr("Scroll to zoom, F to fit. Ctrl-drag selects. F1 lists every key."));
    const Theme theme = themeOf(*this);
    setTextColour(*readout_, bin ? theme.text : theme.faint);
}

void ResultView::setError(const QString& message, const QString& consequence) {
    const Theme theme = themeOf(*this);
    QColor tint = theme.caution;
    tint.setAlpha(30);
    QPalette palette;
    palette.setColor(error_->backgroundRole(), tint);
    error_->setPalette(palette);
    // A list of all the columns or functions would swamp the cause.
    const QString words = withControls(message);
    const qsizetype list =
        words.indexOf(QRegularExpression(QStringLiteral(R"(\. The (columns|functions) are )")));
    error_->say(words.left(list < 0 ? words.size() : list),
                list < 0 ? consequence : words.mid(list + 2) + u'\n' + consequence, theme.caution);
}

bool ResultView::stepWorst(int by) {
    if (worst_.empty() && whole_.result) {
        worst_ = worstBins(whole_.result->worst(), 1000);
        rank_ = by > 0 ? worst_.size() - 1 : 0;
    }
    if (worst_.empty()) {
        return false;
    }
    rank_ = (rank_ + (by > 0 ? 1 : worst_.size() - 1)) % worst_.size();
    heatmaps_->pin(centreOf(whole_.figure.grid().boxOf(worst_[rank_])));
    return true;
}

void ResultView::showDetails(int tab) {
    splitter_->open(details_->widget(tab));
}

void ResultView::save(QSettings& settings) const {
    splitter_->save(settings);
}

void ResultView::restore(const QSettings& settings) {
    splitter_->restore(settings);
}

void ResultView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        // Once the new palette has reached the parts too.
        QTimer::singleShot(0, this, [this] {
            showWords();
            showPointed();
            error_->setColour(themeOf(*this).caution);
        });
    }
}

} // namespace segscope
