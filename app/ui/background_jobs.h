#pragma once

#include "app/run/worker.h"

#include <QObject>

#include <mutex>
#include <queue>

namespace segscope {

/// Runs jobs off the UI thread, one at a time. Only the newest is heard from, and always on the UI thread.
class BackgroundJobs final : public QObject {
    Q_OBJECT

public:
    /// What a job has to work with.
    struct Context {
        Analyzer& analyzer;
        StageProgress progress;                          ///< throws Cancelled
        std::function<void(std::function<void()>)> tell; ///< runs it on the UI thread
    };

    explicit BackgroundJobs(AnalyzerOptions options = {});

    void start(std::function<void(const Context&)> job);
    void cancel() { worker_.cancel(); }

Q_SIGNALS:
    void progressed(const QString& stage, int permille);
    void failed(const QString& message);
    void newsWaiting(QPrivateSignal);

private:
    struct News {
        std::stop_token stop; ///< read on arrival, since a newer job may come while the news waits
        std::function<void()> tell;
    };

    void deliverNews();

    // News has a queue of its own, since ThreadSanitizer cannot see the lock on Qt's.
    std::mutex mutex_;
    std::queue<News> news_;
    Worker worker_;
};

} // namespace segscope
