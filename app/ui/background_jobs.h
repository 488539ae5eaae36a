#pragma once

#include "app/run/worker.h"

#include <QObject>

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

    explicit BackgroundJobs(AnalyzerOptions options = {}) : worker_(std::move(options)) {}

    void start(std::function<void(const Context&)> job);
    void cancel() { worker_.cancel(); }

Q_SIGNALS:
    void progressed(const QString& stage, int permille);
    void failed(const QString& message);

private:
    Worker worker_;
};

} // namespace segscope
