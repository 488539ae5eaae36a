#include "app/analysis/wording.h"

#include "core/text.h"

#include <charconv>
#include <cmath>
#include <format>

namespace segscope {
namespace {

std::string mismatchHeadline(const Result& result, const Difference& difference) {
    const std::int64_t expected = result.primary().histogram.ledger.binned;
    const std::int64_t lost = difference.dropped();
    if (lost > 0) {
        return std::format("The GPU dropped {} of {} ({})", grouped(lost), counted(expected, "contribution"),
                           share(lost, expected));
    }
    if (lost < 0) {
        return std::format("The GPU invented {}", counted(-lost, "contribution"));
    }
    if (difference.missing > 0) {
        return std::format("The GPU put {} in the wrong bin", counted(difference.missing, "contribution"));
    }
    if (difference.bins > 0) {
        return std::format("The GPU has every row, but another value in {}", counted(difference.bins, "bin"));
    }
    return "The bins agree, but the ledgers do not";
}

std::string columnName(const io::FileLayout& file, std::size_t role) {
    return printable(io::columnLabel(file.columns, file.chosen[role]));
}

std::string describe(const GeneratedSpec& spec) {
    const GaussianParameters& gaussian = spec.gaussian;
    return std::format("{}, seed {}, mean ({}, {}), σ ({}, {}), ρ {}",
                       counted(spec.samples, "Gaussian sample"), gaussian.seed, gaussian.mean[0],
                       gaussian.mean[1], gaussian.sigma[0], gaussian.sigma[1], gaussian.rho);
}

} // namespace

std::string headline(const Result& result) {
    if (result.difference) {
        return result.difference->any() ? mismatchHeadline(result, *result.difference)
                                        : "CPU and GPU agree in every bin";
    }
    if (!result.gpuFailure.empty()) {
        return result.device ? "Not compared: the GPU failed" : "Not compared: there is no usable GPU";
    }
    if (const Ledger& ledger = result.primary().histogram.ledger; ledger.unaccounted() != 0) {
        return std::format("The GPU cannot account for {} of {}", grouped(ledger.unaccounted()),
                           counted(ledger.input, "row"));
    }
    return notCompared(result.reference.has_value());
}

std::string notCompared(bool onCpu) {
    return std::format("Not compared: only the {} ran", onCpu ? "CPU" : "GPU");
}

std::string describeWorst(const DifferingBin& worst) {
    const auto text = [&](std::uint64_t bits) {
        const std::string number = formatElement(bits, worst.type);
        return formatOf(worst.type).isFloat() ? number : groupDigits(number);
    };
    return std::format("The worst is {}, with {} in place of {}.", formatPlace(worst.place),
                       text(worst.observed), text(worst.reference));
}

std::string describeQuantity(const Result& result) {
    const Reduce reduce = result.primary().histogram.reduce;
    if (reduce == Reduce::Count) {
        return "rows per bin";
    }
    return std::format("{} of {}", nameOf(reduce),
                       result.file ? columnName(*result.file, io::weightColumn) : "weight");
}

std::string evidence(const Result& result) {
    if (!result.gpuFailure.empty()) {
        return result.device ? result.gpuFailure : std::format("{} {}", result.gpuFailure, gpuAdvice);
    }
    const Ledger& ledger = result.primary().histogram.ledger;
    const std::string bins = counted(shapeOf(result.binning).bins(), "bin");
    if (result.difference && result.difference->worst) {
        const Difference& difference = *result.difference;

        return std::format("{} of {} {}: {} missing, {} surplus. {}", grouped(difference.bins), bins,
                           difference.bins == 1 ? "differs" : "differ", grouped(difference.missing),
                           grouped(difference.surplus), describeWorst(*difference.worst));
    }
    std::string text = std::format("{} of {} binned", grouped(ledger.binned), counted(ledger.input, "row"));
    if (const auto& weights = result.primary().histogram.weights) {
        text += ", weighing " + formatWeight(weights->binned);
    }
    for (const LedgerLine& line :
         {LedgerLine{.label = "outside the range", .rows = ledger.outside()},
          LedgerLine{.label = "missing or not finite", .rows = ledger[Skip::NotFinite]},
          LedgerLine{.label = "unaccounted for", .rows = ledger.unaccounted()}}) {
        if (line.rows != 0) {
            text += std::format("; {} {}", grouped(line.rows), line.label);
        }
    }
    return text + '.';
}

std::string describeSource(const Result& result) {
    if (const auto* generated = std::get_if<GeneratedSpec>(&result.request.source)) {
        return describe(*generated);
    }
    std::string rows = counted(result.primary().histogram.ledger.input, "row");
    if (!result.file) {
        return rows;
    }
    if (result.file->titleLines != 0) {
        rows += " below " + counted(result.file->titleLines, "title line");
    }
    if (result.file->blankRows != 0) {
        rows += std::format(" (and {} blank)", grouped(result.file->blankRows));
    }
    return std::format("{}, {}, x = {}, y = {}{}",
                       printable(std::get<FileSpec>(result.request.source).path.filename().string()), rows,
                       columnName(*result.file, 0), columnName(*result.file, 1),
                       result.primary().histogram.reduce == Reduce::Count ? ""
                                                                          : ", " + describeQuantity(result));
}

std::string describeGrid(const Binning& binning) {
    const Shape shape = shapeOf(binning);
    const std::string size = std::format("{} × {}", shape.nx(), shape.ny());
    if (const auto* plane = std::get_if<PlaneBinning>(&binning)) {
        const Interval x = plane->x.interval();
        const Interval y = plane->y.interval();
        return std::format("{} bins, x from {:.15g} to {:.15g}, y from {:.15g} to {:.15g}", size, x.lo, x.hi,
                           y.lo, y.hi);
    }
    return std::format("{} shown as {}, ids by lower bound of x among {}", counted(shape.bins(), "segment"),
                       size, counted(std::get<LowerBoundBinning>(binning).edges().size(), "edge"));
}

std::string describeGpu(const Result& result) {
    return result.device ? std::format("{}, kernel {}", result.device->label(), result.request.kernel->name)
                         : "";
}

std::array<std::string, 2> axisLabels(const Result& result) {
    if (const auto* segments = std::get_if<LowerBoundBinning>(&result.binning)) {
        return {std::format("id div {}", segments->shape().ny()),
                std::format("id mod {}", segments->shape().ny())};
    }
    if (result.file) {
        return {columnName(*result.file, 0), columnName(*result.file, 1)};
    }
    return {"x", "y"};
}

std::string share(std::int64_t part, std::int64_t whole) {
    if (part == 0 || whole == 0) {
        return "0%";
    }
    const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
    if (percent < 0.1) {
        return "under 0.1%";
    }
    return percent > 99.9 && part < whole ? "over 99.9%" : std::format("{:.1f}%", percent);
}

std::string formatWeight(double weight) {
    const bool plain = weight == 0 || (std::abs(weight) >= 1e-4 && std::abs(weight) < 1e16);
    if (!plain) {
        return std::format("{}", weight);
    }
    std::array<char, 40> digits{};
    const std::string text(digits.data(),
                           std::to_chars(digits.begin(), digits.end(), weight, std::chars_format::fixed).ptr);
    const std::size_t point = std::min(text.find('.'), text.size());
    return groupDigits(text.substr(0, point)) + text.substr(point);
}

std::string duration(double seconds) {
    return seconds < 1 ? std::format("{:.1f} ms", seconds * 1000) : std::format("{:.2f} s", seconds);
}

std::array<LedgerLine, skipCount + 3> ledgerLines(const Ledger& ledger, const WeightLedger& weights) {
    const auto skipped = [&](std::string_view label, Skip reason) {
        return LedgerLine{.label = label,
                          .rows = ledger[reason],
                          .weight = weights.skipped[static_cast<std::size_t>(reason)]};
    };
    return {{{.label = "Input", .rows = ledger.input, .weight = weights.input},
             {.label = "Binned", .rows = ledger.binned, .weight = weights.binned},
             skipped("Below x", Skip::BelowX),
             skipped("Above x", Skip::AboveX),
             skipped("Below y", Skip::BelowY),
             skipped("Above y", Skip::AboveY),
             skipped("Not finite", Skip::NotFinite),
             skipped("Bad id", Skip::BadId),
             {.label = "Unaccounted", .rows = ledger.unaccounted(), .weight = weights.unaccounted}}};
}

} // namespace segscope
