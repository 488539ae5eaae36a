#pragma once

#include "app/ui/document.h"

#include <QScrollArea>

namespace segscope {

/// All the controls, in a column.
class ControlPanel final : public QScrollArea {
public:
    explicit ControlPanel(Document& document);
};

} // namespace segscope
