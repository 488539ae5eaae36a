#include "app/ui/workspace.h"

#include "app/run/wording.h"
#include "app/ui/control_panel.h"
#include "app/ui/heatmap_view.h"
#include "app/ui/result_view.h"
#include "app/ui/view_bar.h"
#include "app/ui/widget_theme.h"
#include "core/support/error.h"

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

std::optional<Range> rangeOf(const Request& request) {
    const auto* plane = std::get_if<PlaneSpec>(&request.grid);
    return plane != nullptr ? plane->range : std::nullopt;
}

/// A viewport and a pin mean nothing once this has changed.
std::string coordinatesOf(const Result& result) {
    const auto labels = axisLabels(result);
    return labels[0] + '\n' + labels[1];
}

} // namespace

Workspace::Workspace(ViewBar& viewBar)
    : viewBar_(viewBar), controls_(new ControlPanel), view_(new ResultView) {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(controls_);
    layout->addWidget(view_, 1);

    connect(controls_, &ControlPanel::changed, this, &Workspace::run);
    connect(&watcher_, &ShaderWatcher::saved, this, &Workspace::run);
    connect(&viewBar_, &ViewBar::changed, this, &Workspace::applyView);
    connect(&viewBar_, &ViewBar::changed, view_, &ResultView::clearError);
    connect(&viewBar_, &ViewBar::refused, this,
            [this](const QString& message) { view_->setError(message, {}); });
    connect(&view_->heatmaps(), &HeatmapView::chosen, this, &Workspace::showPanes);
    connect(&view_->heatmaps(), &HeatmapView::moved, this, [this] {
        if (!awaitedView_ && rebins(view_->result() ? view_->result()->request : Request{})) {
            run();
        }
    });
    connect(&computation_, &Computation::progressed, this, &Workspace::progressed);
    connect(&computation_, &Computation::landed, this, &Workspace::present);
    connect(&computation_, &Computation::failed, this, &Workspace::refuse);
}

void Workspace::begin(const Run& run) {
    computation_.cancel();
    awaitedView_ = run.view;
    controls_->load(run.request);
    typedRange_ = rangeOf(run.request);
    this->run();
}

void Workspace::begin(const Request& request) {
    View view{.colouring = viewBar_.colouring()};
    view.colouring.limits.reset();
    begin(Run{.request = controls_->withCurrentDevice(request), .view = view});
}

bool Workspace::rebins(const Request& request) const {
    return rebinning_ && std::holds_alternative<PlaneSpec>(request.grid) && request.observed() == nullptr &&
           !std::holds_alternative<IdsSpec>(request.source);
}

void Workspace::run() {
    try {
        view_->clearError();
        Request request = controls_->request();
        if (std::exchange(typedRange_, rangeOf(request)) != rangeOf(request)) {
            view_->heatmaps().setViewport(std::nullopt);
        }
        if (const auto& viewport = view_->heatmaps().viewport();
            viewport && !awaitedView_ && rebins(request)) {
            std::get<PlaneSpec>(request.grid).range = viewport;
        }
        watcher_.watch(request);
        computation_.start(request, awaitedView_ ? awaitedView_->colouring : viewBar_.colouring());
    } catch (const InputError& error) {
        computation_.cancel();
        refuse(QString::fromUtf8(error.what()));
    }
}

void Workspace::cancel() {
    computation_.cancel();
    refuse(tr("The run was cancelled; F5 starts it again"));
}

void Workspace::present(const DrawnResult& drawn) {
    const Result& result = *drawn.result;
    HeatmapView& heatmaps = view_->heatmaps();
    const std::string coordinates = coordinatesOf(result);
    const bool moved = std::exchange(coordinates_, coordinates) != coordinates;
    const std::optional<View> awaited = std::exchange(awaitedView_, std::nullopt);
    if (awaited) {
        exportOptions_ = *awaited;
        viewBar_.load(*awaited);
        heatmaps.setPanes(viewBar_.panes());
        heatmaps.setViewport(awaited->window);
    }
    if (awaited || moved) {
        heatmaps.pin(std::nullopt);
    }
    view_->setResult(drawn, viewBar_.colouring());
    // Not with every preview, which would undo what the user is typing.
    if (awaited || !drawn.partial) {
        controls_->learn(result);
    }
    if (moved && !awaited && heatmaps.viewport()) {
        heatmaps.setViewport(std::nullopt);
        run();
        return;
    }
    if (drawn.partial) {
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
    view_->dropPartial();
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
        Q_EMIT view_->heatmaps().moved();
    }
}

void Workspace::reset() {
    viewBar_.load({});
    applyView();
    view_->heatmaps().pin(std::nullopt);
    fit();
}

void Workspace::showPanes(Panes panes) {
    viewBar_.setPanes(panes);
    applyView();
}

void Workspace::applyView() {
    view_->heatmaps().setPanes(viewBar_.panes());
    view_->setColouring(viewBar_.colouring());
}

View Workspace::currentView() const {
    const HeatmapView& heatmaps = view_->heatmaps();
    const auto& figure = heatmaps.figure();
    View view = exportOptions_;
    view.colouring = viewBar_.colouring();
    view.panes = figure && figure->pane(viewBar_.panes()) != nullptr ? viewBar_.panes() : Panes::All;
    view.window = view_->result() && heatmaps.viewport() == rangeOf(view_->result()->request)
                      ? std::nullopt
                      : heatmaps.viewport();
    view.bare = view.bare && !view.window;
    view.shade = isDark(*this) ? Shade::Dark : Shade::Light;
    return view;
}

} // namespace segscope
