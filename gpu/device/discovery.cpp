#include "gpu/device/discovery.h"

#include "core/support/text.h"
#include "gpu/device/error.h"

#include <algorithm>
#include <format>

namespace segscope::gpu {
namespace {

struct Candidate {
    const Backend* backend;
    std::size_t index;
    DeviceKind kind;
};

/// The backend's devices, best first, or only the one with the index.
std::vector<Candidate> candidatesOf(const Backend& backend, const Driver& driver,
                                    std::optional<std::size_t> index) {
    const std::vector<DeviceKind> kinds = driver.devices();
    std::vector<Candidate> candidates;
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        if (i == index.value_or(i)) {
            candidates.push_back({.backend = &backend, .index = i, .kind = kinds[i]});
        }
    }
    if (candidates.empty()) {
        throw GpuError(index ? std::format("there is no device {}; it has {}, numbered from 0", *index,
                                           counted(kinds.size(), "device"))
                             : "its driver has no device");
    }
    std::ranges::stable_sort(candidates, {}, &Candidate::kind);
    return candidates;
}

/// Tries devices one by one, and keeps the reasons why they failed.
class DeviceSearch {
public:
    explicit DeviceSearch(const std::optional<ShaderTrial>& trial) : trial_(trial) {}

    /// Opens the backend's best hardware device. Its software devices are saved for `openSoftware`.
    std::unique_ptr<Device> openHardware(const Backend& backend, std::optional<std::size_t> index) {
        std::vector<Candidate> candidates;
        attempt(backend, [&] {
            drivers_[&backend] = backend.load();
            candidates = candidatesOf(backend, *drivers_[&backend], index);
        });
        for (const Candidate& candidate : candidates) {
            const std::size_t known = problems_.size();
            auto device = candidate.kind == DeviceKind::Software ? nullptr : open(candidate);
            hardwareProblems_ += problems_.substr(known);
            if (device && !device->info().software()) {
                return device;
            }
            if (device || candidate.kind == DeviceKind::Software) {
                software_.push_back(candidate);
            }
        }
        return nullptr;
    }

    std::unique_ptr<Device> openSoftware() {
        for (const Candidate& candidate : software_) {
            if (auto device = open(candidate, trimmed(hardwareProblems_))) {
                return device;
            }
        }
        return nullptr;
    }

    [[noreturn]] void giveUp() const {
        if (!unfit_.empty()) {
            throw UnsupportedShader(unfit_ + (problems_.empty() ? "" : " ") + problems_);
        }
        throw GpuError(problems_);
    }

private:
    void attempt(const Backend& backend, const auto& step) {
        const auto note = [&](std::string& reasons, const GpuError& error) {
            reasons += std::format("{}{}: {}.", reasons.empty() ? "" : " ", backend.title, error.what());
        };
        try {
            step();
        } catch (const UnsupportedShader& error) {
            note(unfit_, error);
        } catch (const GpuError& error) {
            note(problems_, error);
        }
    }

    std::unique_ptr<Device> open(const Candidate& candidate, std::string_view passedOver = {}) {
        std::unique_ptr<Device> accepted;
        attempt(*candidate.backend, [&] {
            // A Driver opens only one device, so only the first candidate reuses the one that listed them.
            auto driver = std::move(drivers_[candidate.backend]);
            auto device = std::make_unique<Device>(DeviceInfo{.backend = candidate.backend,
                                                              .index = candidate.index,
                                                              .passedOver = std::string(passedOver),
                                                              .unfit = unfit_},
                                                   driver ? std::move(driver) : candidate.backend->load(),
                                                   trial_ ? std::optional(trial_->needs) : std::nullopt);
            if (trial_) {
                trial_->build(*device);
            }
            accepted = std::move(device);
        });
        return accepted;
    }

    const std::optional<ShaderTrial>& trial_;
    std::map<const Backend*, std::unique_ptr<Driver>> drivers_;
    std::vector<Candidate> software_;
    std::string problems_;
    std::string hardwareProblems_;
    std::string unfit_;
};

} // namespace

std::unique_ptr<Device> openDevice(const DeviceChoice& choice, const std::optional<ShaderTrial>& trial) {
    DeviceSearch search(trial);
    for (const Backend& backend : backends()) {
        if (choice.allows(backend)) {
            if (auto device = search.openHardware(backend, choice.index)) {
                return device;
            }
        }
    }
    if (auto device = search.openSoftware()) {
        return device;
    }
    search.giveUp();
}

std::vector<BackendListing> listBackends() {
    std::vector<BackendListing> listings;
    for (const Backend& backend : backends()) {
        BackendListing& listing =
            listings.emplace_back(BackendListing{.backend = &backend, .devices = {}, .problems = {}});
        // The first iteration finds out how many devices there are.
        for (std::size_t index = 0, count = 1; index < count; ++index) {
            try {
                auto driver = backend.load();
                count = candidatesOf(backend, *driver, std::nullopt).size();
                listing.devices.push_back(
                    Device({.backend = &backend, .index = index}, std::move(driver)).info());
            } catch (const GpuError& error) {
                listing.problems.emplace_back(error.what());
            }
        }
    }
    return listings;
}

} // namespace segscope::gpu
