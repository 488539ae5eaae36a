#pragma once

#include "app/options/options.h"
#include "app/run/result.h"

#include <QObject>

namespace segscope {

/// For the parts of the window that are functions, and so have no `tr` of their own.
[[nodiscard]] inline QString tr(const char* text) {
    return QObject::tr(text);
}

/// What only a result can tell of the document's source. The controls show it where the run leaves a choice
/// open.
struct RunFacts {
    std::optional<io::FileLayout> file{};
    std::vector<Interval> range = std::vector<Interval>(2); ///< of each axis, before any zoom
    std::array<bool, 2> times{};
    Shape bins{256, 256};
    bool zoomed = false; ///< the visible range was binned in place of the run's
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

    void open(const Run& run);
    /// On the device that the user has chosen, and with the colours as they are.
    void open(Request request);
    /// An edit that throws changes nothing, and is signalled as refused.
    void edit(Scope scope, const Edit& change);
    void learn(const RunResult& result);

Q_SIGNALS:
    /// After any of the three that follow, and when facts are learned.
    void changed();
    void opened();
    void requestEdited();
    void viewEdited();
    void refused(const QString& message);

private:
    Run run_;
    RunFacts facts_;
    std::optional<gpu::UserKernel> shader_;
};

/// The range that a request names. Empty where it names none.
[[nodiscard]] std::vector<Interval> rangeOf(const Request& request);

/// A `Spelling` that names the option's control, or its flag if the window has none.
[[nodiscard]] std::string asControl(std::string_view name, std::string_view value);

} // namespace segscope
