#pragma once

#include "app/ui/controls.h"

namespace segscope {

/// Shown while the request has arrays of another program's.
class AuditControls final : public Controls {
public:
    explicit AuditControls(Document& document);
};

} // namespace segscope
