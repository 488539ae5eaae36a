#include "app/ui/document.h"

#include "app/options/flags.h"
#include "app/run/wording.h"
#include "core/io/query/query.h"

#include <QRegularExpression>

#include <format>

namespace segscope {
namespace {

constexpr std::size_t mostUndos = 500;
/// Turns of the wheel, or presses of a key, that are closer together than this are one gesture.
constexpr double gestureSeconds = 0.5;

void forgetZoom(Run& run) {
    run.view.window.reset();
    if (auto* axes = std::get_if<AxesSpec>(&run.request.grid)) {
        axes->zoom.reset();
    }
}

bool hasSameRows(const Request& a, const Request& b) {
    const auto* one = std::get_if<FileSpec>(&a.source);
    const auto* other = std::get_if<FileSpec>(&b.source);
    return one == nullptr || other == nullptr ||
           std::tie(one->options.where, one->versus, one->versusWhere) ==
               std::tie(other->options.where, other->versus, other->versusWhere);
}

/// Categories are numbered among the rows that are kept, so with other rows a position means another.
void forgetCategories(Run& run, const RunFacts& facts) {
    auto* axes = std::get_if<AxesSpec>(&run.request.grid);
    for (std::size_t axis = 0; axes != nullptr && axis < maxAxes; ++axis) {
        if (facts.categories[axis]) {
            forgetPlace(run);
            if (axis < axes->range.size()) {
                axes->range[axis].reset();
            }
        }
    }
}

Flags flagsOfRequest(const Request& request) {
    return flagsOf({.request = request});
}

/// Whole numbers are shown as such, and not by the edges of their bins.
Interval shownRangeOf(const Axis& axis) {
    const double half = axis.integer() != nullptr && axis.bins() > 1 ? 0.5 : 0;
    return {.lo = axis.interval().lo + half, .hi = axis.interval().hi - half};
}

} // namespace

std::optional<Range> Document::zoom() const {
    const auto* axes = std::get_if<AxesSpec>(&run_.request.grid);
    return axes != nullptr ? axes->zoom : std::nullopt;
}

void Document::remember() {
    past_.push_back({.run = run_, .facts = facts_});
    if (past_.size() > mostUndos) {
        past_.pop_front();
    }
    future_.clear();
}

void Document::open(const Run& run) {
    if (std::exchange(isShown_, false)) {
        beforeOpening_ = {.state = {.run = run_, .facts = facts_}, .past = past_, .future = future_};
    }
    if (std::exchange(isOpen_, true)) {
        remember();
    }
    run_ = run;
    facts_ = {};
    gesture_ = nullptr;
    if (run.request.shader() != nullptr) {
        shader_ = *run.request.shader();
    }
    Q_EMIT opened();
    Q_EMIT changed();
}

void Document::open(Request request) {
    request.device = run_.request.device;
    // A faulty kernel, a shader or an audit is there to be compared.
    if (request.hasBuiltInKernel() && nameOf(request.subject) == gpu::exactKernel().name &&
        !std::holds_alternative<PartsSpec>(request.source)) {
        request.engines = run_.request.engines;
    }
    const Colouring& colours = run_.view.colouring;
    const View view{
        .colouring = {.difference = colours.difference, .colours = colours.colours, .scale = colours.scale}};
    open(forExploring({.request = std::move(request), .view = view}));
}

bool Document::abandonOpening() {
    std::optional<History> before = std::exchange(beforeOpening_, std::nullopt);
    if (!before) {
        return false;
    }
    run_ = std::move(before->state.run);
    facts_ = std::move(before->state.facts);
    past_ = std::move(before->past);
    future_ = std::move(before->future);
    isShown_ = true;
    Q_EMIT changed();
    return true;
}

void Document::edit(Scope scope, const Edit& change, const void* gesture) {
    Run edited = run_;
    try {
        change(edited);
    } catch (const InputError& error) {
        Q_EMIT refused(QString::fromUtf8(error.what()));
        return;
    }
    // A new range is meant to be seen.
    if (rangeOf(edited.request) != rangeOf(run_.request) && edited.view.window == run_.view.window) {
        forgetZoom(edited);
    }
    if (!hasSameRows(edited.request, run_.request)) {
        forgetCategories(edited, facts_);
    }
    if (flagsOf(edited) != flagsOf(run_)) {
        const bool quickly = std::exchange(sinceEdit_, {}).seconds() < gestureSeconds;
        if (std::exchange(gesture_, gesture) != gesture || gesture == nullptr || !(quickly || held_)) {
            remember();
        }
    }
    run_ = std::move(edited);
    Q_EMIT scope == Scope::Request ? requestEdited() : viewEdited();
    Q_EMIT changed();
}

void Document::setHeld(bool held) {
    if (std::exchange(held_, held) != held) {
        gesture_ = nullptr;
        Q_EMIT heldChanged();
    }
}

void Document::travel(std::deque<State>& from, std::deque<State>& to) {
    if (from.empty()) {
        return;
    }
    const State left{.run = std::exchange(run_, from.back().run),
                     .facts = std::exchange(facts_, from.back().facts)};
    from.pop_back();
    to.push_back(left);
    beforeOpening_.reset();
    gesture_ = nullptr;
    if (left.run.request.source.index() != run_.request.source.index() ||
        left.run.request.files() != run_.request.files()) {
        isShown_ = false;
        Q_EMIT opened();
    } else {
        Q_EMIT flagsOfRequest(left.run.request) != flagsOfRequest(run_.request) ? requestEdited()
                                                                                : viewEdited();
    }
    Q_EMIT changed();
}

void Document::learn(const RunResult& result) {
    const std::vector<Axis> axes = result.axes();
    facts_.columns = result.file ? result.file->columns : std::vector<io::ColumnInfo>();
    facts_.choices = result.file ? result.file->choices() : io::ColumnChoice();
    facts_.times = {result.isTime(0), result.isTime(1)};
    facts_.categories = {!axes.empty() && axes[0].categories(), axes.size() > 1 && axes[1].categories()};
    facts_.bins = result.shape();
    facts_.unread = false;
    isShown_ = true;
    beforeOpening_.reset();
    const auto* asked = std::get_if<AxesSpec>(&result.request.grid);
    if (!axes.empty() && (asked == nullptr || !asked->zoom || axes.size() != facts_.range.size() ||
                          facts_.range == RunFacts{}.range)) {
        facts_.range.resize(axes.size());
        std::ranges::transform(axes, facts_.range.begin(), shownRangeOf);
    }
    if (auto* spec = std::get_if<FileSpec>(&run_.request.source);
        spec != nullptr && spec->options.suggests && result.file) {
        spec->options.suggests = false;
        spec->options.columns = facts_.choices;
        const bool onEarth = axes.size() > 1 && axes[1].interval().lo >= -91 && axes[1].interval().hi <= 91;
        if (run_.view.aspect == Aspect::Auto && onEarth &&
            io::isLongitudeAndLatitude(result.labels[0].name, result.labels[1].name)) {
            run_.view.aspect = Aspect::Geo;
        }
    }
    Q_EMIT changed();
}

void Document::learnOfFailure() {
    facts_.unread = facts_.columns.empty();
    Q_EMIT changed();
}

AxisRanges rangeOf(const Request& request) {
    const auto* axes = std::get_if<AxesSpec>(&request.grid);
    return axes != nullptr && std::ranges::any_of(axes->range, &std::optional<Interval>::has_value)
               ? axes->range
               : AxisRanges();
}

void forgetPlace(Run& run) {
    forgetZoom(run);
    run.view.selection.reset();
}

QString withControls(const QString& message) {
    QString text = QString::fromStdString(spelled(message.toStdString(), asControl));
    const QRegularExpression flag(QStringLiteral(R"((?<![^\s(])--([a-z][a-z-]*)(?![\w./]))"));
    for (qsizetype from = 0; flag.match(text, from).hasMatch();) {
        const QRegularExpressionMatch match = flag.match(text, from);
        const QString control = QString::fromStdString(asControl(match.captured(1).toStdString(), {}));
        text.replace(match.capturedStart(), match.capturedLength(), control);
        from = match.capturedStart() + control.size();
    }
    return text;
}

std::string asControl(std::string_view name, std::string_view value) {
    const Option* option = findOption(name);
    if (option == nullptr || option->label.empty()) {
        return asFlag(name, value);
    }
    std::string label(option->label);
    std::erase(label, '&');
    return std::format("‘{}{}{}’", label, value.empty() ? "" : ": ", value);
}

} // namespace segscope
