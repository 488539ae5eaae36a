#include "tests/support/program.h"

#include <QCoreApplication>
#include <QJsonArray>
#include <QJsonObject>
#include <QProcess>

namespace segscope::test {

QJsonValue Run::at(const QString& path) const {
    QJsonValue value = QJsonValue::fromJson(out.toUtf8());
    for (const QString& key : path.split(u'.')) {
        value = value.isArray() ? value.toArray().at(key.toInt()) : value.toObject().value(key);
    }
    return value;
}

namespace {

Run runCommand(const Scratch& folder, const QString& program, const QStringList& arguments, Drivers drivers,
               const QByteArray& input) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(name);
    }
    environment.insert("SEGSCOPE_VALIDATE", "1");
    if (drivers == Drivers::Hidden) {
        environment.insert("VK_DRIVER_FILES", "absent.json");
        environment.insert("__EGL_VENDOR_LIBRARY_FILENAMES", "absent.json");
    }
    environment.insert("PATH", QCoreApplication::applicationDirPath() + ':' + environment.value("PATH"));
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(folder.folder());
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    const bool exited = process.waitForFinished(300'000) && process.exitStatus() == QProcess::NormalExit;
    return {.status = exited ? process.exitCode() : -1,
            .out = process.readAllStandardOutput(),
            .err = process.readAllStandardError()};
}

} // namespace

Run runProgram(const Scratch& folder, const QString& arguments, Drivers drivers, const QByteArray& input) {
    return runCommand(folder, QCoreApplication::applicationDirPath() + "/segscope",
                      QProcess::splitCommand(arguments), drivers, input);
}

Run runInShell(const Scratch& folder, const QString& line) {
    return runCommand(folder, "bash", {"-c", line}, Drivers::Present, {});
}

} // namespace segscope::test
