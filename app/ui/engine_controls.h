#pragma once

#include "app/ui/controls.h"

namespace segscope {

class EngineControls final : public Controls {
public:
    explicit EngineControls(Document& document);
};

} // namespace segscope
