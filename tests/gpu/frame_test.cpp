#include "core/histogram/oracle.h"
#include "gpu/device/error.h"
#include "gpu/device/frame.h"
#include "gpu/engine/engine.h"
#include "tests/support/checks.h"
#include "tests/support/gpu.h"
#include "tests/support/random_case.h"

#include <rhi/qrhi.h>

#include <numeric>

using namespace segscope;
using namespace segscope::gpu;

namespace {

std::vector<std::uint32_t> counting(std::size_t count) {
    std::vector<std::uint32_t> words(count);
    std::iota(words.begin(), words.end(), 1U);
    return words;
}

/// A real driver that maps no memory, as on a backend for which segscope has only QRhi.
class PortableDriver : public Driver {
public:
    explicit PortableDriver(const Backend& backend) : real_(backend.load()) {}

    [[nodiscard]] std::vector<DeviceKind> devices() const override { return real_->devices(); }
    [[nodiscard]] std::unique_ptr<QRhi> open(std::size_t device,
                                             const std::optional<ShaderNeeds>& userShader) override {
        return real_->open(device, userShader);
    }
    [[nodiscard]] std::uint64_t maxStorageBytes() const override { return real_->maxStorageBytes(); }
    void barrier(QRhiCommandBuffer& commands) override { real_->barrier(commands); }
    void awaitIdle() override { real_->awaitIdle(); }
    [[nodiscard]] std::string takeComplaint() override { return real_->takeComplaint(); }

private:
    std::unique_ptr<Driver> real_;
};

class WithoutBarriers final : public PortableDriver {
public:
    using PortableDriver::PortableDriver;
    void barrier(QRhiCommandBuffer& /*commands*/) override {}
};

/// Real memory, whose copies are all lost.
class LossyMemory final : public HostMemory {
public:
    explicit LossyMemory(std::unique_ptr<HostMemory> real) : real_(std::move(real)) {}
    [[nodiscard]] std::span<std::byte> bytes() override { return real_->bytes(); }
    void send(QRhiCommandBuffer& /*commands*/, QRhiBuffer& /*buffer*/, std::size_t /*offset*/,
              std::size_t /*count*/) override {}
    void fetch(QRhiCommandBuffer& /*commands*/, QRhiBuffer& /*buffer*/, std::size_t /*count*/) override {}

private:
    std::unique_ptr<HostMemory> real_;
};

} // namespace

class FrameTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> device_;

private Q_SLOTS:
    void initTestCase_data() { test::addBackendRows(); }
    void init() { device_ = test::openRowDevice(); }
    void cleanup() { device_.reset(); }

    /// With one group to a dispatch, this also needs far more than QRhi's 64 update batches.
    void stepsRunInOrder() {
        const auto words = counting(500'000);
        std::vector<std::uint32_t> before(words.size());
        std::vector<std::uint32_t> after = words;
        const Buffer buffer(*device_, words.size() * 4);
        Frame frame(*device_, {.groups = 1});
        frame.upload(buffer, std::as_bytes(std::span(words)));
        frame.read(buffer, std::as_writable_bytes(std::span(before)));
        frame.clear(buffer);
        frame.read(buffer, std::as_writable_bytes(std::span(after)));
        frame.submit();
        QVERIFY(before == words);
        QVERIFY(after == std::vector<std::uint32_t>(words.size()));
    }

    /// A software driver runs one dispatch at a time, so only validation can show this. OpenGL has none.
    void aMissingBarrierFailsATest() {
        const auto clearAndSum = [](Device& device) {
            const Buffer buffer(device, 4);
            Frame frame(device);
            frame.upload(buffer, bytesOf(1U));
            frame.submit();
        };
        clearAndSum(*device_);
        Device unsafe({.backend = findBackend("vulkan")},
                      std::make_unique<WithoutBarriers>(*findBackend("vulkan")));
        VERIFY_CONTAINS(test::refusalOf<GpuError>([&] { clearAndSum(unsafe); }), "hazard detected");
    }

    void qrhisOwnTransfersServeWhereNoMemoryIsMapped() {
        const Backend& backend = *device_->info().backend;
        device_.reset();
        Device portable({.backend = &backend}, std::make_unique<PortableDriver>(backend));
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            const auto [source, binning] = test::randomCase(seed);
            QVERIFY(bin(portable, source, binning, exactKernel(), ignoreProgress,
                        {.batchRows = 999, .keptBytes = 30'000}) == binByOracle(source, binning));
        }
    }

    void aLostReadbackIsCaught() {
        constexpr std::size_t bytes = 8192;
        device_->spareStaging(Direction::FromDevice)
            .give(bytes,
                  std::make_unique<LossyMemory>(device_->driver().mapMemory(bytes, Direction::FromDevice)));
        const Buffer buffer(*device_, bytes);
        Frame frame(*device_);
        frame.clear(buffer);
        std::ignore = frame.fetch(buffer, bytes);
        VERIFY_CONTAINS(test::refusalOf<GpuError>([&] { frame.submit(); }), "could not read a result back");
    }

    void staleDataIsCaught() {
        const auto held = counting(10'000);
        auto meant = held;
        std::swap(meant[17], meant[9000]);
        const Buffer buffer(*device_, held.size() * 4);
        Frame frame(*device_);
        frame.upload(buffer, std::as_bytes(std::span(held)));
        Upload other(*device_, buffer.bytes());
        other.fill(std::as_bytes(std::span(meant)));
        frame.confirm(buffer, other);
        VERIFY_CONTAINS(test::refusalOf<GpuError>([&] { frame.submit(); }), "checksum differs");
    }

    void aBufferIsNotRefilledWithinAFrame() {
        const Buffer buffer(*device_, 4);
        Frame frame(*device_);
        frame.clear(buffer);
        QVERIFY_THROWS_EXCEPTION(std::logic_error, frame.upload(buffer, bytesOf(1U)));
    }

    void oversizedBuffersAreRefused() {
        QVERIFY_THROWS_EXCEPTION(std::logic_error, Buffer(*device_, device_->limits().bufferBytes + 4));
    }

    /// QRhi passes a read past the end of a buffer on to the driver.
    void theDriversComplaintsAreHeard() {
        const Buffer buffer(*device_, 4);
        std::array<std::uint32_t, 2> words{};
        buffer.handle()->setSize(8);
        Frame frame(*device_);
        frame.read(buffer, std::as_writable_bytes(std::span(words)));
        VERIFY_CONTAINS(test::refusalOf<GpuError>([&] { frame.submit(); }),
                        device_->info().backend->name == "vulkan" ? "vkCmdCopyBuffer" : "OpenGL error 0x501");
    }
};

QTEST_MAIN(FrameTest)
#include "frame_test.moc"
