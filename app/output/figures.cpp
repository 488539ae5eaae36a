#include "app/figure/page_painter.h"
#include "app/options/flags.h"
#include "app/output/output.h"

#include <QPdfWriter>
#include <QSvgGenerator>

namespace segscope {

namespace {

using namespace Qt::StringLiterals;

/// A drawing may be enlarged, and its heatmaps are images.
constexpr double drawingResolution = 3;

QString titleOf(const Figure& figure, const View& view) {
    return view.title.isEmpty() ? figure.headline : view.title;
}

QString commandFor(const RunResult& result, const Destination& to) {
    return QString::fromStdString(commandOf({.request = result.request, .view = to.view}));
}

/// Qt gives no reason, and a failure to write is not one: `OutputFile` keeps those to itself.
void checkDrawn(bool drawn, const Destination& to) {
    if (!drawn) {
        refuseOutput(to.file.path(), "the figure could not be drawn");
    }
}

bool draw(const Page& page, QPaintDevice& device) {
    QPainter painter;
    if (!painter.begin(&device)) {
        return false;
    }
    painter.setRenderHint(QPainter::LosslessImageRendering);
    page.paint(painter, drawingResolution);
    return painter.end();
}

} // namespace

void writePng(const RunResult& result, const Destination& to) {
    const Figure figure = figureOf(result, to.view.colouring);
    QImage image = Page(figure, to.view).image();
    image.setText(u"Title"_s, titleOf(figure, to.view));
    image.setText(u"Description"_s, figure.footnotes.join(u'\n'));
    image.setText(u"Comment"_s, commandFor(result, to));
    checkDrawn(image.save(&to.file, "PNG"), to);
}

void writeSvg(const RunResult& result, const Destination& to) {
    const Figure figure = figureOf(result, to.view.colouring);
    const Page page(figure, to.view);
    QSvgGenerator svg(QSvgGenerator::SvgVersion::Svg11);
    svg.setOutputDevice(&to.file);
    svg.setResolution(96);
    svg.setSize(to.view.size.value_or(page.size()));
    svg.setViewBox(QRect({}, page.size()));
    svg.setTitle(titleOf(figure, to.view));
    svg.setDescription(commandFor(result, to));
    checkDrawn(draw(page, svg), to);
}

void writePdf(const RunResult& result, const Destination& to) {
    const Figure figure = figureOf(result, to.view.colouring);
    const Page page(figure, to.view);
    QPdfWriter pdf(&to.file);
    pdf.setResolution(96);
    pdf.setPageSize(QPageSize(QSizeF(page.size()) * 0.75, QPageSize::Point, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    pdf.setTitle(titleOf(figure, to.view));
    pdf.setCreator(commandFor(result, to));
    checkDrawn(draw(page, pdf), to);
}

} // namespace segscope
