#pragma once

#include "app/ui/controls.h"

namespace segscope {

/// Bins and range; for a scenario's segments, their description and a way back to a plane.
class GridControls final : public Controls {
public:
    explicit GridControls(Document& document);

private:
    /// What the request names, and otherwise what was found.
    [[nodiscard]] AxesSpec shownAxes() const;
    [[nodiscard]] Field count(const QString& name, std::size_t axis) const;
    [[nodiscard]] Field limit(const QString& name, std::size_t axis, double Interval::* end) const;
};

} // namespace segscope
