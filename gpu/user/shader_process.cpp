#include "gpu/user/shader_process.h"

#include "core/cpu/blocks.h"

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

/// For loading drivers, which is no fault of the shader's.
constexpr double startSeconds = 30;

QByteArray bytesOf(const std::vector<std::uint32_t>& words) {
    return {reinterpret_cast<const char*>(words.data()), std::ssize(words) * 4};
}

Array arrayFrom(const QByteArray& bytes, Scalar scalar) {
    std::vector<std::uint32_t> words(static_cast<std::size_t>(bytes.size()) / 4);
    std::memcpy(words.data(), bytes.data(), words.size() * 4);
    if (scalar == Scalar::Uint) {
        return arrayOf(std::vector<std::int64_t>(words.begin(), words.end()));
    }
    const Dimensions shape{words.size()};
    return Array::holding(std::move(words), shape,
                          scalar == Scalar::Float ? ElementType::Float32 : ElementType::Int32);
}

} // namespace

ShaderProcess::ShaderProcess(UserKernel kernel, const DeviceChoice& choice, const Progress& progress)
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
    interface_ = {.groupSize = static_cast<std::uint32_t>(number(Key::GroupSize)),
                  .values = static_cast<Scalar>(number(Key::ValueType)),
                  .bins = static_cast<Scalar>(number(Key::BinType))};
    maxRows_ = number(Key::MaxRows);
    maxBins_ = number(Key::MaxBins);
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

std::uint32_t ShaderProcess::wordOf(double value, std::uint64_t row) const {
    if (interface_.values == Scalar::Float) {
        return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    }
    const double lowest = interface_.values == Scalar::Int ? -0x1p31 : 0;
    if (interface_.values == Scalar::Absent
            ? value != 1
            : value != std::trunc(value) || value < lowest || value >= lowest + 0x1p32) {
        throw InputError(
            std::format("{}: row {} has the value {}, which {}; declare `values` at binding 1 as float",
                        name(), grouped(row), value,
                        interface_.values == Scalar::Absent ? "the shader has no buffer for"
                                                            : "the shader's integer type cannot hold"));
    }
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
}

Array ShaderProcess::run(const diagnosis::Rows& rows, const Progress& progress, std::uint32_t spareBins) {
    const std::uint32_t segments = rows.extent.bins();
    if (segments > maxBins_) {
        throw InputError(std::format("{}: {} are past the limit of {} for a shader of your own", name(),
                                     counted(segments, "bin"), grouped(maxBins_)));
    }
    QCborMap request{{Key::Segments, segments}, {Key::SpareBins, spareBins}};
    std::uint64_t first = 0;
    for (;; request.clear()) {
        std::vector<std::uint32_t> ids(std::min(maxRows_, rows.count - first));
        std::vector<std::uint32_t> values(ids.size());
        cpu::Block<diagnosis::Row> block;
        forEachChunk(ids.size(), block.size(), ignoreProgress, [&](std::size_t offset, std::size_t count) {
            progress(first, rows.count);
            rows.read(first + offset, std::span(block).first(count));
            for (std::size_t i = 0; i < count; ++i) {
                ids[offset + i] =
                    static_cast<std::uint32_t>(std::clamp<std::int64_t>(block[i].ix, INT32_MIN, INT32_MAX));
                values[offset + i] = wordOf(interface_.values == Scalar::Absent &&
                                                    block[i].binIn(rows.extent) == diagnosis::nowhere
                                                ? 1
                                                : block[i].value,
                                            first + offset + i);
            }
        });
        request[Key::Ids] = bytesOf(ids);
        request[Key::Values] = bytesOf(values);
        const bool last = first + ids.size() == rows.count;
        if (last) {
            request[Key::Bins] = true;
        }
        const QCborMap reply = ask(request, kernel_.timeLimit, [&] { progress(first, rows.count); });
        if (last) {
            return arrayFrom(reply[Key::Bins].toByteArray(), interface_.bins);
        }
        first += ids.size();
    }
}

std::string kernelTemplate() {
    return QResource(QStringLiteral(":/kernel_template.comp")).uncompressedData().toStdString();
}

} // namespace segscope::gpu
