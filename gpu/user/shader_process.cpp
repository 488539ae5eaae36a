#include "gpu/user/shader_process.h"

#include "core/support/error.h"
#include "core/support/text.h"
#include "gpu/device/error.h"
#include "gpu/user/protocol.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QProcess>
#include <QResource>
#include <QtEndian>
#include <sys/prctl.h>

#include <csignal>
#include <format>

namespace segscope::gpu {

namespace {

using Key = protocol::Key;

/// For loading drivers and moving bins, which is no fault of the shader's.
constexpr double startSeconds = 30;

} // namespace

ShaderProcess::ShaderProcess(UserKernel kernel, const DeviceChoice& choice, const Progress& progress,
                             Guards guards)
    : kernel_(std::move(kernel)), process_(std::make_unique<QProcess>()) {
    // Or an endless shader would outlive a segscope that was killed.
    process_->setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
    process_->start(QCoreApplication::applicationDirPath() + QStringLiteral("/segscope-shader-host"), {});
    if (!process_->waitForStarted()) {
        throw GpuError(std::format("cannot start {}: {}", process_->program().toStdString(),
                                   process_->errorString().toStdString()));
    }
    const QCborMap reply =
        ask({{Key::Path, QString::fromStdString(kernel_.path.string())},
             {Key::Bindings, protocol::mapOf(kernel_.bindings)},
             {Key::Defines, protocol::mapOf(kernel_.defines)},
             {Key::HasGroups, !kernel_.groups.empty()},
             {Key::HasFeatures, std::ranges::any_of(kernel_.features, &probe::Features::has_value)},
             {Key::ValueType, protocol::plain(kernel_.valueType)},
             {Key::IdType, protocol::plain(kernel_.idType)},
             {Key::Guard, guards == Guards::Both ? guardElements : 0},
             {Key::Backend, QString::fromUtf8(choice.backend != nullptr ? choice.backend->name : "auto")},
             {Key::Index, choice.index ? static_cast<qint64>(*choice.index) : -1}},
            startSeconds, [&] { progress(0, 1); });
    const auto number = [&](Key key) { return static_cast<std::size_t>(reply[key].toInteger()); };
    const auto text = [&](Key key) { return reply[key].toString().toStdString(); };
    device_ = {.backend = findBackend(text(Key::Backend)),
               .index = number(Key::Index),
               .name = text(Key::DeviceName),
               .kind = static_cast<DeviceKind>(number(Key::Kind)),
               .passedOver = text(Key::PassedOver),
               .unfit = text(Key::Unfit)};
    interface_ = protocol::fromPlain<Interface>(reply[Key::Declared]);
    limits_.groups = static_cast<std::uint32_t>(number(Key::MaxGroups));
    limits_.batchRows = number(Key::MaxRows);
    limits_.bufferBytes = number(Key::MaxBytes);
}

ShaderProcess::~ShaderProcess() {
    process_->kill();
    process_->waitForFinished();
}

std::string ShaderProcess::name() const {
    return printable(kernel_.path.string());
}

QCborMap ShaderProcess::ask(const QCborMap& request, double seconds, const std::function<void()>& waiting) {
    const QDeadlineTimer deadline(std::llround(std::min(seconds, 1e9) * 1000));
    const auto take = [&](qint64 bytes) {
        while (process_->bytesAvailable() < bytes) {
            if (process_->state() == QProcess::NotRunning) {
                const QString said =
                    QString::fromUtf8(process_->readAllStandardError()).trimmed().section(u'\n', -1);
                throw GpuError(std::format("{}: the shader crashed its process{}{}", name(),
                                           said.isEmpty() ? "" : ": ", printable(said.toStdString())));
            }
            if (deadline.hasExpired()) {
                throw GpuError(
                    std::format("{}: the shader did not finish within {} s, and was stopped; " PARAMETER(
                                    "time-limit") " allows more",
                                name(), seconds));
            }
            waiting();
            process_->waitForReadyRead(10);
        }
        return process_->read(bytes);
    };
    try {
        process_->write(protocol::packed(request));
        const QCborMap reply =
            QCborValue::fromCbor(take(qFromUnaligned<std::uint32_t>(take(4).constData()))).toMap();
        if (reply.contains(Key::BadInput)) {
            throw InputError(reply[Key::BadInput].toString().toStdString());
        }
        if (reply.contains(Key::Unsupported)) {
            throw UnsupportedShader(
                std::format("{} cannot run. {}", name(), reply[Key::Unsupported].toString().toStdString()));
        }
        if (reply.contains(Key::GpuFailure)) {
            throw GpuError(reply[Key::GpuFailure].toString().toStdString());
        }
        return reply;
    } catch (...) {
        process_->kill();
        process_->waitForFinished();
        throw;
    }
}

void ShaderProcess::startBins(const std::variant<std::string, std::size_t>& bytes) {
    const auto* given = std::get_if<std::string>(&bytes);
    ask({{Key::Start, given != nullptr ? QCborValue(QByteArray::fromStdString(*given))
                                       : QCborValue(static_cast<qint64>(std::get<std::size_t>(bytes)))}},
        startSeconds);
}

void ShaderProcess::add(const ShaderBatch& batch, const std::function<void()>& waiting) {
    ask({{Key::Ids, QByteArray::fromStdString(batch.ids)},
         {Key::Values, QByteArray::fromStdString(batch.values)},
         {Key::SizesOfBatch, protocol::plain(batch.sizes)},
         {Key::Groups, protocol::plain(batch.groups)}},
        kernel_.timeLimit, waiting);
}

std::string ShaderProcess::readBins() {
    return ask({{Key::Bins, true}}, startSeconds).value(Key::Bins).toByteArray().toStdString();
}

std::string kernelTemplate() {
    return QResource(QStringLiteral(":/kernel_template.comp")).uncompressedData().toStdString();
}

} // namespace segscope::gpu
