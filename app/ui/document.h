#pragma once

#include "app/options/options.h"
#include "app/run/result.h"
#include "core/support/stopwatch.h"

#include <QObject>

#include <deque>

namespace segscope {

/// For the parts of the window that are functions, and so have no `tr` of their own.
[[nodiscard]] inline QString tr(const char* text) {
    return QObject::tr(text);
}

/// What only a result can tell of the document's source. The controls show it where the run leaves a choice
/// open.
struct RunFacts {
    std::vector<io::ColumnInfo> columns{};
    io::ColumnChoice choices{};                             ///< that ask for the same x, y and weight
    std::vector<Interval> range = std::vector<Interval>(2); ///< of each axis, before any zoom
    std::array<bool, 2> times{};
    std::array<bool, 2> categories{};
    Shape bins{256, 256};
    bool unread = false; ///< the file has failed, perhaps for want of a setting
};

/// The window's one copy of the run and its view. Widgets show it and ask for edits, and keep nothing of it
/// themselves.
class Document final : public QObject {
    Q_OBJECT

public:
    enum class Scope : bool { Request, View };
    /// It may throw InputError.
    using Edit = std::function<void(Run&)>;

    [[nodiscard]] const Run& run() const { return run_; }
    [[nodiscard]] const Request& request() const { return run_.request; }
    /// Null where the source is of another kind.
    template <class Spec>
    [[nodiscard]] const Spec* source() const {
        return std::get_if<Spec>(&run_.request.source);
    }
    [[nodiscard]] const View& view() const { return run_.view; }
    [[nodiscard]] const RunFacts& facts() const { return facts_; }
    /// The user's last one, which stays on offer after they choose a built-in kernel.
    [[nodiscard]] const std::optional<gpu::UserKernel>& shader() const { return shader_; }

    /// The range that is binned in place of the run's, after a pan or a zoom.
    [[nodiscard]] std::optional<Range> zoom() const;

    void open(const Run& run);
    /// With the window's own defaults, on the engines and the device that the user has chosen, and with the
    /// colours as they are.
    void open(Request request);
    /// Goes back to the run on screen, as if the `open` that has failed had never been. False where there is
    /// none, or undo has been used since.
    bool abandonOpening();

    /// An edit that throws changes nothing, and is signalled as refused. Edits of one `gesture` are undone
    /// together, while they follow quickly or the document is held.
    void edit(Scope scope, const Edit& change, const void* gesture = nullptr);
    /// While a slider or a plot is being dragged.
    void setHeld(bool held);
    [[nodiscard]] bool isHeld() const { return held_; }

    [[nodiscard]] bool canUndo() const { return !past_.empty(); }
    [[nodiscard]] bool canRedo() const { return !future_.empty(); }
    void undo() { travel(past_, future_); }
    void redo() { travel(future_, past_); }

    /// It also names the columns that were left to the window to choose.
    void learn(const RunResult& result);
    void learnOfFailure();

Q_SIGNALS:
    /// After any of the three that follow, and when facts are learned.
    void changed();
    void opened();
    void requestEdited();
    void viewEdited();
    void heldChanged();
    void refused(const QString& message);

private:
    struct State {
        Run run;
        RunFacts facts;
    };

    struct History {
        State state;
        std::deque<State> past;
        std::deque<State> future;
    };

    void remember();
    void travel(std::deque<State>& from, std::deque<State>& to);

    Run run_;
    RunFacts facts_;
    std::optional<gpu::UserKernel> shader_;
    bool isOpen_ = false;
    bool isShown_ = false; ///< what was opened last has had a result
    std::optional<History> beforeOpening_;
    std::deque<State> past_;
    std::deque<State> future_;
    const void* gesture_ = nullptr;
    Stopwatch sinceEdit_;
    bool held_ = false;
};

/// The range that a request names. Empty where it names none.
[[nodiscard]] AxisRanges rangeOf(const Request& request);

/// Goes back to the whole grid, with nothing selected, since the axes are about to mean something else.
void forgetPlace(Run& run);

/// A `Spelling` that names the option's control, or its flag if the window has none.
[[nodiscard]] std::string asControl(std::string_view name, std::string_view value);

/// A message with each parameter or flag that it names put as its control.
[[nodiscard]] QString withControls(const QString& message);

} // namespace segscope
