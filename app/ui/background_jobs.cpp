#include "app/ui/background_jobs.h"

#include "core/support/error.h"

#include <utility>

namespace segscope {

BackgroundJobs::BackgroundJobs(AnalyzerOptions options) : worker_(std::move(options)) {
    connect(this, &BackgroundJobs::newsWaiting, this, &BackgroundJobs::deliverNews, Qt::QueuedConnection);
}

void BackgroundJobs::deliverNews() {
    std::unique_lock lock(mutex_);
    const News news = std::move(news_.front());
    news_.pop();
    lock.unlock();
    if (!news.stop.stop_requested()) {
        news.tell();
    }
}

void BackgroundJobs::start(std::function<void(const Context&)> job) {
    worker_.post([this, job = std::move(job)](Analyzer& analyzer, const std::stop_token& stop) {
        const auto tell = [&](std::function<void()> news) {
            const std::scoped_lock lock(mutex_);
            news_.push({.stop = stop, .tell = std::move(news)});
            Q_EMIT newsWaiting(QPrivateSignal());
        };
        const auto fail = [&](const char* message) {
            tell([this, text = QString::fromUtf8(message)] { Q_EMIT failed(text); });
        };
        std::pair<std::string_view, int> told;
        const auto progress = [&](std::string_view stage, std::uint64_t done, std::uint64_t total) {
            if (stop.stop_requested()) {
                throw Cancelled();
            }
            const auto permille = static_cast<int>(total == 0 ? 0 : done * 100 / total * 10);
            if (const std::pair now(stage, permille); std::exchange(told, now) != now) {
                tell(
                    [this, name = QString::fromUtf8(stage), permille] { Q_EMIT progressed(name, permille); });
            }
        };
        try {
            job({.analyzer = analyzer, .progress = progress, .tell = tell});
        } catch (const std::bad_alloc&) {
            fail(outOfMemory);
        } catch (const std::exception& error) {
            fail(error.what()); // never heard after a cancel
        }
    });
}

} // namespace segscope
