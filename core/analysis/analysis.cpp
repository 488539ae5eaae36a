#include "core/analysis/analysis.h"

#include "core/analysis/notes.h"
#include "core/audit/flow.h"
#include "core/audit/honest_rounding.h"
#include "core/cpu/engine.h"
#include "core/diagnosis/diagnosis.h"
#include "core/histogram/cells.h"
#include "core/histogram/deviation.h"
#include "core/support/error.h"
#include "core/support/side_by_side.h"
#include "core/support/stopwatch.h"

#include <format>

namespace segscope {
namespace {

Diagnosis unexplained(std::string explanation) {
    return {
        .findings = {{.cause = Cause::Unexplained,
                      .explanation = std::move(explanation),
                      .fix = "Run segscope's self-test on this device, and try another backend or driver.",
                      .confidence = Confidence::Unexplained}}};
}

/// For two exact engines that differ. There is always a finding.
Diagnosis diagnoseEngine(const Problem& problem, const Answer& reference, const Answer& observed,
                         const Progress& progress) {
    // Counts tell more than sums do, and nothing rounds them.
    const bool byCounts =
        observed.counts && (reference.counts != observed.counts || reference.reduce != Reduce::Sum);
    std::optional<diagnosis::Rows> rows = rowsOf(problem, byCounts);
    if (!rows) {
        return unexplained("Only segment sums of up to 2^26 elements can be replayed with known faults.");
    }
    const Values found = byCounts ? observed.counts->values : observed.shown().values;
    Diagnosis diagnosis = diagnose({.rows = std::move(*rows),
                                    .observed = numbersOf<double>(found),
                                    .shape = layoutOf(problem),
                                    .precision = precisionOf(found.type),
                                    .integers = !formatOf(found.type).isFloat()},
                                   progress);
    if (diagnosis.findings.empty()) {
        return unexplained(
            observed.counts
                ? "Every bin has the right rows, and no known fault changes only its value or the ledger."
                : "The sums differ by no more than rounding, which no known fault of an exact kernel does.");
    }
    return diagnosis;
}

void checkHasPartial(const ops::Operation& operation) {
    const auto* scatter = std::get_if<ops::Scatter>(&operation.step);
    if (scatter == nullptr) {
        throw InputError(
            std::format("{} adds nothing up, so it has no partial result to merge", operation.name));
    }

    // An audit's reference takes its type and its reduction from the values, so two parts need not agree.
    if (operation.name.empty() && !scatter->skipsNotFinite) {
        throw InputError("an audit of ids has no partial result to merge; save one from the ids alone");
    }
    if (operation.lowering) {
        throw InputError(
            "a scatter with an axis, offsets, an initial output or the like has no partial result to merge");
    }
}

/// For an output that has no exact cause, and whose shape would also fit a scatter along another axis.
void raiseRivalAxis(const ops::SegmentArrays& arrays, Finding& last) {
    if (!arrays.rivalDim) {
        return;
    }
    if (arrays.width == 1) {
        throw InputError(std::format("the output does not match flat ids, and has the shape of a scatter_add "
                                     "along axis {0}; add " PARAMETER(
                                         "dim {0}") ", or for flat ids the number of " PARAMETER("segments"),
                                     *arrays.rivalDim),
                         "dim");
    }
    last.fix += std::format(
        " The shapes would also fit a scatter along axis {0}; if it is one, audit it with " PARAMETER(
            "dim {0}") ".",
        *arrays.rivalDim);
}

/// What the engines run. For a product they only count the rows, and the audit multiplies.
Problem forEngines(Problem problem, const Subject& subject) {
    auto* histogram = std::get_if<HistogramProblem>(&problem);
    auto* scatter =
        histogram != nullptr ? nullptr : std::get_if<ops::Scatter>(&std::get<ops::Operation>(problem).step);
    const bool product = histogram != nullptr ? histogram->points.reduce() == Reduce::Prod
                                              : scatter != nullptr && scatter->reduce == Reduce::Prod;
    if (product && !std::holds_alternative<ObservedArray>(subject)) {
        throw InputError("a product has no exact form, so " PARAMETER(
                             "reduce prod") " is only for an audit of a saved output",
                         "reduce");
    }
    if (product && histogram != nullptr) {
        histogram->points = histogram->points.reducedBy(Reduce::Count);
    } else if (product) {
        scatter->reduce = Reduce::Count;
    }
    return problem;
}

class Analysis {
public:
    /// `solved` is the problem as `forEngines` gives it.
    Analysis(const Problem& problem, const Problem& solved, const AnalysisOptions& options)
        : problem_(problem),
          histogram_(std::get_if<HistogramProblem>(&solved)),
          operation_(std::get_if<ops::Operation>(&solved)),
          options_(options),
          result_{.problem = problem,
                  .binning = histogram_ != nullptr ? std::optional(histogram_->binning) : std::nullopt,
                  .operatorName = operation_ != nullptr ? operation_->name : ""} {}

