#pragma once

#include <QRgb>
#include <QString>

#include <array>

namespace segscope {

class ColourMap {
public:
    /// Blends the evenly spaced colours in resources/colour_maps/NAME.txt.
    explicit ColourMap(const QString& name);

    /// `position` runs from 0 to 1.
    [[nodiscard]] QRgb at(double position) const;

private:
    std::array<QRgb, 256> colours_{};
};

} // namespace segscope
