#include "app/bundle.h"
#include "app/cli/commands.h"
#include "app/ui/main_window.h"
#include "core/support/error.h"
#include "gpu/drivers/environment.h"

#include <QApplication>

#include <csignal>
#include <iostream>

namespace {

using namespace segscope;
using cli::ExitStatus;

ExitStatus start(const cli::PrintCommand& command, char* /*program*/) {
    std::cout << command.text;
    return ExitStatus::Done;
}

ExitStatus start(const cli::WindowCommand& command, char* program) {
    // Qt would abort.
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        throw InputError("there is no display for the window; 'segscope bin' works without one");
    }
    int count = 1;
    std::array<char*, 2> arguments{program, nullptr};
    const QApplication application(count, arguments.data());
    QApplication::setOrganizationName(QStringLiteral("segscope"));
    MainWindow window(command.run, command.opened);
    window.show();
    QApplication::exec();
    return ExitStatus::Done;
}

/// The other commands need Qt's fonts, and must not need a display.
ExitStatus start(const auto& command, char* program) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    int count = 1;
    std::array<char*, 2> arguments{program, nullptr};
    const QGuiApplication application(count, arguments.data());
    return cli::execute(command);
}

/// A missing Vulkan driver is reported in segscope's own words, and only where it matters. In a locale such
/// as C, Qt goes on in UTF-8, which is what segscope writes in any case.
void logFromQt(QtMsgType type, const QMessageLogContext& context, const QString& message) {
    const bool noVulkan = message.startsWith(u"Failed to create") && message.contains(u"Vulkan instance");
    if (!noVulkan && !message.startsWith(u"Detected locale")) {
        std::cerr << qFormatLogMessage(type, context, message).toStdString() << '\n';
    }
}

} // namespace

int main(int argc, char** argv) {
    try {
        qInstallMessageHandler(logFromQt);
        // So that a limit on the size of files is an error with a reason, as a full disk is.
        std::ignore = std::signal(SIGXFSZ, SIG_IGN);
        if (!useBundledFiles()) {
            gpu::addSoftwareDrivers();
        }
        if (gpu::validationIsWanted()) {
            gpu::turnOnValidation();
        }
        const ExitStatus status = std::visit([&](const auto& command) { return start(command, argv[0]); },
                                             cli::parseArguments({argv + 1, argv + argc}));
        if (!std::cout.flush()) {
            throw InputError("cannot write to standard output");
        }
        return static_cast<int>(status);
    } catch (...) {
        const cli::Failure failure = cli::currentFailure();
        std::cerr << "segscope: " << failure.message << '\n';
        return static_cast<int>(failure.status);
    }
}
