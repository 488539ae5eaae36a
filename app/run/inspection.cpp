#include "app/run/inspection.h"

#include "core/cpu/blocks.h"
#include "core/io/time.h"
#include "core/support/text.h"

#include <format>
#include <queue>

namespace segscope {

namespace {

ExactValue valueIn(const Side& side, std::size_t bin) {
    return side.answer.shown().values.exactAt(bin);
}

/// Every digit matters only where two engines may differ in the last.
std::string describeValue(double value, bool exactly) {
    if (std::isnan(value)) {
        return exactly ? "nan" : "empty";
    }
    return formatWeight(exactly || value == std::trunc(value)
                            ? value
                            : parseWhole<double>(std::format("{:.7g}", value)).value_or(value));
}

/// "in [0.5, 0.75)", with the digits that tell the edges apart.
std::string spanOf(const Axis& axis, std::uint32_t index, bool time) {
    if (axis.integer() != nullptr) {
        return "= " + printable(axis.integer()->nameOf(index));
    }
    const double lo = axis.edge(index);
    const double hi = axis.edge(index + 1);
    if (time) {
        const auto text = [&](double edge) { return formatTime(hi - lo >= 10 ? std::round(edge) : edge); };
        return "in " + text(lo) + " to " + text(hi);
    }
    const double narrowness = hi > lo ? std::max(std::abs(lo), std::abs(hi)) / (hi - lo) : 1e17;
    return std::format("in [{1:.{0}g}, {2:.{0}g}{3}",
                       std::clamp(4 + static_cast<int>(std::log10(narrowness)), 4, 17), lo, hi,
                       index + 1 == axis.bins() ? ']' : ')');
}

} // namespace

std::string describeBin(const RunResult& result, std::size_t bin) {
    const auto x = static_cast<std::uint32_t>(bin / result.shape().ny());
    const auto y = static_cast<std::uint32_t>(bin % result.shape().ny());
    const std::vector<Axis> axes = result.axes();
    std::string text =
        axes.size() == 1 ? std::format("Bin {}    ", x) : std::format("Bin [{}, {}]    ", x, y);
    if (const ops::SegmentArrays* arrays = result.arrays(); arrays != nullptr && arrays->width > 1) {
        text +=
            std::format("segment {}, feature {}", grouped(bin / arrays->width), grouped(bin % arrays->width));
    } else {
        text += axes.empty() ? "id " + grouped(bin) : "x " + spanOf(axes[0], x, result.isTime(0));
    }
    if (axes.size() > 1) {
        text += "    y " + spanOf(axes[1], y, result.isTime(1));
    }
    const auto add = [&](std::string_view name, const Side& side) {
        text += std::format(
            "    {} {}", name,
            describeValue(valueIn(side, bin).rounded, result.worst().verdict() == Verdict::Mismatch));
        if (side.answer.values && side.answer.counts) {
            text += " (" + counted(side.answer.rowCounts()[bin], "row") + ')';
        }
    };
    if (result.versus && result.worst().verdict() != Verdict::Mismatch) {
        add("first", result.primary());
        add("second", result.versus->primary());
        const std::int64_t rows =
            result.versus->primary().answer.rowCounts()[bin] - result.primary().answer.rowCounts()[bin];
        return text + "    " +
               (rows == 0 ? "as many rows" : counted(std::abs(rows), rows > 0 ? "more row" : "fewer row"));
    }
    result.worst().forEachSide([&](Role role, const Side& side) { add(result.nameOf(role), side); });
    if (const RunResult& own = result.worst(); own.reference && own.observed) {
        const ExactValue right = valueIn(*own.reference, bin);
        const ExactValue found = valueIn(*own.observed, bin);
        text += std::format("    difference {}{}", found > right ? "+" : "",
                            formatAmount(gapBetween(right, found) == 0 ? 0 : found - right));
    }
    return text;
}

std::vector<std::size_t> worstBins(const RunResult& result, std::size_t most) {
    if (!result.reference || !result.observed || !result.difference) {
        return {};
    }
    const Answer& reference = result.reference->answer;
    const Answer& observed = result.observed->answer;
    const Values right = reference.shown().values;
    const Values found = observed.shown().values;
    const std::vector<bool>& excused = result.difference->excused;
    // The top of the heap is the mildest that has been kept.
    std::priority_queue<std::pair<double, std::size_t>> kept;
    for (std::size_t bin = 0; bin < right.count; ++bin) {
        const double gap = right[bin] == found[bin] ? 0 : gapBetween(right.exactAt(bin), found.exactAt(bin));
        const bool rowsDiffer = observed.counts && reference.rowCounts()[bin] != observed.rowCounts()[bin];
        if ((gap != 0 || rowsDiffer) && (excused.empty() || !excused[bin]) &&
            (kept.size() < most || -gap < kept.top().first)) {
            kept.emplace(-gap, bin);
            if (kept.size() > most) {
                kept.pop();
            }
        }
    }
    std::vector<std::size_t> bins(kept.size());
    for (; !kept.empty(); kept.pop()) {
        bins[kept.size() - 1] = kept.top().second;
    }
    return bins;
}

std::vector<NumberedRow> rowsInBin(const RunResult& result, std::size_t bin, std::size_t most,
                                   const Progress& progress) {
    result.checkUnchanged();
    const diagnosis::Rows rows =
        (result.problem ? rowsOf(*result.problem) : std::nullopt).value_or(diagnosis::Rows{});
    if (result.reference && result.reference->answer.counts) {
        most = std::min(most, static_cast<std::size_t>(result.reference->answer.rowCounts()[bin]));
    }
    std::vector<NumberedRow> found;
    cpu::Block<diagnosis::Row> block;
    for (std::uint64_t first = 0; first < rows.count && found.size() < most; first += block.size()) {
        progress(first, rows.count);
        const auto part = std::span(block).first(std::min(block.size(), rows.count - first));
        rows.read(first, part);
        for (std::size_t i = 0; i < part.size() && found.size() < most; ++i) {
            if (part[i].binIn(rows.extent) == bin) {
                found.push_back({.position = result.rowOf(rows.rowOf(first + i)), .row = part[i]});
            }
        }
    }
    result.checkUnchanged();
    return found;
}

std::string whyNoWrongedRows(const RunResult& result) {
    if (result.verdict() != Verdict::Mismatch) {
        return "there is no mismatch";
    }
    if (!result.diagnosis.trace) {
        return "only an exact diagnosis can tell the rows";
    }
    return result.diagnosis.trace->total().wronged() == 0 ? "this fault singles out no rows" : "";
}

void forEachWrongedRow(const RunResult& result, const Progress& progress,
                       const std::function<bool(const diagnosis::WrongedRow&)>& use) {
    const diagnosis::Trace& trace = *result.diagnosis.trace;
    // A built-in kernel is diagnosed by its counts, whose rows all have the value 1.
    const std::optional<diagnosis::Rows> valued =
        result.problem && !trace.rows().weighted ? rowsOf(*result.problem) : std::nullopt;
    result.checkUnchanged();
    trace.forEachWronged(progress, [&](diagnosis::WrongedRow row) {
        if (valued && valued->weighted && row.value) {
            row.value = valued->at(row.fate.position).value;
        }
        row.row = result.rowOf(row.row);
        return use(row);
    });
    result.checkUnchanged();
}

namespace {

/// A cell for every heading that `wrongedRowTable` may have; empty where it does not apply.
std::vector<std::string> cellsOf(const diagnosis::WrongedRow& wronged, const diagnosis::Rows& rows,
                                 bool valued) {
    const std::uint32_t ny = rows.extent.ny();
    const auto binText = [&](std::uint32_t bin) {
        if (bin == diagnosis::nowhere) {
            return std::string("none");
        }
        return rows.axes.size() > 1 ? std::format("[{}, {}]", bin / ny, bin % ny) : grouped(bin / ny);
    };
    const auto numberText = [](double number) {
        return precisions::float32.holds(number) ? std::format("{}", static_cast<float>(number))
                                                 : std::format("{}", number);
    };
    const diagnosis::Fate& fate = wronged.fate;
    const std::string point =
        numberText(fate.row.x) + (rows.axes.size() > 1 ? ", " + numberText(fate.row.y) : "");
    const std::string id = fate.row.ix == diagnosis::noIndex ? "nan" : grouped(fate.row.ix);
    const std::string column = wronged.column ? grouped(*wronged.column) : "all";
    return {grouped(wronged.row),
            std::string(fate.name()) + (fate.times > 1 ? std::format(" (×{})", fate.times) : ""),
            rows.arePoints() ? point : id,
            rows.width() > 1 ? column : "",
            valued && wronged.value ? numberText(*wronged.value) : "",
            binText(fate.from),
            binText(fate.to)};
}

} // namespace

RowTable wrongedRowTable(const RunResult& result, std::size_t most, const Progress& progress) {
    const diagnosis::Rows& rows = result.diagnosis.trace->rows();
    RowTable table{.headings = {"Row, from 0", "Fate", rows.arePoints() ? "Point" : "Id", "Column", "Value",
                                "Belongs in", "Went to"},
                   .lines = {}};
    forEachWrongedRow(result, progress, [&](const diagnosis::WrongedRow& wronged) {
        table.lines.push_back(cellsOf(wronged, rows, result.primary().answer.values.has_value()));
        return table.lines.size() < most;
    });
    for (std::ptrdiff_t column = std::ssize(table.headings); column-- > 0;) {
        if (std::ranges::all_of(table.lines,
                                [&](const auto& cells) { return cells.begin()[column].empty(); })) {
            table.headings.erase(table.headings.begin() + column);
            for (std::vector<std::string>& cells : table.lines) {
                cells.erase(cells.begin() + column);
            }
        }
    }
    return table;
}

} // namespace segscope
