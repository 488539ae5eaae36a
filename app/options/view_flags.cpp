#include "app/options/flags.h"
#include "app/options/values.h"
#include "core/support/named.h"

#include <format>

namespace segscope {

namespace {

template <class Choice>
void choose(Choice& choice, const RunFlags::Flag& flag, const auto& names, std::string_view noun) {
    if (flag) {
        // Either spelling will do.
        const QString name = QString::fromStdString(*flag)
                                 .toLower()
                                 .replace(QStringLiteral("gray"), QStringLiteral("grey"))
                                 .replace(QStringLiteral("ized"), QStringLiteral("ised"));
        choice = static_cast<Choice>(
            &findNamed(names, name == u"observed" ? "gpu" : name.toStdString(), noun) - names.data());
    }
}

} // namespace

View viewFrom(const RunFlags& flags) {
    View view{.title = QString::fromStdString(printable(flags.title.value_or(""))),
              .bare = flags.bare.has_value()};
    choose(view.panes, flags.pane, panesNames, "pane");
    choose(view.colouring.difference, flags.difference, differenceNames, "kind of difference");
    choose(view.colouring.colours, flags.colourMap, coloursNames, "colour map");
    choose(view.colouring.scale, flags.scale, scaleNames, "scale");
    choose(view.shade, flags.theme, shadeNames, "theme");
    if (flags.bare && (flags.window || flags.size || view.panes == Panes::Plots)) {
        throw InputError("--bare draws a whole heatmap with a pixel for each bin, so it cannot go with "
                         "--view, --size or --pane plots");
    }
    if (flags.limits) {
        view.colouring.limits = parseLimits(*flags.limits, "--limits");
    }
    if (flags.window) {
        view.window = parseRange(*flags.window, "--view");
        try {
            std::ignore = PlaneBinning(*view.window, Shape(1024, 1024));
        } catch (const InputError& error) {
            throw InputError(std::string("--view: ") + error.what());
        }
    }
    if (flags.size) {
        const Dimensions size = parseDimensions(*flags.size, "--size");
        if (size.size() != 2 || std::ranges::min(size) < 320 || std::ranges::max(size) > 8192) {
            throw InputError(
                std::format("--size: {} is not WIDTHxHEIGHT, each from 320 to 8,192", inQuotes(*flags.size)));
        }
        view.size = QSize(static_cast<int>(size[0]), static_cast<int>(size[1]));
    }
    return view;
}

} // namespace segscope
