#include "core/diagnosis/trace.h"

#include "core/cpu/blocks.h"

#include <mutex>
#include <utility>

namespace segscope::diagnosis {

namespace {

Stretch tallyOf(const Fate& fate) {
    const bool due = fate.from != nowhere;
    const bool added = fate.to != nowhere;
    const bool home = due && fate.from == fate.to;
    return {.kept = home && fate.times == 1 ? 1 : 0,
            .lost = due && !added ? 1 : 0,
            .moved = due && added && !home ? 1 : 0,
            .admitted = !due && added ? 1 : 0,
            .repeated = home && fate.times > 1 ? 1 : 0};
}

/// `fates` are those of one row's values that were treated wrongly.
bool reportRow(const Rows& rows, std::span<const Fate> fates,
               const std::function<bool(const WrongedRow&)>& use) {
    const Fate& first = fates.front();
    const std::uint64_t row = rows.rowOf(first.position);
    const auto alike = [&](const Fate& fate) {
        return fate.name() == first.name() && fate.to / rows.width() == first.to / rows.width();
    };
    if (rows.sharesIds() && fates.size() == rows.width() && std::ranges::all_of(fates, alike)) {
        return use({.row = row, .fate = first});
    }
    return std::ranges::all_of(fates, [&](const Fate& fate) {
        return use({.row = row,
                    .column = rows.width() > 1 ? std::optional(rows.columnOf(fate.position)) : std::nullopt,
                    .value = fate.row.value,
                    .fate = fate});
    });
}

} // namespace

std::string_view Fate::name() const {
    if (to == nowhere || from == nowhere) {
        return to == nowhere ? "lost" : "admitted";
    }
    return from == to ? "repeated" : "moved";
}

void Trace::follow(std::size_t first, std::size_t count, std::vector<Running>& cells, const auto& use) const {
    const auto* prefix = model_.find<Prefix>();
    const auto* addition = model_.find<Addition>();
    const auto* selection = model_.find<Selection>();
    const auto* padding = model_.find<Padding>();
    if (addition != nullptr) {
        cells.resize(evidence_->observed.size());
    }
    std::vector<Row> given(count);
    rows().read(first, given);
    std::vector<Row> changed = given;
    model_.misread(first, changed);
    std::vector<std::uint32_t> bins(count);
    model_.land(changed, rows().extent, bins);
    for (std::size_t i = 0; i < count; ++i) {
        const auto copies =
            padding != nullptr ? std::ranges::equal_range(padding->repeats, first + i).size() : 0;
        const int times =
            (selection != nullptr ? (*selection->times)[first + i] : 1) + static_cast<int>(copies);
        std::uint32_t to =
            times == 0 || (prefix != nullptr && first + i >= prefix->length) ? nowhere : bins[i];
        if (addition != nullptr && to != nowhere) {
            Running& cell = cells[to];
            to = addition->add(cell, changed[i].value, evidence_->observed[to]) ? to : nowhere;
            cell.rows += 1;
        }
        use(Fate{.position = first + i,
                 .row = given[i],
                 .from = given[i].binIn(rows().extent),
                 .to = to,
                 .times = to == nowhere ? 0 : times});
    }
}

Trace::Trace(std::shared_ptr<const Evidence> evidence, Model model, const Progress& progress)
    : evidence_(std::move(evidence)),
      model_(std::move(model)),
      profile_{.label = "along the input",
               .range = {.lo = 0, .hi = static_cast<double>(rows().dataRows())},
               .stretches = std::vector<Stretch>(std::min(rows().dataRows(), Profile::maxStretches))} {
    std::vector<Stretch>& stretches = profile_.stretches;
    std::vector<Running> cells;
    std::vector<std::int64_t> wrongedInColumn(rows().sharesIds() ? rows().width() : 0);
    std::mutex mutex;
    const auto tally = [&](std::size_t first, std::size_t count) {
        std::vector<std::pair<std::uint64_t, Stretch>> parts;
        std::vector<std::uint64_t> columns;
        std::int64_t gained = 0;
        std::uint64_t previous = ~std::uint64_t{0};
        follow(first, count, cells, [&](const Fate& fate) {
            if (const std::uint64_t row = rows().rowOf(fate.position); row != std::exchange(previous, row)) {
                if (const std::uint64_t place = row * stretches.size() / rows().dataRows();
                    parts.empty() || parts.back().first != place) {
                    parts.emplace_back(place, Stretch{});
                }
            }
            parts.back().second += tallyOf(fate);
            gained += fate.times - (fate.from != nowhere ? 1 : 0);
            if (fate.isWrong() && !wrongedInColumn.empty()) {
                columns.push_back(static_cast<std::uint64_t>(fate.row.iy));
            }
        });
        const std::scoped_lock lock(mutex);
        for (const auto& [place, part] : parts) {
            stretches[place] += part;
            total_ += part;
        }
        for (const std::uint64_t column : columns) {
            ++wrongedInColumn[column];
        }
        gained_ += gained;
    };
    if (model_.find<Addition>() != nullptr) {
        forEachChunk(rows().count, cpu::blockRows, progress, tally);
    } else {
        cpu::forEachBlock(rows().count, 0, {}, progress, tally);
    }
    wholeRows_ = std::ranges::adjacent_find(wrongedInColumn, std::not_equal_to()) == wrongedInColumn.end();
    if (const auto* selection = model_.find<Selection>();
        selection != nullptr && selection->profile && model_.faults().size() == 1) {
        profile_ = *selection->profile;
    }
}

void Trace::forEachWronged(const Progress& progress,
                           const std::function<bool(const WrongedRow&)>& use) const {
    const auto rowOf = [this](const Fate& fate) { return rows().rowOf(fate.position); };
    // Unless the rows are the data's first axis, a row's values lie far apart.
    const bool together = !rows().arrays || rows().arrays->order.outer == 1;
    std::vector<Running> cells;
    std::vector<Fate> waiting;
    for (std::uint64_t first = 0; first < rows().count; first += cpu::blockRows) {
        progress(first, rows().count);
        const std::uint64_t end = std::min(first + cpu::blockRows, rows().count);
        follow(first, end - first, cells, [&](const Fate& fate) {
            if (fate.isWrong()) {
                waiting.push_back(fate);
            }
        });
        if (!together && end != rows().count) {
            continue;
        }
        std::ranges::stable_sort(waiting, {}, rowOf);
        auto next = waiting.begin();
        while (next != waiting.end() && (end == rows().count || rowOf(*next) != rows().rowOf(end))) {
            const auto after = std::ranges::upper_bound(next, waiting.end(), rowOf(*next), {}, rowOf);
            if (!reportRow(rows(), {next, after}, use)) {
                return;
            }
            next = after;
        }
        waiting.erase(waiting.begin(), next);
    }
    progress(rows().count, rows().count);
}

} // namespace segscope::diagnosis
