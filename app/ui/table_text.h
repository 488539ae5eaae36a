#pragma once

#include <QString>

class QTableWidget;

namespace segscope {

/// The selected cells, or all of them, with tabs between, as a spreadsheet takes them. Several columns come
/// under their headings.
[[nodiscard]] QString selectedText(const QTableWidget& table);

} // namespace segscope
