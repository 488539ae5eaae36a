// Arrays, errors and signals between Python and the core.
#include "app/python/binding/binding.h"

#include "core/support/stopwatch.h"
#include "core/support/text.h"

#include <nanobind/ndarray.h>

#include <format>

namespace segscope::python {
namespace {

/// NumPy has no bfloat16, so it refuses such a DLPack tensor. This gives the same memory as uint16.
nb::ndarray<nb::numpy, nb::ro> bfloat16Words(nb::handle tensor) {
    const auto array = nb::cast<nb::ndarray<nb::ro, nb::device::cpu>>(tensor, false);
    if (array.dtype().code != static_cast<std::uint8_t>(nb::dlpack::dtype_code::Bfloat)) {
        throw nb::type_error("it is not bfloat16");
    }
    const std::vector<std::size_t> shape(array.shape_ptr(), array.shape_ptr() + array.ndim());
    return {array.data(), shape.size(), shape.data(), tensor, array.stride_ptr(), nb::dtype<std::uint16_t>()};
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const InputError& error) {
        PyErr_SetString(PyExc_ValueError, asUtf8(spelled(error, asKeyword)).c_str());
    }
}

} // namespace

ObservedArray numbersIn(nb::handle array) {
    const auto interface = nb::cast<nb::dict>(array.attr("__array_interface__"));
    const std::optional<NumberType> type =
        realOrComplexTypeCoded(nb::cast<std::string>(interface["typestr"]));
    if (!type) {
        throw InputError(
            std::format("its type, {}, is not a number of up to 64 bits, or a time in weeks to nanoseconds",
                        nb::str(array.attr("dtype")).c_str()));
    }
    const void* first = PyLong_AsVoidPtr(nb::object(interface["data"][0]).ptr());
    const auto shape = nb::cast<Dimensions>(array.attr("shape"));
    const auto strides = nb::cast<std::vector<std::int64_t>>(array.attr("strides"));
    ObservedArray numbers = withoutGil([&] { return numbersAt(first, *type, shape, strides); });
    if (!numbers.array.owner) {
        numbers.array.owner = std::shared_ptr<PyObject>(array.inc_ref().ptr(), [](PyObject* owner) {
            const nb::gil_scoped_acquire held;
            nb::handle(owner).dec_ref();
        });
    }
    return numbers;
}

nb::object toNumPy(const Array& array) {
    const nb::object copy = nb::module_::import_("numpy").attr("empty")(
        array.shape, std::string(formatOf(array.values.type).npy));
    const std::span bytes = array.bytes();
    auto* first = static_cast<std::byte*>(nb::cast<nb::ndarray<>>(copy).data());
    std::ignore = withoutGil([&] { return std::ranges::copy(bytes, first); });
    return copy;
}

StageProgress answeringSignals() {
    // Taking the GIL may mean waiting for another thread, so it is not taken often.
    return [watch = std::make_shared<Stopwatch>()](std::string_view, std::uint64_t, std::uint64_t) {
        if (watch->seconds() > 0.05) {
            const nb::gil_scoped_acquire held;
            if (PyErr_CheckSignals() != 0) {
                throw nb::python_error();
            }
            *watch = {};
        }
    };
}

} // namespace segscope::python

NB_MODULE(_core, module) {
    using namespace segscope::python;
    // A report that is still alive as Python exits is no leak.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);
    module.attr("VERSION") = SEGSCOPE_VERSION;
    module.def("bfloat16_words", bfloat16Words);
    bindAudit(module);
    bindProbe(module);
    bindReduce(module);
}
