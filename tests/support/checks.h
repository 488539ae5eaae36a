#pragma once

#include "core/sum/answer.h"
#include "core/support/error.h"

#include <QTest>

namespace segscope::test {

/// The message of the Error that `attempt` throws, as the command line words it.
template <class Error = InputError>
[[nodiscard]] QString refusalOf(const auto& attempt) {
    try {
        static_cast<void>(attempt());
    } catch (const Error& error) {
        return QString::fromStdString(
            spelled(error.what(), [](std::string_view name, std::string_view value) {
                return "--" + std::string(name) + (value.empty() ? "" : " ") + std::string(value);
            }));
    }
    return QStringLiteral("(nothing was thrown)");
}

[[nodiscard]] inline std::vector<std::int64_t> countsOf(const Answer& answer) {
    return {answer.rowCounts().begin(), answer.rowCounts().end()};
}

} // namespace segscope::test

#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const QString& searched = text;                                                                      \
        QVERIFY2(searched.contains(QString(part)), qUtf8Printable(searched));                                \
    } while (false)
