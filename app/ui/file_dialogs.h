#pragma once

#include "app/figure/figure.h"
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
[[nodiscard]] std::optional<std::filesystem::path>
askToSave(QWidget* parent, const QString& title, const QString& suggestion, const QStringList& filters = {});

/// `stem` is the name to suggest. The user may change the view, and sees the figure as it would be.
[[nodiscard]] std::optional<std::filesystem::path> askToExport(QWidget* parent, const QString& stem,
                                                               const Figure& figure, View& view);
/// Copies the options that the dialog has for a figure alone.
void keepFigureOptions(const View& exported, View& view);

} // namespace segscope
