#pragma once

#include <QTemporaryDir>

#include <filesystem>
#include <format>
#include <span>
#include <string>
#include <vector>

namespace segscope::test {

/// A folder of files that goes with the test.
class Scratch {
public:
    [[nodiscard]] std::filesystem::path path(std::string_view name) const;
    // NOLINTNEXTLINE(modernize-use-nodiscard): most callers know the name
    std::filesystem::path write(std::string_view name, std::string_view bytes) const;
    [[nodiscard]] std::string read(std::string_view name) const;
    [[nodiscard]] QStringList names() const;
    [[nodiscard]] QString folder() const { return folder_.path(); }

private:
    QTemporaryDir folder_;
};

/// A .npy file with this header dictionary, laid out by the format's description and not by segscope.
[[nodiscard]] std::string npyFile(std::string dictionary, std::span<const std::byte> data = {},
                                  int version = 1);

template <class T>
[[nodiscard]] std::string npyOf(std::string_view type, std::string_view shape, const std::vector<T>& values,
                                bool fortran = false, int version = 1) {
    return npyFile(std::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}", type,
                               fortran ? "True" : "False", shape),
                   std::as_bytes(std::span(values)), version);
}

} // namespace segscope::test
