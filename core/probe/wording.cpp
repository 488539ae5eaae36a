#include "core/probe/wording.h"

#include "core/analysis/report.h"
#include "core/analysis/wording.h"
#include "core/support/text.h"

#include <format>
#include <ranges>
#include <set>

namespace segscope::probe {
namespace {

constexpr std::string_view varyingNote =
    "Its answers vary from call to call, as with a race, or with memory that is not cleared.";

enum class Lot : std::uint8_t { Right, Lost, Missing, Moved, Repeated, Admitted, Unknown };
constexpr std::array lotNames{"right", "lost", "missing", "moved", "repeated", "admitted", "unknown"};

/// The rows by what became of them, or the values where those of a row fared differently.
class Lots {
public:
    explicit Lots(const RowTrace& trace) : trace_(trace), width_(trace.input.width()), step_(width_) {
        for (std::size_t position = 0; position < trace.times.size(); ++position) {
            step_ = lotOf(position) == lotOf(position / width_ * width_) ? step_ : 1;
        }
        for (std::size_t position = 0; position < trace.times.size(); position += step_) {
            positions_[static_cast<std::size_t>(lotOf(position))].push_back(position);
        }
    }

    [[nodiscard]] std::string_view noun() const { return step_ == width_ ? "row" : "value"; }
    [[nodiscard]] std::size_t total() const { return trace_.times.size() / step_; }
    [[nodiscard]] std::span<const std::size_t> operator[](Lot lot) const {
        return positions_[static_cast<std::size_t>(lot)];
    }

    /// "3 rows were lost: 5, 9, 12."
    [[nodiscard]] std::string sentence(Lot lot, std::string_view one, std::string_view several) const {
        constexpr std::size_t mostListed = 6;
        const std::span all = (*this)[lot];
        const auto name = [&](std::size_t position) {
            return step_ == width_ ? std::to_string(position / width_)
                                   : formatPlace(Dimensions{position / width_, position % width_});
        };
        return all.empty()
                   ? ""
                   : std::format(" {} {}: {}{}", counted(all.size(), noun()), all.size() == 1 ? one : several,
                                 listed(all | std::views::take(mostListed), name),
                                 all.size() > mostListed ? ", ..." : ".");
    }

    /// "segment 0", "segment id + 1", or else "other segments".
    [[nodiscard]] std::string destinationOf(Lot lot) const {
        std::set<std::int64_t> segments;
        std::set<std::int64_t> distances;
        for (const std::size_t position : (*this)[lot]) {
            const std::int64_t segment = trace_.wentTo[position] / static_cast<std::int64_t>(width_);
            segments.insert(segment);
            distances.insert(lot == Lot::Admitted ? segment : segment - trace_.input.ids[position / width_]);
        }
        if (distances == std::set<std::int64_t>{0} && lot != Lot::Admitted) {
            return "another column";
        }
        if (segments.size() == 1) {
            return std::format("segment {}", *segments.begin());
        }
        return distances.size() == 1 ? std::format("segment id {} {}", *distances.begin() < 0 ? '-' : '+',
                                                   std::abs(*distances.begin()))
                                     : "other segments";
    }

private:
    [[nodiscard]] Lot lotOf(std::size_t position) const {
        const std::int32_t times = trace_.times[position];
        const std::int64_t other = trace_.wentTo[position];
        if (trace_.input.binOf(position) == diagnosis::nowhere) {
            return other >= 0 ? Lot::Admitted : Lot::Right;
        }
        if (other >= 0 || times == unknownTimes) {
            return other >= 0 ? Lot::Moved : Lot::Unknown;
        }
        if (times == 0) {
            return other == noOtherBin ? Lot::Lost : Lot::Missing;
        }
        return times == 1 ? Lot::Right : Lot::Repeated;
    }

