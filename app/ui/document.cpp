#include "app/ui/document.h"

#include "app/run/wording.h"

#include <format>

namespace segscope {

void Document::open(const Run& run) {
    run_ = run;
    facts_ = {};
    if (run.request.shader() != nullptr) {
        shader_ = *run.request.shader();
    }
    Q_EMIT opened();
    Q_EMIT changed();
}

void Document::open(Request request) {
    request.device = run_.request.device;
    View view{.colouring = run_.view.colouring};
    view.colouring.limits.reset();
    open(Run{.request = std::move(request), .view = view});
}

void Document::edit(Scope scope, const Edit& change) {
    Run edited = run_;
    try {
        change(edited);
    } catch (const InputError& error) {
        Q_EMIT refused(QString::fromUtf8(error.what()));
        return;
    }
    // A new range is meant to be seen.
    if (rangeOf(edited.request) != rangeOf(run_.request)) {
        edited.view.window.reset();
    }
    run_ = std::move(edited);
    Q_EMIT scope == Scope::Request ? requestEdited() : viewEdited();
    Q_EMIT changed();
}

void Document::learn(const RunResult& result) {
    facts_.file = result.file;
    facts_.times = {result.isTime(0), result.isTime(1)};
    facts_.bins = result.shape();
    facts_.zoomed = rangeOf(result.request) != rangeOf(run_.request);
    if (const std::vector<UniformAxis> axes = result.axes();
        !axes.empty() && (!facts_.zoomed || axes.size() != facts_.range.size())) {
        facts_.range.resize(axes.size());
        std::ranges::transform(axes, facts_.range.begin(), &UniformAxis::interval);
    }
    Q_EMIT changed();
}

std::vector<Interval> rangeOf(const Request& request) {
    const auto* axes = std::get_if<AxesSpec>(&request.grid);
    return axes != nullptr ? axes->range : std::vector<Interval>();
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
