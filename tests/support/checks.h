#pragma once

#include "core/histogram/histogram.h"
#include "core/support/error.h"

#include <QTest>

namespace segscope::test {

/// The message of the Error that `attempt` throws.
template <class Error = InputError>
[[nodiscard]] QString refusalOf(const auto& attempt) {
    try {
        static_cast<void>(attempt());
    } catch (const Error& error) {
        return QString::fromUtf8(error.what());
    }
    return QStringLiteral("(nothing was thrown)");
}

[[nodiscard]] inline std::vector<std::int64_t> countsOf(const Histogram& histogram) {
    return {histogram.grid.counts().begin(), histogram.grid.counts().end()};
}

} // namespace segscope::test

#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const QString& searched = text;                                                                      \
        QVERIFY2(searched.contains(QString(part)), qUtf8Printable(searched));                                \
    } while (false)
