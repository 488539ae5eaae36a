#pragma once

#include "app/ui/controls.h"

namespace segscope {

/// Shown while the source is generated. It edits one component of a mixture at a time.
class GaussianControls final : public Controls {
public:
    explicit GaussianControls(Document& document);

private:
    [[nodiscard]] std::vector<Component> components() const;
    /// A number of the component that is shown.
    [[nodiscard]] Field number(const QString& name, const std::function<double&(Component&)>& member);
    [[nodiscard]] QStringList mixtureEntries() const;
    void choose(Run& run, std::size_t entry);

    std::size_t shown_ = 0;
};

} // namespace segscope
