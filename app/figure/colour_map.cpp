#include "app/figure/colour_map.h"

#include <QColor>
#include <QRegularExpression>
#include <QResource>

#include <cmath>
#include <stdexcept>

namespace segscope {

using namespace Qt::StringLiterals;

ColourMap::ColourMap(const QString& name) {
    const QString text = QString::fromUtf8(QResource(u":/colour_maps/%1.txt"_s.arg(name)).uncompressedData());
    std::vector<QColor> stops;
    for (const QRegularExpressionMatch& match : QRegularExpression(u"#[0-9a-f]{6}"_s).globalMatch(text)) {
        stops.emplace_back(match.captured());
    }
    if (stops.size() < 2) {
        throw std::logic_error("this build lacks the colour map " + name.toStdString());
    }
    for (std::size_t i = 0; i < colours_.size(); ++i) {
        const double place =
            static_cast<double>(i * (stops.size() - 1)) / static_cast<double>(colours_.size() - 1);
        const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
        const auto blend = [&](int (QColor::*channel)() const) {
            return qRound(std::lerp((stops[stop].*channel)(), (stops[stop + 1].*channel)(),
                                    place - static_cast<double>(stop)));
        };
        colours_[i] = qRgb(blend(&QColor::red), blend(&QColor::green), blend(&QColor::blue));
    }
}

QRgb ColourMap::at(double position) const {
    return colours_[static_cast<std::size_t>(qRound(std::clamp(position, 0.0, 1.0) * 255))];
}

} // namespace segscope
