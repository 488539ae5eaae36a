#include "core/diagnosis/model.h"

namespace segscope::diagnosis {

namespace {

auto stageOf(const Fault& fault) {
    const auto* moves = std::get_if<Relocation>(&fault.effect);
    const bool last = std::holds_alternative<Signature>(fault.effect);
    return std::tuple(last, fault.effect.index(), moves != nullptr ? moves->step : Relocation::Step::Formula);
}

} // namespace

bool Model::has(Cause cause) const {
    return std::ranges::any_of(faults_, [&](const Fault& fault) { return fault.finding.cause == cause; });
}

Model Model::with(const Fault& fault) const {
    Model model = std::holds_alternative<Prefix>(fault.effect) ? withoutPrefix() : *this;
    model.faults_.insert(std::ranges::upper_bound(model.faults_, stageOf(fault), {}, stageOf), fault);
    return model;
}

Model Model::withoutPrefix() const {
    Model model = *this;
    std::erase_if(model.faults_,
                  [](const Fault& fault) { return std::holds_alternative<Prefix>(fault.effect); });
    return model;
}

void Model::misread(std::uint64_t first, std::span<Row> rows) const {
    for (const Fault& fault : faults_) {
        if (const auto* wrong = std::get_if<Misread>(&fault.effect)) {
            wrong->apply(first, rows);
        }
    }
}

void Model::land(std::span<Row> rows, Shape extent, std::span<std::uint32_t> bins,
                 std::span<std::uint64_t> changed) const {
    for (std::size_t i = 0; i < faults_.size(); ++i) {
        if (const auto* moves = std::get_if<Relocation>(&faults_[i].effect)) {
            const std::size_t count = moves->apply(rows);
            if (!changed.empty()) {
                changed[i] += count;
            }
        }
    }
    std::ranges::transform(rows, bins.begin(), [extent](const Row& row) { return row.binIn(extent); });
    route(bins);
}

void Model::route(std::span<std::uint32_t> bins) const {
    for (const Fault& fault : faults_) {
        if (const auto* moves = std::get_if<Route>(&fault.effect)) {
            for (std::uint32_t& bin : bins) {
                bin = bin == nowhere ? nowhere : (*moves->bins)[bin];
            }
        }
    }
}

std::uint32_t Model::land(Row row, Shape extent) const {
    std::uint32_t bin = nowhere;
    land({&row, 1}, extent, {&bin, 1});
    return bin;
}

} // namespace segscope::diagnosis
