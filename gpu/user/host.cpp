// segscope-shader-host: compiles and runs one shader of the user's, for the ShaderProcess that started it.
#include "core/support/error.h"
#include "gpu/device/discovery.h"
#include "gpu/device/error.h"
#include "gpu/device/frame.h"
#include "gpu/user/compile.h"
#include "gpu/user/protocol.h"

#include <QFile>
#include <QGuiApplication>
#include <unistd.h>

#include <iostream>

namespace {

using namespace segscope;
using namespace segscope::gpu;
using Key = protocol::Key;

class Host {
public:
    QCborMap answer(const QCborMap& request) {
        if (!device_) {
            return open(request);
        }
        if (request.contains(Key::Segments)) {
            segments_ = static_cast<std::uint32_t>(request[Key::Segments].toInteger());
            // A shader that asks for the buffer's length may take that for its bound.
            spare_ = kernel_.needs.readsLength
                         ? 0
                         : static_cast<std::uint32_t>(request[Key::SpareBins].toInteger());
            bins_ = std::make_unique<Buffer>(*device_, (segments_ + spare_) * sizeof(std::uint32_t));
        }
        Frame frame(*device_);
        if (request.contains(Key::Segments)) {
            frame.clear(*bins_);
        }
        if (const QByteArray ids = request[Key::Ids].toByteArray(); !ids.isEmpty()) {
            const QByteArray values = request[Key::Values].toByteArray();
            const std::array sizes{static_cast<std::uint32_t>(ids.size() / 4), segments_};
            const std::uint32_t size = kernel_.interface.groupSize;
            frame.runGroups(kernel_.shader(), (sizes[0] + size - 1) / size,
                            {&frame.stage(std::as_bytes(std::span(ids))),
                             &frame.stage(std::as_bytes(std::span(values))), bins_.get()},
                            bytesOf(sizes));
        }
        QByteArray bins(request.contains(Key::Bins) ? qsizetype{segments_ + spare_} * 4 : 0, '\0');
        if (!bins.isEmpty()) {
            frame.read(*bins_, std::as_writable_bytes(std::span(bins)));
        }
        frame.submit();
        return {{Key::Bins, bins}};
    }

private:
    QCborMap open(const QCborMap& request) {
        const qint64 index = request[Key::Index].toInteger();
        kernel_ = compileKernel(request[Key::Path].toString());
        device_ = deviceFor(kernel_, {.backend = findBackend(request[Key::Backend].toString().toStdString()),
                                      .index = index < 0 ? std::nullopt : std::optional<std::size_t>(index)});
        const DeviceInfo& info = device_->info();
        const Interface& interface = kernel_.interface;
        const Limits limits = device_->limits();
        // Whole groups, so that only the last batch has a tail.
        const std::size_t groups =
            std::min<std::size_t>(limits.groups, limits.batchRows / interface.groupSize);
        return {{Key::Backend, QString::fromUtf8(info.backend->name)},
                {Key::Index, static_cast<qint64>(info.index)},
                {Key::DeviceName, QString::fromStdString(info.name)},
                {Key::Kind, static_cast<int>(info.kind)},
                {Key::PassedOver, QString::fromStdString(info.passedOver)},
                {Key::Unfit, QString::fromStdString(info.unfit)},
                {Key::GroupSize, interface.groupSize},
                {Key::ValueType, static_cast<int>(interface.values)},
                {Key::BinType, static_cast<int>(interface.bins)},
                {Key::MaxRows, static_cast<qint64>(groups * interface.groupSize)},
                {Key::MaxBins, static_cast<qint64>(limits.bufferBytes / 4)}};
    }

    std::unique_ptr<Device> device_;
    CompiledKernel kernel_;
    std::unique_ptr<Buffer> bins_;
    std::uint32_t segments_ = 0;
    std::uint32_t spare_ = 0;
};

} // namespace

int main(int argc, char** argv) {
    // Whatever a driver prints must not be taken for a reply.
    QFile out;
    if (!out.open(dup(STDOUT_FILENO), QIODevice::WriteOnly | QIODevice::Unbuffered) ||
        dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        return 2;
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // In any other, Qt prints a warning, which would be reported as the last words of a crash.
    qputenv("LC_ALL", "C.UTF-8");
    const QGuiApplication application(argc, argv);

    Host host;
    for (std::uint32_t length = 0; std::cin.read(reinterpret_cast<char*>(&length), sizeof length);) {
        QByteArray request(length, '\0');
        if (!std::cin.read(request.data(), length)) {
            break;
        }
        QCborMap reply;
        try {
            reply = host.answer(QCborValue::fromCbor(request).toMap());
        } catch (const InputError& error) {
            reply[Key::BadInput] = QString::fromUtf8(error.what());
        } catch (const UnsupportedShader& error) {
            reply[Key::Unsupported] = QString::fromUtf8(error.what());
        } catch (const std::exception& error) {
            reply[Key::GpuFailure] = QString::fromUtf8(error.what());
        }
        out.write(protocol::packed(reply));
    }
    return 0;
}
