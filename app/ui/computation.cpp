#include "app/ui/computation.h"

#include "app/ui/document.h"

#include <utility>

namespace segscope {

namespace {

using namespace std::chrono_literals;

constexpr auto grace = 120ms;
/// Requests closer together than this are one gesture.
constexpr double burstSeconds = 0.25;

/// The GPU cannot be stopped within a batch, so it does not start until a gesture has paused.
void linger(const StageProgress& progress) {
    for (int i = 0; i < 50; ++i) {
        progress("Waiting", 0, 1);
        std::this_thread::sleep_for(2ms);
    }
}

} // namespace

/// The window bins the same points again and again, so it keeps them in memory and on the device.
Computation::Computation()
    : jobs_({.readBytes = std::size_t{2} << 30U,
             .deviceBytes = std::size_t{1} << 30U,
             .survivesGpuFailure = true,
             .watched = true,
             .spelling = asControl}) {
    grace_.setSingleShot(true);
    grace_.setInterval(grace);
    connect(&grace_, &QTimer::timeout, this, &Computation::advance);
    connect(&jobs_, &BackgroundJobs::progressed, this, &Computation::progressed);
    connect(&jobs_, &BackgroundJobs::failed, this, [this](const QString& message) {
        Q_EMIT failed(message);
        advance();
    });
}

void Computation::start(const Request& request, const Colouring& colouring) {
    waiting_.emplace(request, colouring);
    if (!grace_.isActive()) {
        advance();
    }
}

void Computation::cancel() {
    waiting_.reset();
    grace_.stop();
    jobs_.cancel();
}

void Computation::advance() {
    grace_.stop();
    const auto next = std::exchange(waiting_, std::nullopt);
    if (!next) {
        return;
    }
    grace_.start();
    Q_EMIT progressed(tr("Starting"), 0);
    const bool gesture = std::exchange(sinceRequest_, {}).seconds() < burstSeconds;
    jobs_.start([this, gesture, request = next->first,
                 colouring = next->second](const BackgroundJobs::Context& context) {
        const auto deliver = [&](RunResult found, bool preview) {
            const auto result = std::make_shared<const RunResult>(std::move(found));
            if (!preview) {
                context.progress("Drawing", 1, 1);
            }
            context.tell([this, drawn = DrawnResult{.result = result,
                                                    .figure = figureOf(*result, colouring),
                                                    .colouring = colouring,
                                                    .preview = preview}] {
                // A result that is already out of date is only a step on the way.
                DrawnResult shown = drawn;
                shown.preview = shown.preview || waiting_;
                Q_EMIT landed(shown);
                advance();
            });
        };
        deliver(context.analyzer.run(request, context.progress,
                                     [&](RunResult early) {
                                         const bool cpuDone = early.primary().seconds > 0;
                                         deliver(std::move(early), true);
                                         if (gesture && cpuDone) {
                                             linger(context.progress);
                                         }
                                     }),
                false);
    });
}

} // namespace segscope