    const RowTrace& trace_;
    std::size_t width_;
    std::size_t step_;
    std::array<std::vector<std::size_t>, lotNames.size()> positions_;
};

Json numbersJson(std::span<const double> numbers) {
    return Json::listOf(numbers, [](double number) {
        return number == std::trunc(number) && std::abs(number) < 0x1p53
                   ? Json(static_cast<std::int64_t>(number))
                   : Json(number);
    });
}

} // namespace

std::string headlineOf(const Miss& miss) {
    return std::format("With {}, {}", sizeOf(miss.input), miss.outcome);
}

std::string fatesOf(const RowTrace& trace) {
    const Lots lots(trace);
    const std::size_t right = lots[Lot::Right].size();
    // Where some fates are not known, a count of the right ones would mislead.
    std::string text = lots[Lot::Unknown].empty() && (!trace.strays || right < lots.total())
                           ? std::format("{} of {} {} added as they should be.", grouped(right),
                                         counted(lots.total(), lots.noun()), right == 1 ? "was" : "were")
                           : std::format("The trace had {}.", counted(lots.total(), lots.noun()));
    const bool copied = std::ranges::all_of(lots[Lot::Moved],
                                            [&](std::size_t position) { return trace.times[position] > 0; });
    const std::string moved =
        std::format("{}went to {}", copied ? "also " : "", lots.destinationOf(Lot::Moved));
    const std::string admitted = "with a bad id went to " + lots.destinationOf(Lot::Admitted);
    text += lots.sentence(Lot::Lost, "was lost", "were lost") +
            lots.sentence(Lot::Missing, "did not reach its segment", "did not reach their segment") +
            lots.sentence(Lot::Moved, moved, moved) +
            lots.sentence(Lot::Repeated, "was added more than once", "were added more than once") +
            lots.sentence(Lot::Admitted, admitted, admitted);
    if (const std::size_t unknown = lots[Lot::Unknown].size(); unknown != 0) {
        text += std::format(" {} could not be followed{}.", counted(unknown, lots.noun()),
                            trace.ranOut ? " in " + counted(trace.calls, "call")
                                         : ": their sums depend on more than which rows arrive");
    }
    if (trace.strays) {
        text += " Some rows reach a segment that is not theirs; only the trace of a sum shows which.";
    }
    if (const std::size_t dirty = trace.binsNotZero.size(); dirty != 0) {
        text += std::format(" With data of zeros, {} {} not 0.", counted(dirty, "bin"),
                            dirty == 1 ? "is" : "are");
    }
    return trace.varies ? std::format("{} {} Each count is from a single call.", text, varyingNote) : text;
}

std::string detailsOf(const Failure& failure, std::string_view indent) {
    std::string text;
    const auto line = [&](std::string_view words) { text += std::format("{}{}\n", indent, words); };
    const std::optional<RowTrace>& trace = failure.trace;
    if (trace && trace->ok()) {
        if (!failure.varies && failure.findings.empty() && !failure.shown.inEmptySegment) {
            line("With other values every row arrives once, so the fault lies in the values, or in what is "
                 "made "
                 "of them.");
        }
    } else if (trace && (failure.findings.empty() ||
                         std::ranges::count(trace->times, unknownTimes) != std::ssize(trace->times))) {
        line(fatesOf(*trace));
    }
    if (failure.varies && !(trace && trace->varies)) {
        line(varyingNote);
    }
    text += summaryOf(failure.findings, indent);
    if (!failure.fatal) {
        line(std::format("Shrunk to {}: {}", describe(failure.smallest.input), failure.smallest.outcome));
    }
    std::ranges::for_each(failure.hints, line);
    return text;
}

Json reportOf(const Miss& miss) {
    const Case& input = miss.input;
    Json json = Json::Object{{"ids", Json::listOf(input.ids)},
                             {"values", numbersJson(input.values)},
                             {"segments", input.segments},
                             {"features", input.features ? Json(*input.features) : Json()},
                             {"dtype", input.type.stored.name()},
                             {"reduce", nameOf(input.reduce)},
                             {"layout", layoutNames[static_cast<std::size_t>(input.layout)]},
                             {"outcome", miss.outcome}};
    if (input.initial) {
        json["initial"] = numbersJson(*input.initial);
    }
    return json;
}

Json reportOf(const RowTrace& trace) {
    const Lots lots(trace);
    Json json = Json::Object{{"unit", lots.noun()},
                             {"calls", trace.calls},
                             {"varies", trace.varies},
                             {"strays", trace.strays},
                             {"diagnosis", segscope::reportOf(trace.findings)}};
    for (std::size_t lot = 0; lot < lotNames.size(); ++lot) {
        json[lotNames[lot]] = lots[static_cast<Lot>(lot)].size();
    }
    return json;
}

} // namespace segscope::probe
