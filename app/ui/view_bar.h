#pragma once

#include "app/ui/document.h"

#include <QToolBar>

namespace segscope {

/// Chooses the panes and their colours.
class ViewBar final : public QToolBar {
    Q_OBJECT

public:
    explicit ViewBar(Document& document);

private:
    void addChoice(std::string_view option, const QString& label, const QString& name,
                   std::span<const OptionName> entries);

    Document& document_;
};

} // namespace segscope
