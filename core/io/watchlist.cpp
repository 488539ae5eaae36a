#include "core/io/watchlist.h"

#include "core/platform/bus_guard.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <mutex>

namespace segscope::io {

class Watchlist::File {
public:
    explicit File(std::filesystem::path path) : path_(std::move(path)) {
        std::error_code error;
        std::ignore = std::filesystem::file_size(path_, error); // refuses a folder or a device
        if (error) {
            refuseUnreadable(error);
        }
        file_.reset(std::fopen(path_.c_str(), "rbe"));
        if (!file_ || fstat(fileno(file_.get()), &opened_) != 0) {
            refuseUnreadable();
        }
        if (opened_.st_size == 0) {
            throw InputError("the file is empty");
        }
        ends_ = readEnds();
        mapping_ = mapDescriptor(fileno(file_.get()), static_cast<std::size_t>(opened_.st_size),
                                 MappedFile::Backing::File);
        guard_.emplace(mapping_.bytes);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::string_view bytes() const { return mapping_.bytes; }

    [[nodiscard]] bool changed() {
        const std::scoped_lock lock(mutex_);
        return look();
    }

    /// Later changes to the file do not matter.
    void unmap() {
        const std::scoped_lock lock(mutex_);
        look();
        guard_.reset();
        mapping_ = {};
        file_.reset();
        ends_ = std::string();
    }

private:
    /// The first and last pages of the file, going by its size when it was opened.
    [[nodiscard]] std::string readEnds() const {
        const off_t length = std::min<off_t>(opened_.st_size, 4096);
        const auto size = static_cast<std::size_t>(length);
        std::string ends(2 * size, '\0');
        const bool whole = pread(fileno(file_.get()), ends.data(), size, 0) == length &&
                           pread(fileno(file_.get()), &ends[size], size, opened_.st_size - length) == length;
        return whole ? ends : std::string();
    }

    bool look() {
        struct stat now{};
        if (changed_ || !guard_) {
            return changed_;
        }
        if (guard_->tripped() || fstat(fileno(file_.get()), &now) != 0 || now.st_size < opened_.st_size) {
            changed_ = true;
        } else if (now.st_size > opened_.st_size) {
            changed_ = readEnds() != ends_; // a log may grow while it is read
        } else {
            changed_ = now.st_mtim.tv_sec != opened_.st_mtim.tv_sec ||
                       now.st_mtim.tv_nsec != opened_.st_mtim.tv_nsec;
        }
        return changed_;
    }

    std::filesystem::path path_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
    struct stat opened_{};
    std::string ends_;
    MappedFile mapping_;
    std::optional<BusGuard> guard_;
    std::mutex mutex_;
    bool changed_ = false;
};

MappedFile Watchlist::map(const std::filesystem::path& path) {
    const std::shared_ptr<File> file = files_.emplace_back(std::make_shared<File>(path));
    return {.bytes = file->bytes(),
            .owner = std::shared_ptr<const void>(file.get(), [file](const void* /*same*/) { file->unmap(); }),
            .backing = MappedFile::Backing::File};
}

bool Watchlist::anyChanged() const {
    return std::ranges::any_of(files_, &File::changed);
}

void Watchlist::checkUnchanged() const {
    if (const auto changed = std::ranges::find_if(files_, &File::changed); changed != files_.end()) {
        throw InputError(
            printable((*changed)->path().string()) +
            ": it was cut short or changed on disk while it was being read; run again once it is complete");
    }
}

} // namespace segscope::io
