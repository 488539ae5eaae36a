#pragma once

#include "core/data/number_type.h"
#include "core/support/error.h"
#include "core/support/progress.h"

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

/// The extension module segscope._core. The package's Python code gives it only NumPy arrays.
namespace segscope::python {

namespace nb = nanobind;

/// The keyword arguments of a call. One that is None counts as absent. They throw TypeError or InputError.
class Keywords {
public:
    explicit Keywords(nb::dict given) : given_(std::move(given)) {}

    [[nodiscard]] std::optional<ObservedArray> numbers(const char* name) const;
    /// It must be real.
    [[nodiscard]] std::optional<Array> array(const char* name) const;
    [[nodiscard]] std::optional<std::int64_t> integer(const char* name) const {
        return as<std::int64_t>(name, "an integer");
    }
    [[nodiscard]] std::optional<std::uint64_t> count(const char* name) const;
    [[nodiscard]] std::optional<double> number(const char* name) const {
        return as<double>(name, "a number");
    }
    [[nodiscard]] std::optional<std::string> text(const char* name) const {
        return as<std::string>(name, "a string");
    }
    [[nodiscard]] bool isOn(const char* name) const { return static_cast<bool>(nb::bool_(find(name))); }
    /// Whether it is the second of two words. By default it is the first.
    [[nodiscard]] bool choosesSecond(const char* name, std::string_view first, std::string_view second) const;
    [[nodiscard]] std::optional<Reduce> reduce() const;

    template <class T>
    [[nodiscard]] std::optional<T> as(const char* name, std::string_view expected) const {
        std::optional<T> value;
        if (const nb::object given = find(name); !given.is_none() && !nb::try_cast(given, value.emplace())) {
            refuse(name, expected);
        }
        return value;
    }

private:
    [[nodiscard]] nb::object find(const char* name) const { return given_.get(name, nb::none()); }
    [[noreturn]] void refuse(const char* name, std::string_view expected) const;

    nb::dict given_;
};

[[nodiscard]] Reduce reduceNamed(std::string_view name);

/// A parameter as it is written in a call.
[[nodiscard]] std::string asKeyword(std::string_view name, std::string_view value);

/// A view that keeps the NumPy array alive, unless its type or its strides need a copy.
[[nodiscard]] ObservedArray numbersIn(nb::handle array);
/// A NumPy array of its own, which may be written to.
[[nodiscard]] nb::object toNumPy(const Array& array);

/// Lets Python handle its signals now and then, so that Ctrl+C stops the work. It needs no GIL.
[[nodiscard]] StageProgress answeringSignals();

[[nodiscard]] auto withoutGil(const auto& work) {
    const nb::gil_scoped_release released;
    return work();
}

void bindAudit(nb::module_& module);
void bindProbe(nb::module_& module);
void bindReduce(nb::module_& module);

} // namespace segscope::python
