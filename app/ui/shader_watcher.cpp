#include "app/ui/shader_watcher.h"

#include <QFileInfo>

namespace segscope {

ShaderWatcher::ShaderWatcher() {
    timer_.setInterval(150);
    connect(&timer_, &QTimer::timeout, this, [this] {
        if (const QDateTime modified = QFileInfo(path_).lastModified();
            modified.isValid() && modified != modified_) {
            modified_ = modified;
            Q_EMIT saved();
        }
    });
}

void ShaderWatcher::watch(const Request& request) {
    timer_.stop();
    if (const gpu::UserKernel* shader = request.shader()) {
        path_ = QString::fromStdString(shader->path.string());
        modified_ = QFileInfo(path_).lastModified();
        timer_.start();
    }
}

} // namespace segscope
