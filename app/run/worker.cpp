#include "app/run/worker.h"

#include <utility>

namespace segscope {

Worker::Worker(AnalyzerOptions options)
    : thread_([this, options = std::move(options)](const std::stop_token& closing) {
          serve(options, closing);
      }) {}

Worker::~Worker() {
    cancel();
}

void Worker::post(Job job) {
    const std::scoped_lock lock(mutex_);
    std::exchange(newest_, {}).request_stop();
    waiting_ = std::move(job);
    posted_.notify_one();
}

void Worker::serve(const AnalyzerOptions& options, const std::stop_token& closing) {
    Analyzer analyzer(options);
    std::unique_lock lock(mutex_);
    while (posted_.wait(lock, closing, [this] { return waiting_ != nullptr; })) {
        const Job job = std::exchange(waiting_, {});
        const std::stop_token stop = newest_.get_token();
        lock.unlock();
        job(analyzer, stop);
        lock.lock();
    }
}

} // namespace segscope
