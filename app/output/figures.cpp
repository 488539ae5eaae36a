#include "app/figure/paper_painter.h"
#include "app/options/flags.h"
#include "app/output/output.h"
#include "app/run/wording.h"

#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace segscope {

namespace {

using namespace Qt::StringLiterals;

/// A drawing may be enlarged, and its heatmaps are images.
constexpr double drawingDpi = 288;

/// A paper's figure has no verdict, even in its metadata.
QString titleOf(const Figure& figure, const View& view) {
    if (!view.title.isEmpty()) {
        return view.title;
    }
    return view.style == Style::Paper ? figure.footnotes.front() : figure.headline;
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

bool draw(const Sheet& sheet, const View& view, QPaintDevice& device) {
    QPainter painter;
    if (!painter.begin(&device)) {
        return false;
    }
    painter.setRenderHint(QPainter::LosslessImageRendering);
    sheet.paint(painter, view.dpi.value_or(view.style == Style::Paper ? Paper::usualDpi : drawingDpi) /
                             sheet.unitsPerInch());
    return painter.end();
}

} // namespace

void writePng(const RunResult& result, const Destination& to) {
    const Figure figure = figureOf(result, to.view.colouring);
    QImage image = imageOf(figure, to.view);
    image.setText(u"Title"_s, titleOf(figure, to.view));
    image.setText(u"Description"_s,
                  to.view.style == Style::Paper ? figure.footnotes.front() : figure.footnotes.join(u'\n'));
    image.setText(u"Comment"_s, commandFor(result, to));
    checkDrawn(image.save(&to.file, "PNG"), to);
}

void writeSvg(const RunResult& result, const Destination& to) {
    const Figure figure = figureOf(result, to.view.colouring);
    const std::unique_ptr<Sheet> sheet = sheetOf(figure, to.view);
    QSvgGenerator svg(QSvgGenerator::SvgVersion::Svg11);
    svg.setOutputDevice(&to.file);
    svg.setResolution(sheet->unitsPerInch());
    svg.setSize(to.view.size && to.view.style == Style::Report ? *to.view.size : sheet->size());
    svg.setViewBox(QRect({}, sheet->size()));
    svg.setTitle(titleOf(figure, to.view));
    svg.setDescription(commandFor(result, to));
    checkDrawn(draw(*sheet, to.view, svg), to);
}

void writePdf(const RunResult& result, const Destination& to) {
    const Figure figure = figureOf(result, to.view.colouring);
    const std::unique_ptr<Sheet> sheet = sheetOf(figure, to.view);
    QPdfWriter pdf(&to.file);
    pdf.setResolution(sheet->unitsPerInch());
    pdf.setPageSize(QPageSize(QSizeF(sheet->size()) * 72 / sheet->unitsPerInch(), QPageSize::Point, {},
                              QPageSize::ExactMatch));
    pdf.setPageMargins({});
    pdf.setTitle(titleOf(figure, to.view));
    pdf.setCreator(commandFor(result, to));
    checkDrawn(draw(*sheet, to.view, pdf), to);
}

} // namespace segscope
