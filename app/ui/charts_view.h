#pragma once

#include "app/figure/chart_painter.h"
#include "app/ui/widget_theme.h"

#include <QPainter>

namespace segscope {

class ChartsView final : public QWidget {
public:
    ChartsView() {
        setAccessibleName(tr("Plots"));
        setMinimumHeight(110);
    }

    void setCharts(std::vector<Chart> charts) {
        charts_ = std::move(charts);
        QStringList lines;
        for (const Chart& chart : charts_) {
            QStringList parts{chart.notice};
            std::ranges::transform(chart.series, std::back_inserter(parts), &Series::name);
            lines.append(chart.title + u':' + parts.join(u' '));
        }
        setAccessibleDescription(lines.join(u'\n'));
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        paintCharts(painter, rect().adjusted(0, 4, 0, 0), charts_, themeOf(*this));
    }

private:
    std::vector<Chart> charts_;
};

} // namespace segscope
