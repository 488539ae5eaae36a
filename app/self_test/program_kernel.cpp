#include "app/self_test/program_kernel.h"

#include "core/io/arrays.h"
#include "core/io/npy_header.h"
#include "core/sum/reduce.h"
#include "core/support/stopwatch.h"

#include <QProcess>
#include <QTemporaryDir>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <format>

namespace segscope {
namespace {

using namespace Qt::StringLiterals;

/// Holds Ctrl+C and SIGTERM back while it lasts, so that there is time to clean up.
class HeldSignals {
public:
    HeldSignals() {
        sigset_t held{};
        sigemptyset(&held);
        sigaddset(&held, SIGINT);
        sigaddset(&held, SIGTERM);
        pthread_sigmask(SIG_BLOCK, &held, &before_);
    }
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals() { release(); }

    void release() const { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
    [[nodiscard]] static bool arrived() {
        sigset_t pending{};
        sigpending(&pending);
        return sigismember(&pending, SIGINT) == 1 || sigismember(&pending, SIGTERM) == 1;
    }

private:
    sigset_t before_{};
};

class ProgramRunner {
public:
    ProgramRunner(ProgramKernel program, const NumberType& idType)
        : program_(std::move(program)),
          words_(QProcess::splitCommand(QString::fromStdString(program_.commandLine))),
          idType_(idType) {
        if (!program_.takes("ids") || !program_.takes("out")) {
            throw InputError(PARAMETER("command") " needs {ids} and {out}, as in './my_kernel {ids} {data} "
                                                  "{segments} {out}'");
        }
    }

    [[nodiscard]] probe::Output call(const probe::Case& input) const {
        std::map<QString, QString> values{
            {u"ids"_s, save(u"ids"_s, idType_, std::span(input.ids), {input.ids.size()})},
            {u"data"_s,
             save(u"data"_s, input.type.stored, std::span(input.values), input.shapeOf(input.ids.size()))},
            {u"out"_s, folder_.filePath(u"out.npy"_s)},
            {u"segments"_s, QString::number(input.segments)},
            {u"rows"_s, QString::number(input.ids.size())},
            {u"features"_s, QString::number(input.width())},
            {u"reduce"_s, QString::fromUtf8(nameOf(input.reduce))}};
        if (input.initial) {
            values[u"initial"_s] = save(u"initial"_s, input.type.stored, std::span(*input.initial),
                                        input.shapeOf(input.segments));
        }
        QStringList words = words_;
        for (const auto& [name, value] : values) {
            words.replaceInStrings(u'{' + name + u'}', value);
        }
        const QString out = values[u"out"_s];
        QFile::remove(out);
        run(words);
        try {
            io::FileOpener files;
            const ObservedArray& bins = io::readNumbers(files, io::ArrayName(out.toStdString()));
            return {.bins = bins};
        } catch (const InputError& error) {
            throw probe::KernelError(QFile::exists(out)
                                         ? std::format("its output cannot be read: {}", error.what())
                                         : "it wrote nothing to {out}");
        }
    }

private:
    template <class Number>
    [[nodiscard]] QString save(const QString& name, const NumberType& type, std::span<const Number> numbers,
                               const Dimensions& shape) const {
        const std::string bytes =
            io::formatNpyHeader({.type = type.code(), .shape = shape}) + bytesAs(type, numbers);
        QFile file(folder_.filePath(name + u".npy"_s));
        if (!file.open(QIODevice::WriteOnly) ||
            file.write(bytes.data(), std::ssize(bytes)) != std::ssize(bytes) || !file.flush()) {
            throw InputError("cannot write to a temporary folder: " + file.errorString().toStdString());
        }
        return file.fileName();
    }

    void run(QStringList words) const {
        const QString errors = folder_.filePath(u"errors"_s);
        QProcess process;
        process.setStandardInputFile(QProcess::nullDevice());
        process.setStandardOutputFile(QProcess::nullDevice());
        process.setStandardErrorFile(errors);
        // A group of its own, so that a time limit also stops what a script has started.
        const HeldSignals held;
        process.setChildProcessModifier([&held] {
            held.release();
            setpgid(0, 0);
            prctl(PR_SET_PDEATHSIG, SIGKILL);
        });
        const QString name = words.takeFirst();
        process.start(name, words);
        if (!process.waitForStarted()) {
            throw InputError(std::format(PARAMETER("command") ": cannot start {}: {}",
                                         inQuotes(name.toStdString()), process.errorString().toStdString()));
        }
        const Stopwatch watch;
        while (process.state() != QProcess::NotRunning && watch.seconds() < program_.timeLimit &&
               !HeldSignals::arrived()) {
            process.waitForFinished(50);
        }
        const bool unfinished = process.state() != QProcess::NotRunning;
        if (unfinished) {
            kill(-static_cast<pid_t>(process.processId()), SIGKILL);
            process.waitForFinished();
        }
        if (HeldSignals::arrived()) {
            QDir(folder_.path()).removeRecursively();
            held.release();
        }
        if (unfinished) {
            throw SubjectFailure(
                std::format("the program did not finish within {} s, and was stopped; " PARAMETER(
                                "time-limit") " allows more",
                            program_.timeLimit));
        }
        if (process.exitStatus() == QProcess::CrashExit || process.exitCode() != 0) {
            const std::string said = lastLineOf(errors);
            throw probe::KernelError(std::format(
                "the program {} {}{}{}",
                process.exitStatus() == QProcess::CrashExit ? "died of signal" : "ended with status",
                process.exitCode(), said.empty() ? "" : ": ", said));
        }
    }

    static std::string lastLineOf(const QString& path) {
        constexpr qint64 longest = 400;
        QFile file(path);
        return file.open(QIODevice::ReadOnly) && file.seek(std::max(file.size() - longest, qint64{0}))
                   ? printable(QString::fromUtf8(file.readAll()).trimmed().section(u'\n', -1).toStdString())
                   : "";
    }

    ProgramKernel program_;
    QStringList words_;
    NumberType idType_;
    QTemporaryDir folder_;
};

} // namespace

probe::Kernel kernelOf(const ProgramKernel& program, const NumberType& idType) {
    return std::bind_front(&ProgramRunner::call, std::make_shared<const ProgramRunner>(program, idType));
}

} // namespace segscope
