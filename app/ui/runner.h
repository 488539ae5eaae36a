#pragma once

#include "app/analysis/worker.h"
#include "app/figure/figure.h"

#include <QObject>

namespace segscope {

/// A result, and its figure, which is too slow to make on the UI thread.
struct Outcome {
    Result result;
    Figure figure;
};

/// Runs requests off the UI thread. Its signals come on the UI thread, and only for the newest request.
class Runner final : public QObject {
    Q_OBJECT

public:
    void start(Request request);
    void cancel() { worker_.cancel(); }

Q_SIGNALS:
    void progressed(const QString& stage, int permille);
    void finished(const std::shared_ptr<const segscope::Outcome>& outcome);
    void failed(const QString& message);

private:
    Worker worker_;
};

} // namespace segscope
