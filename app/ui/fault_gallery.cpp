#include "app/ui/fault_gallery.h"

#include "app/figure/figure.h"
#include "app/ui/widget_theme.h"

#include <QGridLayout>
#include <QLabel>
#include <QPainter>
#include <QScreen>
#include <QScrollArea>
#include <QToolButton>

namespace segscope {
namespace {

constexpr int thumbnailSide = 80;
constexpr QSize thumbnailSize(2 * thumbnailSide + 4, thumbnailSide);

QImage blankThumbnail(const Theme& theme) {
    QImage image(thumbnailSize * 2, QImage::Format_RGB32);
    image.fill(theme.empty);
    return image;
}

QImage thumbnailOf(const Figure& figure, const Theme& theme) {
    QImage image = blankThumbnail(theme);
    QPainter painter(&image);
    for (int x = 0;
         const Pane& pane : std::span(figure.panes).first(std::min<std::size_t>(figure.panes.size(), 2))) {
        painter.drawImage(x, 0,
                          pane.bitmap->render({.window = figure.grid().range},
                                              QSize(thumbnailSide, thumbnailSide) * 2, theme));
        x += 2 * (thumbnailSize.width() - thumbnailSide);
    }
    return image;
}

} // namespace

FaultGallery::FaultGallery(QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Show a fault"));
    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->setVerticalSpacing(4);
    grid->addWidget(new QLabel(tr("Real mistakes of GPU kernels. Each picture has the CPU's result on the "
                                  "left, and the GPU's on the right.")),
                    0, 0, 1, -1);
    for (const auto& [harm, title] : {std::pair{Harm::NeverRead, tr("The wrong rows are read")},
                                      {Harm::AddedWrongly, tr("Rows are added wrongly")},
                                      {Harm::Misplaced, tr("Rows land in the wrong bin, or in none")}}) {
        auto* heading = new QLabel(title);
        heading->setFont(figureFont(14, QFont::Bold));
        const int row = grid->rowCount();
        grid->addWidget(heading, row, 0, 1, -1);
        for (int column = 0; const Scenario& scenario : scenarios()) {
            if (scenario.harm == harm) {
                grid->addWidget(cardFor(scenario), row + 1, column++, Qt::AlignTop);
            }
        }
    }
    auto* scroller = new QScrollArea;
    scroller->setWidget(page);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(scroller);
    resize((page->size() + QSize(18, 2)).boundedTo(screen()->availableSize() - QSize(20, 50)));
}

QWidget* FaultGallery::cardFor(const Scenario& scenario) {
    auto* button = new QToolButton;
    button->setText(QString::fromUtf8(scenario.name));
    button->setAccessibleDescription(QString::fromUtf8(scenario.summary));
    button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
    button->setIconSize(thumbnailSize);
    button->setIcon(QPixmap::fromImage(blankThumbnail(themeOf(*this))));
    connect(button, &QToolButton::clicked, this, [this, &scenario] {
        accept();
        Q_EMIT chosen(scenario);
    });
    waiting_.emplace(&scenario, button);

    auto* summary = new QLabel(QString::fromUtf8(scenario.summary));
    summary->setFont(figureFont(11));
    summary->setWordWrap(true);
    summary->setAlignment(Qt::AlignTop);
    summary->setFixedSize(thumbnailSize.width() + 18, 4 * summary->fontMetrics().lineSpacing());
    auto* card = new QWidget;
    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(button);
    layout->addWidget(summary);
    return card;
}

void FaultGallery::showOn(const gpu::DeviceChoice& device) {
    show();
    raise();
    std::vector<std::pair<const Scenario*, Request>> runs;
    for (const auto& [scenario, button] : waiting_) {
        runs.emplace_back(scenario, scenario->request()).second.device = device;
    }
    // The slow ones come last.
    std::ranges::stable_sort(runs, {}, [](const auto& run) {
        return std::get<GeneratedSpec>(run.second.source).samples > 2'000'000;
    });
    jobs_.start([this, runs, theme = themeOf(*this)](const BackgroundJobs::Context& context) {
        for (const auto& [scenario, request] : runs) {
            context.tell(
                [this, scenario,
                 image = thumbnailOf(figureOf(context.analyzer.run(request, context.progress)), theme)] {
                    if (const auto entry = waiting_.extract(scenario)) {
                        entry.mapped()->setIcon(QPixmap::fromImage(image));
                    }
                });
        }
    });
}

void FaultGallery::hideEvent(QHideEvent* /*event*/) {
    jobs_.cancel();
}

} // namespace segscope
