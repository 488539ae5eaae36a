#pragma once

#include <filesystem>
#include <optional>

class QWidget;

/// Each gives nothing where the user cancels.
namespace segscope {

[[nodiscard]] std::optional<std::filesystem::path> askForInput(QWidget* parent);

/// `stem` is the name to suggest.
[[nodiscard]] std::optional<std::filesystem::path> askForOutput(QWidget* parent,
                                                                const std::filesystem::path& stem);

} // namespace segscope
