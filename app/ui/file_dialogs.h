#pragma once

#include <filesystem>
#include <optional>

class QString;
class QWidget;

/// Each gives nothing where the user cancels.
namespace segscope {

[[nodiscard]] std::optional<std::filesystem::path> askForInput(QWidget* parent);

[[nodiscard]] std::optional<std::filesystem::path> askForArray(QWidget* parent, const QString& title);
[[nodiscard]] std::optional<std::filesystem::path> askForShader(QWidget* parent);

/// A file to write, with this suffix unless the user gives another.
[[nodiscard]] std::optional<std::filesystem::path> askToSave(QWidget* parent, const QString& title,
                                                             const QString& suggestion);

/// `stem` is the name to suggest.
[[nodiscard]] std::optional<std::filesystem::path> askForOutput(QWidget* parent,
                                                                const std::filesystem::path& stem);

} // namespace segscope
