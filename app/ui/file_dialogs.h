#pragma once

#include "app/figure/view.h"

#include <filesystem>
#include <optional>

class QWidget;

/// Each gives nothing where the user cancels.
namespace segscope {

[[nodiscard]] std::vector<std::filesystem::path> askForInputs(QWidget* parent);

[[nodiscard]] std::optional<std::filesystem::path> askForArray(QWidget* parent, const QString& title);
[[nodiscard]] std::optional<std::filesystem::path> askForShader(QWidget* parent);

/// A file to write, with this suffix unless the user gives another.
[[nodiscard]] std::optional<std::filesystem::path> askToSave(QWidget* parent, const QString& title,
                                                             const QString& suggestion);

/// `stem` is the name to suggest. The user may change the view; throws InputError where that is unsound.
[[nodiscard]] std::optional<std::filesystem::path> askToExport(QWidget* parent, const QString& stem,
                                                               View& view);

} // namespace segscope
