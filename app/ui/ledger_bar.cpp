#include "app/ui/ledger_bar.h"

#include "app/figure/plot.h"
#include "app/run/wording.h"
#include "app/ui/ledger_table.h"
#include "app/ui/widget_theme.h"

#include <QPainter>

namespace segscope {

namespace {

constexpr int pitch = 19;

struct Share {
    QString label;
    std::int64_t rows;
    QColor colour;
};

std::array<Share, 6> partsOf(const Ledger& ledger, const Theme& theme) {
    const std::int64_t lost = ledger.unaccounted();
    const std::int64_t invented = std::max<std::int64_t>(-lost, 0);
    return {{{.label = QObject::tr("binned"), .rows = ledger.binned - invented, .colour = theme.neutral},
             {.label = QObject::tr("filtered"), .rows = ledger.filtered, .colour = theme.empty},
             {.label = QObject::tr("outside"), .rows = ledger.outside(), .colour = theme.accent},
             {.label = QObject::tr("ignored"), .rows = ledger.ignored, .colour = theme.faint},
             {.label = QObject::tr("unusable"),
              .rows = ledger[Skip::NotFinite] + ledger[Skip::BadId] + ledger.noValue + ledger.badCell +
                      ledger.badRow,
              .colour = theme.caution},
             {.label = lost < 0 ? QObject::tr("invented") : QObject::tr("lost"),
              .rows = std::abs(lost),
              .colour = theme.bad}}};
}

} // namespace

LedgerBar::LedgerBar() {
    setAccessibleName(tr("Ledger bars"));
    setFixedHeight(2 * pitch);
}

void LedgerBar::setResult(const RunResult& result) {
    sides_.clear();
    QStringList lines;
    forEachLedger(result, [&](const QString& name, const RunResult& /*set*/, const Side& side) {
        if (!side.answer.binnedIsKnown) {
            return;
        }
        const Ledger& ledger = sides_.emplace_back(name, side.answer.ledger).second;
        QStringList parts;
        for (const Share& part : partsOf(ledger, {})) {
            if (part.rows != 0 || (part.label != tr("ignored") && part.label != tr("filtered"))) {
                parts.append(QString::fromStdString(share(part.rows, ledger.input)) + u' ' + part.label);
            }
        }
        lines.append(sides_.back().first + QStringLiteral(": ") + parts.join(QStringLiteral(", ")));
    });
    setFixedHeight(std::max(static_cast<int>(sides_.size()), 2) * pitch);
    setToolTip(lines.join(u'\n'));
    setAccessibleDescription(toolTip());
    update();
}

void LedgerBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const Theme theme = themeOf(*this);
    const PlotPainter lettering(painter, rect(), theme);
    const int left = Lettering{}.widthOf(sides_.size() > 2 ? tr("Second, GPU") : tr("Observed")) + 10;
    double longest = 1;
    for (const auto& [name, ledger] : sides_) {
        longest = std::max(
            longest, static_cast<double>(ledger.input - std::min<std::int64_t>(ledger.unaccounted(), 0)));
    }
    for (int top = 0; const auto& [name, ledger] : sides_) {
        lettering.write({4, top, left, pitch - 3}, Qt::AlignVCenter, name, theme.text);
        int x = left;
        for (const Share& part : partsOf(ledger, theme)) {
            // Even one row gets a sliver.
            const int length =
                part.rows <= 0 ? 0
                               : 3 + qRound(static_cast<double>(part.rows) / longest * (width() - left - 12));
            const QRect box(x, top, length, pitch - 3);
            painter.fillRect(box, part.colour);
            if (const QString label =
                    QString::fromStdString(share(part.rows, ledger.input)) + u' ' + part.label;
                Lettering{}.widthOf(label) + 8 < length) {
                lettering.write(box, Qt::AlignCenter, label,
                                qGray(part.colour.rgb()) < 135 ? Qt::white : Qt::black);
            }
            x += length;
        }
        top += pitch;
    }
}

} // namespace segscope
