#pragma once

#include "tests/support/scratch.h"

#include <QJsonValue>

namespace segscope::test {

struct Run {
    int status = -1;
    QString out;
    QString err;

    /// A member of the JSON report, by a path such as "observed.ledger.input" or "grid.bins.0".
    [[nodiscard]] QJsonValue at(const QString& path) const;
};

enum class Drivers : bool { Present, Hidden };

/// Runs the built program in the folder, with no display, and with Vulkan's validation on.
[[nodiscard]] Run runProgram(const Scratch& folder, const QString& arguments,
                             Drivers drivers = Drivers::Present, const QByteArray& input = {});

/// Likewise, for a line of bash in which `segscope` is that program.
[[nodiscard]] Run runInShell(const Scratch& folder, const QString& line);

} // namespace segscope::test
