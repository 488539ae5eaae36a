#pragma once

#include "app/run/analyzer.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace segscope {

/// The thread that owns the device. The newest job wins: posting one stops the job that is running, and
/// forgets any that was waiting.
class Worker {
public:
    /// Must not throw, and should return soon after its token is stopped.
    using Job = std::function<void(Analyzer&, std::stop_token)>;

    explicit Worker(AnalyzerOptions options = {});
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker();

    void post(Job job);
    void cancel() { post({}); }

private:
    void serve(const AnalyzerOptions& options, const std::stop_token& closing);

    std::mutex mutex_;
    std::condition_variable_any posted_;
    Job waiting_;
    std::stop_source newest_;
    std::jthread thread_; // last, so that it ends before the rest goes
};

} // namespace segscope
