#include "app/output/output_file.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <QFile>
#include <QSaveFile>
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <format>

namespace segscope {
namespace {

namespace fs = std::filesystem;

std::error_code lastError() {
    return {errno, std::generic_category()};
}

/// Whether it is a pipe or a character device. Throws where the path must not be written at all.
bool isStream(const fs::path& path, const InputFiles& inputs) {
    std::error_code absent;
    const fs::file_status status = fs::status(path, absent);
    if (fs::is_fifo(status) || fs::is_character_file(status)) {
        return true;
    }
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        refuseOutput(path, fs::is_directory(status) ? "it is a folder" : "it is neither a file nor a pipe");
    }
    for (const fs::path& input : inputs) {
        if (fs::equivalent(input == "-" ? "/dev/stdin" : input, path, absent)) {
            refuseOutput(path, "it is the input file");
        }
    }
    if (fs::equivalent("/dev/stdout", path, absent) || fs::equivalent("/dev/stderr", path, absent)) {
        refuseOutput(path, "what segscope prints goes to the same file");
    }
    return false;
}

std::unique_ptr<QFileDevice> openStream(const fs::path& path) {
    // Without O_NONBLOCK, a pipe that nothing reads would hang the program.
    const int descriptor = open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    auto file = std::make_unique<QFile>();
    if (descriptor < 0 || !file->open(descriptor, QIODevice::WriteOnly, QFileDevice::AutoCloseHandle) ||
        fcntl(descriptor, F_SETFL, 0) != 0) {
        refuseOutput(path, errno == ENXIO ? "it is a pipe that nothing reads from" : lastError().message());
    }
    return file;
}

std::unique_ptr<QFileDevice> openTemporary(const fs::path& path) {
    auto file = std::make_unique<QSaveFile>(path);
    if (!file->open(QIODevice::WriteOnly)) {
        refuseOutput(path, file->errorString().toStdString());
    }
    return file;
}

/// While it lives, this thread's write to a pipe whose reader has left is an error, and does not end the
/// program.
class SigpipeBlock {
public:
    SigpipeBlock() {
        sigemptyset(&pipe_);
        sigaddset(&pipe_, SIGPIPE);
        pthread_sigmask(SIG_BLOCK, &pipe_, &before_);
    }
    SigpipeBlock(const SigpipeBlock&) = delete;
    SigpipeBlock& operator=(const SigpipeBlock&) = delete;
    ~SigpipeBlock() {
        const timespec noWait{};
        sigtimedwait(&pipe_, nullptr, &noWait);
        pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    }

private:
    sigset_t pipe_{};
    sigset_t before_{};
};

/// A link to a file that is not there yet still decides where that file will be.
fs::path finalPlace(fs::path path) {
    constexpr int mostLinks = 40;
    std::error_code absent;
    for (int link = 0; link < mostLinks && fs::is_symlink(path, absent); ++link) {
        path = path.parent_path() / fs::read_symlink(path, absent);
    }
    const fs::path place = fs::weakly_canonical(fs::absolute(path, absent), absent);
    return place.empty() ? path : place;
}

} // namespace

OutputFile::OutputFile(fs::path path, const InputFiles& inputs)
    : path_(std::move(path)), file_(isStream(path_, inputs) ? openStream(path_) : openTemporary(path_)) {
    open(QIODevice::WriteOnly | QIODevice::Unbuffered);
}

/// Past Qt's file, which takes a write that was cut short for a whole one.
void OutputFile::send(std::string_view bytes) {
    const SigpipeBlock blocked;
    while (!bytes.empty() && !error_) {
        if (const ssize_t written = ::write(file_->handle(), bytes.data(), bytes.size()); written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno != EINTR) {
            error_ = lastError();
        }
    }
}

void OutputFile::flush() {
    send(pending_);
    pending_.clear();
}

void OutputFile::gather(std::string_view bytes) {
    constexpr std::size_t gathered = std::size_t{1} << 16U;
    if (pending_.size() + bytes.size() < gathered) {
        pending_ += bytes;
    } else {
        flush();
        send(bytes);
    }
}

qint64 OutputFile::writeData(const char* data, qint64 size) {
    gather({data, static_cast<std::size_t>(size)});
    // Qt's writers either ignore a failure or print their own words for it.
    return size;
}

void OutputFile::append(std::string_view bytes) {
    gather(bytes);
    if (error_) {
        refuseOutput(path_, error_.message());
    }
}

void OutputFile::commit() {
    flush();
    auto* temporary = qobject_cast<QSaveFile*>(file_.get());
    // Network file systems and quotas may fail only now, and QSaveFile would not look. Some cannot sync at
    // all.
    if (!error_ && temporary != nullptr && fsync(file_->handle()) != 0 && errno != EINVAL) {
        error_ = lastError();
    }
    if (error_) {
        refuseOutput(path_, error_.message());
    }
    if (temporary != nullptr && !temporary->commit()) {
        refuseOutput(path_, temporary->errorString().toStdString());
    }
}

void checkWritable(const InputFiles& inputs, const fs::path& path) {
    // Opening a pipe and closing it again would end its reader.
    if (!isStream(path, inputs)) {
        std::ignore = openTemporary(path);
    }
}

bool isSameOutput(const fs::path& a, const fs::path& b) {
    std::error_code absent;
    return finalPlace(a) == finalPlace(b) && !fs::is_character_file(a, absent);
}

void refuseOutput(const fs::path& path, std::string_view cause) {
    throw InputError(std::format("{}: cannot write it: {}", printable(path.string()), cause));
}

} // namespace segscope
