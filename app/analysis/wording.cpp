#include "app/analysis/wording.h"

#include "core/text.h"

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
    if (difference.bins > 0) {
        return std::format("The GPU put {} in the wrong bin", counted(difference.missing, "contribution"));
    }
    return "The bins agree, but the ledgers do not";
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
    return std::format("Not compared: only the {} ran", result.reference ? "CPU" : "GPU");
}

std::string evidence(const Result& result) {
    if (!result.gpuFailure.empty()) {
        return result.device ? result.gpuFailure : std::format("{} {}", result.gpuFailure, gpuAdvice);
    }
    const Ledger& ledger = result.primary().histogram.ledger;
    const std::string bins = counted(shapeOf(result.binning).bins(), "bin");
    if (result.difference && result.difference->worst) {
        const Difference& difference = *result.difference;
        const DifferingBin& worst = *difference.worst;
        return std::format(
            "{} of {} {}: {} missing, {} surplus. The worst is [{}, {}], with {} in place of {}.",
            grouped(difference.bins), bins, difference.bins == 1 ? "differs" : "differ",
            grouped(difference.missing), grouped(difference.surplus), worst.x, worst.y,
            grouped(worst.observed), grouped(worst.reference));
    }
    std::string text = std::format("{} of {} binned", grouped(ledger.binned), counted(ledger.input, "row"));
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
    const auto label = [&](std::size_t axis) {
        return printable(io::columnLabel(result.file->columns, result.file->chosen[axis]));
    };
    if (result.file->titleLines != 0) {
        rows += " below " + counted(result.file->titleLines, "title line");
    }
    if (result.file->blankRows != 0) {
        rows += std::format(" (and {} blank)", grouped(result.file->blankRows));
    }
    return std::format("{}, {}, x = {}, y = {}",
                       printable(std::get<FileSpec>(result.request.source).path.filename().string()), rows,
                       label(0), label(1));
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
        return {printable(io::columnLabel(result.file->columns, result.file->chosen[0])),
                printable(io::columnLabel(result.file->columns, result.file->chosen[1]))};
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

std::string duration(double seconds) {
    return seconds < 1 ? std::format("{:.1f} ms", seconds * 1000) : std::format("{:.2f} s", seconds);
}

std::array<LedgerLine, skipCount + 3> ledgerLines(const Ledger& ledger) {
    return {{{.label = "Input", .rows = ledger.input},
             {.label = "Binned", .rows = ledger.binned},
             {.label = "Below x", .rows = ledger[Skip::BelowX]},
             {.label = "Above x", .rows = ledger[Skip::AboveX]},
             {.label = "Below y", .rows = ledger[Skip::BelowY]},
             {.label = "Above y", .rows = ledger[Skip::AboveY]},
             {.label = "Not finite", .rows = ledger[Skip::NotFinite]},
             {.label = "Bad id", .rows = ledger[Skip::BadId]},
             {.label = "Unaccounted", .rows = ledger.unaccounted()}}};
}

} // namespace segscope