    Result run(const Subject& subject) && {
        const bool survives = options_.survivesFailure && options_.withReference;
        if (!survives) {
            std::visit([this](const auto& each) { open(each); }, subject);
        }
        const Stopwatch watch;
        const Progress progress =
            during(options_.progress, result_.isOperator() ? "Running on the CPU" : "Binning on the CPU");
        // By itself, the CPU may do without reading the values beforehand.
        if (!std::holds_alternative<std::monostate>(subject) || options_.keepsPartial || !options_.rounds) {
            CellPlan& plan = plan_.emplace(histogram_ != nullptr
                                               ? planCells(histogram_->points, histogram_->binning, progress)
                                               : planCells(*operation_, progress));
            plan.keepsPartial = options_.keepsPartial;
            plan.rounds = options_.rounds;
        }
        planSeconds_ = watch.seconds();

        const auto* engine = std::get_if<Engine>(&subject);
        try {
            // Whoever watches previews wants the reference first, and may hold the engine back.
            if (options_.withReference && !options_.preview && engine != nullptr && engine->runsBesideCpu &&
                engine->runsBesideCpu()) {
                runBeside(*engine);
            } else {
                makeReference(progress, std::holds_alternative<ObservedArray>(subject));
                std::visit([this](const auto& each) { check(each); }, subject);
            }
        } catch (const SubjectFailure& failure) {
            if (!survives) {
                throw;
            }
            result_.failure = failure.what();
        }
        for (std::optional<Side>* side : {&result_.reference, &result_.observed}) {
            if (histogram_ != nullptr && side->has_value() && options_.fitsMoments) {
                (*side)->fit = fitMoments((*side)->answer.rowCounts(), histogram_->binning);
            }
        }
        return std::move(result_);
    }

private:
    void makeReference(const Progress& progress, bool forAudit) {
        if (options_.withReference) {
            result_.reference = sideOf(Role::Reference, [&] { return solveOnCpu(progress, forAudit); });
        }
    }

    /// An engine stays on the thread that opened it, so the reference goes to another.
    void runBeside(const Engine& engine) {
        open(engine);
        std::optional<Side> observed;
        runSideBySide(
            during(options_.progress,
                   result_.isOperator() ? "Running on both engines" : "Binning on both engines"),
            [&](const Progress& progress) {
                observed = sideOf(Role::Observed, [&] { return solveOn(engine, progress); });
            },
            [&](const Progress& progress) { makeReference(progress, false); });
        result_.observed = std::move(observed);
        compareEngines();
    }

    template <class Kind>
    void open(const Kind& subject) {
        if constexpr (requires { subject.open; }) {
            subject.open();
            result_.onGpu = true;
        }
    }

    /// Shows the reference, since the subject may take a while.
    void begin(const auto& subject) {
        if (options_.preview && result_.reference) {
            options_.preview(result_);
        }
        open(subject);
    }

