#include "app/ui/runner.h"

#include "core/error.h"

namespace segscope {

void Runner::start(Request request) {
    worker_.post([this, request = std::move(request)](Analyzer& analyzer, const std::stop_token& stop) {
        // The token is read on arrival, since a newer request may come while the news is in the queue.
        const auto tell = [&](auto signal, const auto&... arguments) {
            QMetaObject::invokeMethod(
                this,
                [=, this] {
                    if (!stop.stop_requested()) {
                        Q_EMIT(this->*signal)(arguments...);
                    }
                },
                Qt::QueuedConnection);
        };
        int told = -1;
        const auto progress = [&](std::string_view stage, std::uint64_t done, std::uint64_t total) {
            if (stop.stop_requested()) {
                throw Cancelled();
            }
            const auto permille = static_cast<int>(total == 0 ? 0 : done * 1000 / total);
            if (std::exchange(told, permille) != permille) {
                tell(&Runner::progressed, QString::fromUtf8(stage), permille);
            }
        };
        try {
            Result result = analyzer.run(request, progress);
            Figure figure = figureOf(result);
            tell(&Runner::finished, std::make_shared<const Outcome>(
                                        Outcome{.result = std::move(result), .figure = std::move(figure)}));
        } catch (const std::bad_alloc&) {
            tell(&Runner::failed, QString::fromUtf8(outOfMemory));
        } catch (const std::exception& error) {
            tell(&Runner::failed, QString::fromUtf8(error.what())); // never heard after a cancel
        }
    });
}

} // namespace segscope
