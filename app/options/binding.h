#pragma once

#include "app/options/options.h"
#include "core/support/named.h"

#include <format>

/// The means by which options.cpp ties an option to a member of a run.
namespace segscope::binding {

/// Null where the run has no such settings, as a run on generated samples has no `FileSpec`.
template <class Settings>
auto* find(auto& run) {
    if constexpr (std::is_same_v<Settings, View>) {
        return &run.view;
    } else if constexpr (std::is_same_v<Settings, Request>) {
        return &run.request;
    } else if constexpr (std::is_same_v<Settings, gpu::UserKernel>) {
        return std::get_if<Settings>(&run.request.subject);
    } else if constexpr (std::is_same_v<Settings, AxesSpec>) {
        return run.request.hasPoints() ? std::get_if<Settings>(&run.request.grid) : nullptr;
    } else {
        return std::get_if<Settings>(&run.request.source);
    }
}

/// Throws InputError, saying why the option has no place in this run.
template <class Settings>
Settings& need(Run& run, std::string_view field) {
    if (Settings* settings = find<Settings>(run)) {
        return *settings;
    }
    std::string_view cause = "needs a FILE";
    if constexpr (std::is_same_v<Settings, gpu::UserKernel>) {
        cause = "is for a shader of your own, as in --kernel my.comp";
    } else if (find<PartsSpec>(run) != nullptr) {
        cause = "cannot change partial results";
    } else if (std::is_same_v<Settings, ArraysSpec>) {
        cause = "needs --ids; points take --weight and --bins";
    } else if (find<ArraysSpec>(run) != nullptr) {
        cause = "is for points, and cannot go with --ids";
    } else if (std::is_same_v<Settings, GeneratedSpec>) {
        cause = "is for generated samples, and cannot go with a FILE";
    } else if (std::is_same_v<Settings, AxesSpec>) {
        cause = "cannot change this scenario's segments; for the fault on a grid of your own, use --kernel";
    }
    throw InputError(std::format("{} {}", field, cause));
}

template <class Settings, class Member>
Settings ownerOf(Member Settings::*);

/// For the member at the end of a path of member pointers. `parse(text, field)` gives its value, and
/// `format(value)` its flag. A std::optional that is empty has no flag.
template <auto First, auto... Rest>
Binding to(auto parse, auto format) {
    using Settings = decltype(ownerOf(First));
    return {.read =
                [parse](Run& run, const Flag& text, std::string_view field) {
                    auto& member = ((need<Settings>(run, field).*First).*....*Rest);
                    const Settings fresh{};
                    member = ((fresh.*First).*....*Rest);
                    if (text) {
                        member = parse(*text, field);
                    }
                },
            .write = [format](const Run& run) -> Flag {
                const Settings* settings = find<Settings>(run);
                if (settings == nullptr) {
                    return std::nullopt;
                }
                const auto& member = ((settings->*First).*....*Rest);
                if constexpr (requires { member.has_value(); }) {
                    return member ? Flag(format(*member)) : std::nullopt;
                } else {
                    return format(member);
                }
            }};
}

template <auto... Path>
Binding toSwitch() {
    return to<Path...>([](std::string_view /*text*/, std::string_view /*field*/) { return true; },
                       [](bool on) { return on ? Flag("") : std::nullopt; });
}

/// For one of a table's entries, by its name. `valueOf(entry)` is what the member then holds.
template <auto... Path>
Binding toChoice(const auto& table, auto valueOf, std::string_view noun) {
    Binding choice = to<Path...>(
        [&table, valueOf, noun](std::string_view text, std::string_view /*field*/) {
            return std::invoke(valueOf, findNamed(table, text, noun));
        },
        [&table, valueOf](const auto& value) {
            return Flag(std::ranges::find(table, value, valueOf)->name);
        });
    for (const auto& entry : table) {
        choice.choices.push_back(entry.name);
    }
    return choice;
}

/// For a table whose entries have a `value`.
template <auto... Path>
Binding toChoice(const auto& table, std::string_view noun) {
    return toChoice<Path...>(table, [](const auto& entry) { return entry.value; }, noun);
}

/// Leaves the option out of a command, and of a saved run, unless `matters(run)`.
inline Binding onlyIf(bool (*matters)(const Run&), Binding binding) {
    binding.write = [matters, write = binding.write](const Run& run) {
        return matters(run) ? write(run) : std::nullopt;
    };
    return binding;
}

/// Likewise, where it has the value that a new run has.
inline Binding unlessDefault(Binding binding) {
    binding.write = [write = binding.write](const Run& run) {
        const Flag text = write(run);
        return text == write(Run{}) ? std::nullopt : text;
    };
    return binding;
}

} // namespace segscope::binding
