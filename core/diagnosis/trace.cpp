#include "core/diagnosis/trace.h"

#include "core/cpu/blocks.h"

#include <mutex>

namespace segscope::diagnosis {

namespace {

void add(Stretch& total, const Stretch& part) {
    total.kept += part.kept;
    total.lost += part.lost;
    total.moved += part.moved;
    total.admitted += part.admitted;
}

} // namespace

void Trace::follow(std::size_t first, std::size_t count, std::vector<Running>& cells, const auto& use) const {
    const auto* prefix = model_.find<Prefix>();
    const auto* addition = model_.find<Addition>();
    if (addition != nullptr) {
        cells.resize(evidence_->observed.size());
    }
    std::vector<Row> given(count);
    rows().read(first, given);
    std::vector<Row> changed = given;
    std::vector<std::uint32_t> bins(count);
    model_.land(changed, rows().extent, bins);
    for (std::size_t i = 0; i < count; ++i) {
        std::uint32_t to = prefix != nullptr && first + i >= prefix->length ? nowhere : bins[i];
        if (addition != nullptr && to != nowhere) {
            Running& cell = cells[to];
            to = addition->add(cell, given[i].value, evidence_->observed[to]) ? to : nowhere;
            cell.rows += 1;
        }
        use(Fate{.position = first + i, .row = given[i], .from = given[i].binIn(rows().extent), .to = to});
    }
}

Trace::Trace(std::shared_ptr<const Evidence> evidence, Model model, const Progress& progress)
    : evidence_(std::move(evidence)),
      model_(std::move(model)),
      stretches_(std::min(rows().count, maxStretches)) {
    std::vector<Running> cells;
    std::mutex mutex;
    const auto tally = [&](std::size_t first, std::size_t count) {
        const std::size_t start = first * stretches_.size() / rows().count;
        std::vector<Stretch> parts(1);
        follow(first, count, cells, [&](const Fate& fate) {
            if (fate.position * stretches_.size() >= (start + parts.size()) * rows().count) {
                parts.emplace_back();
            }
            const bool due = fate.from != nowhere;
            const bool added = fate.to != nowhere;
            add(parts.back(), {.kept = due && fate.from == fate.to ? 1 : 0,
                               .lost = due && !added ? 1 : 0,
                               .moved = due && added && fate.from != fate.to ? 1 : 0,
                               .admitted = !due && added ? 1 : 0});
        });
        const std::scoped_lock lock(mutex);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            add(stretches_[start + i], parts[i]);
            add(total_, parts[i]);
        }
    };
    if (model_.find<Addition>() != nullptr) {
        forEachChunk(rows().count, cpu::blockRows, progress, tally);
    } else {
        cpu::forEachBlock(rows().count, 0, {}, progress, tally);
    }
}

void Trace::forEachWronged(const Progress& progress, const std::function<void(const Fate&)>& use) const {
    std::vector<Running> cells;
    forEachChunk(rows().count, cpu::blockRows, progress, [&](std::size_t first, std::size_t count) {
        follow(first, count, cells, [&](const Fate& fate) {
            if (fate.from != fate.to) {
                use(fate);
            }
        });
    });
}

} // namespace segscope::diagnosis
