#pragma once

#include "app/ui/document.h"
#include "core/io/query/formula.h"

class QLineEdit;

namespace segscope {

/// Has a field complete the names of columns and functions as they are typed. Once an expression is entered
/// that has an error, the field selects the place.
void helpWithExpressions(QLineEdit* line, const Document& document, io::Use use);

} // namespace segscope