    [[nodiscard]] Answer solveOnCpu(const Progress& progress, bool forAudit) const {
        Stopwatch sincePreview;
        double wait = 0.1;
        cpu::Options cpu{.onChunk = [&](const cpu::Peek& peek) {
            if (options_.preview && sincePreview.seconds() > wait) {
                const Stopwatch cost;
                Result part = result_;
                part.reference = {.answer = peek()};
                options_.preview(std::move(part));
                // Previews take no more than a tenth of the time.
                wait = std::max(0.2, 10 * cost.seconds());
                sincePreview = {};
            }
        }};
        if (wantsDeviation()) {
            return binDeviation(histogram_->points, histogram_->binning,
                                [&](const Source& points, const CellPlan& plan) {
                                    return cpu::bin(points, histogram_->binning, progress, {}, plan);
                                });
        }
        if (histogram_ != nullptr) {
            return cpu::bin(histogram_->points, histogram_->binning, progress, cpu, plan_);
        }
        if (forAudit) {
            cpu.chunkRows = std::size_t{1} << 20U;
            cpu.cellBytes = workingBytes(static_cast<std::uint32_t>(elementCount(operation_->resultShape))) /
                            2; // as much again may go to the threads' own cells
        }
        return cpu::run(*operation_, progress, cpu, plan_);
    }

    [[nodiscard]] bool wantsDeviation() const {
        return histogram_ != nullptr && histogram_->points.reduce() == Reduce::Std;
    }

    [[nodiscard]] Answer solveOn(const Engine& engine, const Progress& progress) const {
        if (!wantsDeviation()) {
            CellPlan plan = plan_.value_or(CellPlan{});
            plan.keepsPartial = plan.keepsPartial && !options_.withReference;
            return engine.solve(problem_, plan, progress);
        }
        return binDeviation(
            histogram_->points, histogram_->binning, [&](const Source& points, const CellPlan& plan) {
                return engine.solve(HistogramProblem{.points = points, .binning = histogram_->binning}, plan,
                                    progress);
            });
    }

    /// Both engines use the plan, so both are charged for it.
    [[nodiscard]] Side sideOf(Role role, const auto& solve) const {
        const Stopwatch watch;
        Side side{.answer = solve()};
        side.seconds = planSeconds_ + watch.seconds();
        if (operation_ != nullptr) {
            ops::undoLowering(*operation_, side.answer);
        }
        using enum ops::BadIndices;
        if (side.answer.dropped.bad != 0 &&
            (operation_->badIndices == Error ||
             (operation_->badIndices == Default && role == Role::Reference))) {
            throw InputError(
                std::format("{}: {}; " PARAMETER("bad-indices ignore") " drops them and applies the rest",
                            operation_->name, ops::describeBadIndices(*operation_, side.answer.dropped)),
                "bad-indices");
        }
        return side;
    }

    void check(std::monostate /*nothing*/) {}

    void check(const Engine& engine) {
        begin(engine);
        const Progress progress =
            during(options_.progress, result_.isOperator() ? "Running on the GPU" : "Binning on the GPU");
        result_.observed = sideOf(Role::Observed, [&] { return solveOn(engine, progress); });
        compareEngines();
    }

    void compareEngines() {
        const std::optional<Side>& reference = result_.reference;
        const std::optional<Side>& observed = result_.observed;
        if (reference && observed &&
            result_.difference.emplace(compare(reference->answer, observed->answer)).any()) {
            result_.diagnosis = diagnoseEngine(problem_, reference->answer, observed->answer,
                                               during(options_.progress, "Diagnosing"));
        }
    }

    void check(const ForeignKernel& kernel) {
        begin(kernel);
        const diagnosis::Rows rows = diagnosis::asIds(replayableRows());
        if (!rows.reduction.isPlainSum()) {
            throw InputError("a shader of your own makes only counts and sums, with no initial output",
                             "reduce");
        }
        const Stopwatch watch;
        ObservedArray observed = kernel.run(rows);
        if (histogram_ != nullptr) {
            observed.array.shape = histogram_->binning.shape();
        }
        judgeOutput(rows, observed, watch.seconds());
    }

