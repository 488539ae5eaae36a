#pragma once

#include <string_view>

namespace segscope::test::failing {

/// The driver's function that `Wrapper` stands in for.
template <auto& Wrapper>
auto& real() {
    static decltype(&Wrapper) function = nullptr;
    return function;
}

/// Puts `Wrapper` in the place of the function that was asked for, if that is the one it is for.
template <auto& Wrapper, class AnyFunction>
void wrap(std::string_view wrapped, std::string_view asked, AnyFunction& function) {
    if (wrapped == asked && function != nullptr) {
        real<Wrapper>() = reinterpret_cast<decltype(&Wrapper)>(function);
        function = reinterpret_cast<AnyFunction>(&Wrapper);
    }
}

} // namespace segscope::test::failing
