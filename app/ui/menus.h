#pragma once

class QAction;
class QMainWindow;

namespace segscope {

class FileCommands;
class Workspace;

/// The actions that the window must reach later.
struct Actions {
    QAction* open = nullptr;
    QAction* scenarios = nullptr;
    QAction* exportResult = nullptr;
    QAction* exportRows = nullptr;
    QAction* exportSkipped = nullptr;
    QAction* exportBinned = nullptr;
    QAction* cancel = nullptr;
    QAction* flip = nullptr;
    QAction* rebin = nullptr;
    QAction* dark = nullptr;
};

[[nodiscard]] Actions addMenus(QMainWindow& window, Workspace& workspace, FileCommands& files);

} // namespace segscope
