#include "app/ui/background_jobs.h"

#include "core/support/error.h"

#include <utility>

namespace segscope {

void BackgroundJobs::start(std::function<void(const Context&)> job) {
    worker_.post([this, job = std::move(job)](Analyzer& analyzer, const std::stop_token& stop) {
        // The token is read on arrival, since a newer job may come while the news is in the queue.
        const auto tell = [&](std::function<void()> news) {
            QMetaObject::invokeMethod(
                this,
                [stop, news = std::move(news)] {
                    if (!stop.stop_requested()) {
                        news();
                    }
                },
                Qt::QueuedConnection);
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
