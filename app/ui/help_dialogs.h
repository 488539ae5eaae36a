#pragma once

class QMainWindow;
class QWidget;

namespace segscope {

/// Lists the shortcuts of every action in the window's menus.
void showShortcuts(QMainWindow& window);
void showAbout(QWidget& window);

} // namespace segscope
