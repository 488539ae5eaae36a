#pragma once

#include "app/ui/controls.h"

namespace segscope {

/// Shown while the source is a file.
class FileControls final : public Controls {
public:
    explicit FileControls(Document& document);

private:
    /// The column that the request names, or else the one that was chosen for it.
    [[nodiscard]] std::string columnFor(std::size_t role) const;
    QComboBox* addColumn(std::string_view option, std::size_t role, const QString& name);
    QWidget* addPart();
};

} // namespace segscope
