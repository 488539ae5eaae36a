#include "app/run/worker.h"

#include <utility>

namespace segscope {

Worker::Worker() : thread_([this](const std::stop_token& closing) { serve(closing); }) {}

Worker::~Worker() {
    cancel();
}

void Worker::post(Job job) {
    const std::scoped_lock lock(mutex_);
    std::exchange(newest_, {}).request_stop();
    waiting_ = std::move(job);
    posted_.notify_one();
}

void Worker::serve(const std::stop_token& closing) {
    Analyzer analyzer(Use::Window);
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