    void check(const ObservedArray& observed) { judgeOutput(replayableRows(), observed, 0); }

    [[nodiscard]] diagnosis::Rows replayableRows() const {
        std::optional<diagnosis::Rows> rows = rowsOf(problem_);
        if (!rows || !result_.primary().answer.counts) {
            throw InputError("only a histogram or a scatter can be audited");
        }
        return std::move(*rows);
    }

    void judgeOutput(const diagnosis::Rows& rows, const ObservedArray& observed, double seconds) {
        const double referenceSeconds = result_.primary().seconds;
        // The reference is handed over, so that an array that the judge replaces is freed at once.
        Answer reference = result_.primary().answer;
        result_.reference.reset();
        const Progress progress = during(options_.progress, "Diagnosing");
        const OutputOrder order = orderOf(problem_, observed.array.shape);
        const diagnosis::Evidence evidence =
            evidenceFor(rows, layoutOf(problem_), observed, order, options_.tolerance);
        ObservedArray bins = observed;
        bins.array =
            order.toOwn(order.border != 0 ? withoutBorder(observed.array, order.shape) : observed.array);
        Judgement judgement = judge(evidence, std::move(reference), bins, options_.tolerance, progress);
        if (order.border != 0) {
            judgeBorder(judgement, evidence, observed, histogram_->layout.yFirst, options_.tolerance,
                        progress);
        }
        if (rows.arrays && judgement.difference.any() && !judgement.diagnosis.trace) {
            raiseRivalAxis(*rows.arrays, judgement.diagnosis.findings.back());
        }
        result_.foreign = {.type = observed.type,
                           .shape = Dimensions(observed.array.shape.begin(),
                                               observed.array.shape.end() - (observed.isComplex() ? 1 : 0)),
                           .tolerated = judgement.tolerated,
                           .order = order,
                           .sensitivity = judgement.sensitivity,
                           .notes = judgement.difference.any()
                                        ? std::vector<std::string>()
                                        : notesOn(judgement, evidence, options_.tolerance)};
        result_.reference = {.answer = std::move(judgement.reference), .seconds = referenceSeconds};
        result_.observed = {.answer = std::move(judgement.observed), .seconds = seconds};
        result_.difference = std::move(judgement.difference);
        result_.diagnosis = std::move(judgement.diagnosis);
    }

    const Problem& problem_;
    const HistogramProblem* histogram_;
    const ops::Operation* operation_;
    const AnalysisOptions& options_;
    Result result_;
    std::optional<CellPlan> plan_;
    double planSeconds_ = 0;
};

} // namespace

Result analyze(const Problem& problem, const Subject& subject, const AnalysisOptions& options) {
    if (const Tolerance& tolerance = options.tolerance; !(tolerance.relative.value_or(0) >= 0) ||
                                                        !(tolerance.absolute.value_or(0) >= 0) ||
                                                        (tolerance.exact && tolerance.isNumeric())) {
        throw InputError("a tolerance is either exact, or has numbers of 0 or more", "tolerance");
    }
    if (const auto* operation = std::get_if<ops::Operation>(&problem);
        operation != nullptr && options.keepsPartial) {
        checkHasPartial(*operation);
    }
    if (const auto* histogram = std::get_if<HistogramProblem>(&problem);
        histogram != nullptr && histogram->points.reduce() == Reduce::Std) {
        if (options.keepsPartial) {
            throw InputError(
                "a standard deviation has no partial result to merge; bin all the files in one run",
                "reduce");
        }
        if (!std::holds_alternative<std::monostate>(subject) && !std::holds_alternative<Engine>(subject)) {
            throw InputError("a standard deviation cannot be audited; audit its sums", "reduce");
        }
    }
    return Analysis(problem, forEngines(problem, subject), options).run(subject);
}

} // namespace segscope
