#pragma once

#include "app/ui/controls.h"

#include <QScrollArea>

namespace segscope {

/// All the controls, as one editor of a request.
class ControlPanel final : public QScrollArea {
    Q_OBJECT

public:
    ControlPanel();

    void load(const Request& request);
    void learn(const Result& result);

    /// The loaded request with the user's edits. Throws InputError.
    [[nodiscard]] Request request() const;

    /// `request` on the backend and device that the user has chosen.
    [[nodiscard]] Request withCurrentDevice(Request request) const;

Q_SIGNALS:
    void changed();

private:
    Request loaded_;
    Controls* engines_;
    std::array<Controls*, 5> sections_;
};

} // namespace segscope
