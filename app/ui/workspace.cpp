#include "app/ui/workspace.h"

#include "app/run/wording.h"
#include "app/ui/controls.h"
#include "app/ui/heatmap_view.h"
#include "app/ui/result_view.h"
#include "app/ui/widget_theme.h"

#include <QBoxLayout>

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
        run();
    });
    connect(&document_, &Document::requestEdited, this, &Workspace::applyView);
    connect(&document_, &Document::requestEdited, this, &Workspace::run);
    connect(&document_, &Document::viewEdited, this, &Workspace::applyView);
    connect(&document_, &Document::viewEdited, view_, &ResultView::clearError);
    connect(&document_, &Document::refused, this,
            [this](const QString& message) { view_->setError(asSentence(message), {}); });
    connect(&watcher_, &ShaderWatcher::saved, this, &Workspace::run);
    connect(&view_->heatmaps(), &HeatmapView::chosen, this, &Workspace::showPanes);
    connect(&view_->heatmaps(), &HeatmapView::moved, this, &Workspace::followViewport);
    connect(&computation_, &Computation::progressed, this, &Workspace::progressed);
    connect(&computation_, &Computation::landed, this, &Workspace::present);
    connect(&computation_, &Computation::failed, this, &Workspace::refuse);
}

std::vector<Interval> Workspace::zoomedRange() const {
    const Request& request = document_.request();
    const std::optional<Range>& window = document_.view().window;
    if (!window || !rebinning_ || awaitsFirstPicture_ || !request.hasPoints() ||
        !std::holds_alternative<AxesSpec>(request.grid) || request.observed() != nullptr) {
        return {};
    }
    return {window->x, window->y};
}

void Workspace::followViewport() {
    if (awaitsFirstPicture_) {
        return;
    }
    const std::vector<Interval> before = zoomedRange();
    document_.edit(Document::Scope::View,
                   [this](Run& run) { run.view.window = view_->heatmaps().viewport(); });
    if (zoomedRange() != before) {
        run();
    }
}

void Workspace::run() {
    view_->clearError();
    Request request = document_.request();
    if (const std::vector<Interval> range = zoomedRange(); !range.empty()) {
        std::get<AxesSpec>(request.grid).range = range;
    }
    watcher_.watch(request);
    computation_.start(request, document_.view().colouring);
}

void Workspace::cancel() {
    computation_.cancel();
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
    view_->setColouring(document_.view().colouring);
    view_->setResult(drawn);
    if (first) {
        applyView();
    }
    if (first || !drawn.preview) {
        document_.learn(result);
    }
    if (moved && !first && heatmaps.viewport()) {
        document_.edit(Document::Scope::View, [](Run& run) { run.view.window.reset(); });
        run();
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
    view_->setError(asSentence(message),
                    view_->result() ? tr("The result below is from the last run that finished.") : QString());
    Q_EMIT settled();
}

void Workspace::setRebinning(bool rebinning) {
    if (std::exchange(rebinning_, rebinning) != rebinning && view_->heatmaps().viewport()) {
        run();
    }
}

void Workspace::fit() {
    if (view_->heatmaps().viewport()) {
        view_->heatmaps().setViewport(std::nullopt);
        followViewport();
    }
}

void Workspace::reset() {
    document_.edit(Document::Scope::View, [](Run& run) {
        run.view.colouring = {};
        run.view.panes = Panes::All;
    });
    view_->heatmaps().pin(std::nullopt);
    fit();
}

void Workspace::showPanes(Panes panes) {
    document_.edit(Document::Scope::View, [panes](Run& run) { run.view.panes = panes; });
}

void Workspace::applyView() {
    const View& view = document_.view();
    view_->heatmaps().setPanes(view.panes);
    view_->setColouring(view.colouring);
    if (!awaitsFirstPicture_) {
        view_->heatmaps().setViewport(view.window);
    }
}

View Workspace::currentView() const {
    const auto& figure = view_->heatmaps().figure();
    View view = document_.view();
    view.panes = figure && figure->pane(view.panes) != nullptr ? view.panes : Panes::All;
    view.window = view_->heatmaps().viewport();
    // A zoom that has been binned is the result's own range.
    if (view.window && view_->result() &&
        rangeOf(view_->result()->request) == std::vector{view.window->x, view.window->y}) {
        view.window.reset();
    }
    view.bare = view.bare && !view.window;
    view.shade = isDark(*this) ? Shade::Dark : Shade::Light;
    return view;
}

} // namespace segscope
