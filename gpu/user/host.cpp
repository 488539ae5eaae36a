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
using protocol::fromPlain;
using protocol::Key;

class Host {
public:
    QCborMap answer(const QCborMap& request) {
        if (!device_) {
            return open(request);
        }
        if (request.contains(Key::Bins)) {
            return {{Key::Bins, readBins()}};
        }
        request.contains(Key::Start) ? startBins(request[Key::Start]) : add(request);
        return {};
    }

private:
    void startBins(const QCborValue& start) {
        const QByteArray initial = start.toByteArray();
        bins_ = std::make_unique<Buffer>(*device_, start.toInteger(initial.size()));
        Frame frame(*device_);
        start.isInteger() ? frame.clear(*bins_) : frame.upload(*bins_, std::as_bytes(std::span(initial)));
        frame.submit();
    }

    void add(const QCborMap& batch) {
        Frame frame(*device_);
        const auto stage = [&](const auto& bytes) { return &frame.stage(std::as_bytes(std::span(bytes))); };
        std::vector<const Buffer*> buffers{stage(batch[Key::Ids].toByteArray()),
                                           stage(batch[Key::Values].toByteArray()), bins_.get()};
        for (const ParameterBlock& block : kernel_.reflection.blocks) {
            buffers.push_back(stage(block.bytesFor(fromPlain<Sizes>(batch[Key::SizesOfBatch]))));
        }
        frame.runGroups(kernel_.shader(), fromPlain<std::array<std::uint32_t, 3>>(batch[Key::Groups]),
                        buffers);
        frame.submit();
    }

    QByteArray readBins() {
        QByteArray bins(static_cast<qsizetype>(bins_->bytes()), '\0');
        Frame frame(*device_);
        frame.read(*bins_, std::as_writable_bytes(std::span(bins)));
        frame.submit();
        return bins;
    }

    QCborMap open(const QCborMap& request) {
        const qint64 index = request[Key::Index].toInteger();
        // Of the groups and the features, it matters here only whether any were given.
        kernel_ = compileKernel(
            {.path = request[Key::Path].toString().toStdString(),
             .bindings = protocol::assignmentsIn(request[Key::Bindings]),
             .defines = protocol::assignmentsIn(request[Key::Defines]),
             .groups = std::vector<GroupCount>(request[Key::HasGroups].toBool() ? 1 : 0),
             .features = std::vector<probe::Features>(request[Key::HasFeatures].toBool() ? 1 : 0),
             .valueType = fromPlain<std::optional<NumberType>>(request[Key::ValueType]),
             .idType = fromPlain<std::optional<NumberType>>(request[Key::IdType])},
            static_cast<std::uint32_t>(request[Key::Guard].toInteger()));
        device_ = deviceFor(kernel_, {.backend = findBackend(request[Key::Backend].toString().toStdString()),
                                      .index = index < 0 ? std::nullopt : std::optional<std::size_t>(index)});
        const DeviceInfo& info = device_->info();
        const Limits limits = device_->limits();
        return {{Key::Backend, QString::fromUtf8(info.backend->name)},
                {Key::Index, static_cast<qint64>(info.index)},
                {Key::DeviceName, QString::fromStdString(info.name)},
                {Key::Kind, static_cast<int>(info.kind)},
                {Key::PassedOver, QString::fromStdString(info.passedOver)},
                {Key::Unfit, QString::fromStdString(info.unfit)},
                {Key::Declared, protocol::plain(kernel_.reflection.interface)},
                {Key::MaxGroups, limits.groups},
                {Key::MaxRows, static_cast<qint64>(limits.batchRows)},
                {Key::MaxBytes, static_cast<qint64>(limits.bufferBytes)}};
    }

    std::unique_ptr<Device> device_;
    CompiledKernel kernel_;
    std::unique_ptr<Buffer> bins_;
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
