#pragma once

#include "app/ui/rows_panel.h"

namespace segscope {

/// Lists the input rows of the pinned bin.
class BinInspector final : public RowsPanel {
public:
    BinInspector();

    void inspect(const std::shared_ptr<const RunResult>& result, std::optional<std::size_t> bin);
};

} // namespace segscope
