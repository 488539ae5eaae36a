#pragma once

#include <QFileDevice>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace segscope {

/// The files that a result was made from, which no output may replace. "-" is standard input.
using InputFiles = std::vector<std::filesystem::path>;

/// The one way in which segscope writes a file. The bytes go to a temporary file, which takes the name only
/// in `commit`, so a file that was there is otherwise untouched. A pipe or a device such as /dev/null is
/// written to, and never replaced. Failures are InputErrors with the path and the system's reason.
class OutputFile final : public QIODevice {
public:
    OutputFile(std::filesystem::path path, const InputFiles& inputs);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Unlike `write`, which serves Qt's writers, it throws at once where it fails.
    void append(std::string_view bytes);

    /// Throws if any write has failed, whether or not its caller noticed.
    void commit();

    [[nodiscard]] bool isSequential() const override { return true; }

protected:
    qint64 readData(char* /*data*/, qint64 /*size*/) override { return -1; }
    qint64 writeData(const char* data, qint64 size) override;

private:
    void gather(std::string_view bytes);
    void flush();
    void send(std::string_view bytes);

    std::filesystem::path path_;
    std::unique_ptr<QFileDevice> file_;
    std::string pending_; ///< small writes, gathered
    std::error_code error_;
};

/// Throws InputError where an `OutputFile` is sure to fail, so that a long run is not wasted.
void checkWritable(const InputFiles& inputs, const std::filesystem::path& path);

/// Whether writing one would replace the other, even if neither is there yet.
[[nodiscard]] bool isSameOutput(const std::filesystem::path& a, const std::filesystem::path& b);

[[noreturn]] void refuseOutput(const std::filesystem::path& path, std::string_view cause);

} // namespace segscope
