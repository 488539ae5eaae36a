#pragma once

#include "app/figure/figure.h"
#include "app/ui/background_jobs.h"

#include <QTimer>

namespace segscope {

/// A result, and its figure, which is too slow to make on the UI thread.
struct DrawnResult {
    std::shared_ptr<const RunResult> result;
    Figure figure;
    Colouring colouring;
    bool preview = false; ///< more is on its way
};

/// Takes the window's requests to drawn results. The newest request wins.
class Computation final : public QObject {
    Q_OBJECT

public:
    Computation();

    /// In a burst of requests, such as a drag makes, a quick one gets its first picture out before it yields.
    void start(const Request& request, const Colouring& colouring);
    void cancel();

Q_SIGNALS:
    void progressed(const QString& stage, int permille);
    void landed(const segscope::DrawnResult& drawn);
    void failed(const QString& message);

private:
    /// Starts the request that is waiting, if any.
    void advance();

    std::optional<std::pair<Request, Colouring>> waiting_;
    QTimer grace_; ///< runs until the current request has its first picture
    Stopwatch sinceRequest_;
    BackgroundJobs jobs_;
};

} // namespace segscope
