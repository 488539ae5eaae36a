#pragma once

#include "app/figure/view.h"

namespace segscope {

/// The values of the options that draw a figure. Each parser throws InputError, and starts its message with
/// `field`.

/// "X0,X1,Y0,Y1", with room for a bin in each pixel.
[[nodiscard]] Range parseWindow(std::string_view text, std::string_view field);

/// "1600x900" for pixels, or with a unit, as in "3.5x4in" or "89mm x 70mm".
[[nodiscard]] std::variant<QSize, PrintSize> parseSize(std::string_view text, std::string_view field);

/// Nothing or "auto", a count, or levels with commas between or after them.
[[nodiscard]] Contours parseContours(std::string_view text, std::string_view field);
[[nodiscard]] std::string contoursText(const Contours& contours);

/// "X0,X1,Y0,Y1" for a box, or "X,Y,X,Y,X,Y,..." for a polygon's corners.
[[nodiscard]] Selection parseSelection(std::string_view text, std::string_view field);
[[nodiscard]] std::string selectionText(const Selection& selection);

/// A number from `limits.lo` to `limits.hi`.
[[nodiscard]] double parseWithin(Interval limits, std::string_view text, std::string_view field);

} // namespace segscope
