#include "app/bundle.h"
#include "app/cli/commands.h"
#include "app/ui/main_window.h"
#include "core/error.h"
#include "gpu/drivers/search_paths.h"
#include "gpu/error.h"

#include <QApplication>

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

/// A missing Vulkan driver is reported in segscope's own words, and only where it matters.
void logFromQt(QtMsgType type, const QMessageLogContext& context, const QString& message) {
    if (!message.startsWith(u"Failed to create") || !message.contains(u"Vulkan instance")) {
        std::cerr << qFormatLogMessage(type, context, message).toStdString() << '\n';
    }
}

int fail(ExitStatus status, const char* message, const char* prefix = "") {
    std::cerr << "segscope: " << prefix << message << '\n';
    return static_cast<int>(status);
}

} // namespace

int main(int argc, char** argv) {
    try {
        qInstallMessageHandler(logFromQt);
        if (!useBundledFiles()) {
            gpu::addSoftwareDrivers();
        }
        const ExitStatus status = std::visit([&](const auto& command) { return start(command, argv[0]); },
                                             cli::parseArguments({argv + 1, argv + argc}));
        return std::cout.flush() ? static_cast<int>(status)
                                 : fail(ExitStatus::BadInput, "cannot write to standard output");
    } catch (const gpu::GpuError& error) {
        return fail(ExitStatus::NoGpu, error.what());
    } catch (const std::bad_alloc&) {
        return fail(ExitStatus::BadInput, outOfMemory);
    } catch (const InputError& error) {
        return fail(ExitStatus::BadInput, error.what());
    } catch (const std::exception& error) {
        return fail(ExitStatus::BadInput, error.what(), "internal error: ");
    }
}
