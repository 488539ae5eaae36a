#include "app/ui/workspace.h"

#include "app/run/selection_filter.h"
#include "app/run/wording.h"
#include "app/ui/columns_panel.h"
#include "app/ui/controls.h"
#include "app/ui/heatmap_view.h"
#include "app/ui/result_view.h"
#include "app/ui/selection_bar.h"
#include "app/ui/widget_theme.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QRegularExpression>

#include <utility>

namespace segscope {

namespace {

using namespace Qt::StringLiterals;

/// Messages are worded to follow "segscope: ". One that starts with a file's name keeps its spelling.
QString asSentence(QString message) {
    if (!message.isEmpty() && !message.section(u": "_s, 0, 0).contains(u'/') &&
        !message.section(u' ', 0, 0).contains(u'.')) {
        message[0] = message[0].toUpper();
    }
    return message;
}

std::string both(const Flag& filter, const std::string& condition) {
    if (!filter) {
        return condition;
    }
    const bool hasOr = QString::fromStdString(*filter).contains(QRegularExpression(uR"((?i)\bor\b|\|)"_s));
    return (hasOr ? '(' + *filter + ')' : *filter) + " and " + condition;
}

/// A viewport and a pin mean nothing once this has changed.
std::string coordinatesOf(const RunResult& result) {
    const auto labels = axisLabels(result);
    return labels[0] + '\n' + labels[1];
}

} // namespace

Workspace::Workspace(Document& document)
    : document_(document), controls_(makeControlPanel(document)), view_(new ResultView) {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(controls_);
    layout->addWidget(view_, 1);

    connect(&document_, &Document::opened, this, [this] {
        computation_.cancel();
        awaitsFirstPicture_ = true;
        mayAbandon_ = true;
        run();
    });
    connect(&document_, &Document::requestEdited, this, [this] { mayAbandon_ = false; });
    connect(&document_, &Document::requestEdited, this, &Workspace::applyView);
    connect(&document_, &Document::requestEdited, this, &Workspace::run);
    connect(&document_, &Document::viewEdited, this, &Workspace::applyView);
    connect(&document_, &Document::viewEdited, this, &Workspace::showStandingError);
    connect(&document_, &Document::heldChanged, this, &Workspace::followHold);
    connect(&document_, &Document::refused, this,
            [this](const QString& message) { view_->setError(asSentence(message), {}); });
    connect(&watcher_, &ShaderWatcher::saved, this, &Workspace::run);
    connect(&view_->heatmaps(), &HeatmapView::chosen, this, &Workspace::showPanes);
    connect(&view_->heatmaps(), &HeatmapView::moved, this, &Workspace::followViewport);
    connect(&view_->heatmaps(), &HeatmapView::held, &document_, &Document::setHeld);
    connect(&view_->selectionBar(), &SelectionBar::selected, this, &Workspace::select);
    connect(&view_->columns(), &ColumnsPanel::chosen, this, [this](std::size_t role, const QString& column) {
        if (document_.source<FileSpec>() != nullptr) {
            document_.edit(Document::Scope::Request,
                           [&](Run& run) { setColumn(run, document_.facts(), role, column.toStdString()); });
        }
    });
    connect(&filtering_, &BackgroundJobs::failed, this,
            [this](const QString& message) { view_->setError(asSentence(message), {}); });
    connect(&computation_, &Computation::progressed, this, &Workspace::progressed);
    connect(&computation_, &Computation::landed, this, &Workspace::present);
    connect(&computation_, &Computation::failed, this, &Workspace::refuse);

    // The plot comes just before the first control, and not after them all.
    QWidget* first = controls_->findChildren<QLineEdit*>().constFirst();
    setTabOrder({first, &view_->heatmaps()});
    setTabOrder({&view_->heatmaps(), first});
}

void Workspace::followViewport() {
    if (awaitsFirstPicture_) {
        return;
    }
    const Request& request = document_.request();
    const std::optional<Range> window = view_->heatmaps().viewport();
    const bool rebins = rebinning_ && request.hasPoints() && std::holds_alternative<AxesSpec>(request.grid) &&
                        request.observed() == nullptr;
    const std::optional<Range> zoom = rebins ? window : std::nullopt;
    document_.edit(
        zoom != document_.zoom() ? Document::Scope::Request : Document::Scope::View,
        [&](Run& run) {
            run.view.window = window;
            if (auto* axes = std::get_if<AxesSpec>(&run.request.grid)) {
                axes->zoom = zoom;
            }
        },
        window ? this : nullptr);
}

void Workspace::followHold() {
    heldRange_.clear();
    if (document_.isHeld() && document_.source<GeneratedSpec>() != nullptr &&
        rangeOf(document_.request()).empty()) {
        heldRange_.assign(document_.facts().range.begin(), document_.facts().range.end());
    }
    if (std::exchange(usedHeldRange_, false)) {
        run();
    }
}

void Workspace::run() {
    failure_.clear();
    view_->clearError();
    filtering_.cancel();
    Request request = document_.request();
    if (auto* axes = std::get_if<AxesSpec>(&request.grid);
        axes != nullptr && !heldRange_.empty() && !axes->zoom) {
        axes->range = heldRange_;
        usedHeldRange_ = true;
    }
    watcher_.watch(request);
    computation_.start(request, document_.view().colouring);
}

void Workspace::select(const std::optional<Selection>& selection) {
    document_.edit(Document::Scope::View, [&](Run& run) { run.view.selection = selection; });
}

void Workspace::keepSelected() {
    const std::optional<Selection>& selection = document_.view().selection;
    if (!selection || !view_->shown() || !view_->shown()->file || document_.source<FileSpec>() == nullptr) {
        return;
    }
    filtering_.start([this, result = view_->shown(),
                      region = *selection](const BackgroundJobs::Context& context) {
        context.tell([this, condition = filterFor(*result, region, during(context.progress, "Filtering"))] {
            document_.edit(Document::Scope::Request, [&](Run& run) {
                auto& spec = std::get<FileSpec>(run.request.source);
                spec.options.where = both(spec.options.where, condition);
                spec.versusWhere = spec.versusWhere ? Flag(both(spec.versusWhere, condition)) : std::nullopt;
                run.view.selection.reset();
            });
        });
    });
}

void Workspace::cancel() {
    computation_.cancel();
    mayAbandon_ = false;
    refuse(tr("The run was cancelled; F5 starts it again"));
}

void Workspace::present(const DrawnResult& drawn) {
    const RunResult& result = *drawn.result;
    HeatmapView& heatmaps = view_->heatmaps();
    const std::string coordinates = coordinatesOf(result);
    const bool moved = std::exchange(coordinates_, coordinates) != coordinates;
    const bool first = std::exchange(awaitsFirstPicture_, false);
    if (first || moved) {
        heatmaps.pin(std::nullopt);
    }
    if (first || !drawn.preview) {
        document_.learn(result);
    }
    if (first) {
        applyView();
    }
    view_->setResult(drawn);
    // A file's columns drop the viewport as they are chosen.
    if (moved && !first && heatmaps.viewport() && !result.file) {
        document_.edit(Document::Scope::Request, forgetPlace);
        return;
    }
    if (drawn.preview) {
        return;
    }
    if (result.device && !result.device->passedOver.empty()) {
        view_->setError(tr("A software driver is in use, since the hardware failed"),
                        QString::fromStdString(result.device->passedOver));
    } else if (result.device && !result.device->unfit.empty()) {
        view_->setError(tr("The first choice of device cannot run this shader"),
                        QString::fromStdString(result.device->unfit));
    }
    Q_EMIT settled();
}

void Workspace::refuse(const QString& message) {
    view_->dropPreview();
    const Run failed = document_.run();
    if (awaitsFirstPicture_ && mayAbandon_ && view_->result() && document_.source<FileSpec>() != nullptr &&
        document_.abandonOpening()) {
        awaitsFirstPicture_ = false;
        watcher_.watch(document_.request());
        view_->setError(asSentence(message), tr("It was not opened, and nothing has changed."));
        view_->offer(tr("Open its controls anyway"), [this, failed] {
            document_.open(failed);
            mayAbandon_ = false;
        });
    } else {
        failure_ = message;
        showStandingError();
        document_.learnOfFailure();
    }
    Q_EMIT settled();
}

void Workspace::showStandingError() {
    view_->clearError();
    if (!failure_.isEmpty()) {
        view_->setError(asSentence(failure_), view_->result()
                                                  ? tr("The result below is from the last run that finished.")
                                                  : QString());
    }
}

void Workspace::setRebinning(bool rebinning) {
    if (std::exchange(rebinning_, rebinning) != rebinning && view_->heatmaps().viewport()) {
        followViewport();
    }
}

void Workspace::fit() {
    if (view_->heatmaps().viewport() || document_.zoom()) {
        view_->heatmaps().setViewport(std::nullopt);
        followViewport();
    }
}

void Workspace::reset() {
    view_->heatmaps().pin(std::nullopt);
    document_.edit(document_.zoom() ? Document::Scope::Request : Document::Scope::View, [](Run& run) {
        run.view.colouring = {};
        run.view.panes = std::holds_alternative<FileSpec>(run.request.source) ? Panes::Auto : Panes::All;
        forgetPlace(run);
    });
}

void Workspace::showPanes(Panes panes) {
    document_.edit(Document::Scope::View, [panes](Run& run) { run.view.panes = panes; });
}

void Workspace::applyView() {
    // Until then, the heatmaps are those of the run before.
    if (!awaitsFirstPicture_) {
        view_->setView(document_.view());
        view_->heatmaps().setViewport(document_.view().window);
    }
}

View Workspace::currentView() const {
    const auto& figure = view_->heatmaps().figure();
    View view = document_.view();
    view.panes = view.panes == Panes::Auto || (figure && figure->pane(view.panes) != nullptr) ? view.panes
                                                                                              : Panes::All;
    view.window = view_->heatmaps().viewport();
    // A zoom that has been binned is the result's own range.
    if (const auto* axes = view_->result() ? std::get_if<AxesSpec>(&view_->result()->request.grid) : nullptr;
        axes != nullptr && axes->zoom == view.window) {
        view.window.reset();
    }
    view.bare = view.bare && !view.window;
    view.shade = isDark(*this) ? Shade::Dark : Shade::Light;
    return view;
}

} // namespace segscope
