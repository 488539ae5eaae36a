#pragma once

#include "app/run/request.h"

#include <QDateTime>
#include <QTimer>

namespace segscope {

/// Notices when the user's shader is saved. It polls, because editors save by replacing the file, which ends
/// a watch on it.
class ShaderWatcher final : public QObject {
    Q_OBJECT

public:
    ShaderWatcher();

    /// From the file as it is now. A request with no shader ends the watch.
    void watch(const Request& request);

Q_SIGNALS:
    void saved();

private:
    QString path_;
    QDateTime modified_;
    QTimer timer_;
};

} // namespace segscope
