#include "core/io/npz.h"

#include "core/io/spool.h"
#include "core/support/error.h"

#include <zip.h>

#include <algorithm>
#include <format>
#include <span>
#include <vector>

namespace segscope::io {
namespace {

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

} // namespace

NpzArchive::NpzArchive(MappedFile file) : file_(std::move(file)) {
    std::unique_ptr<zip_source_t, decltype(&zip_source_free)> source(
        zip_source_buffer_create(file_.bytes.data(), file_.bytes.size(), 0, nullptr), zip_source_free);
    zip_ = Archive(source ? zip_open_from_source(source.get(), ZIP_RDONLY, nullptr) : nullptr, zip_discard);
    if (!zip_) {
        throw InputError("this is not a .npz archive, or it is cut short");
    }
    std::ignore = source.release(); // the archive has taken it
}

std::vector<std::string> NpzArchive::keys() const {
    std::vector<std::string> keys(static_cast<std::size_t>(zip_get_num_entries(zip_.get(), 0)));
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const char* name = zip_get_name(zip_.get(), i, 0);
        keys[i] = name != nullptr ? name : "";
        keys[i].resize(keys[i].size() - (keys[i].ends_with(".npy") ? 4 : 0));
    }
    return keys;
}

MappedFile NpzArchive::unpack(std::size_t entry, const Progress& progress, std::size_t most) const {
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(zip_.get(), entry, 0),
                                                                  zip_fclose);
    zip_stat_t stat{};
    if (!file || zip_stat_index(zip_.get(), entry, 0, &stat) != 0) {
        throw InputError(std::format("cannot unpack it: {}", zip_strerror(zip_.get())));
    }
    Spool spool(std::min(most, Spool::usualBudget));
    // Read to the very end, since that is where libzip checks the CRC.
    std::vector<char> piece(std::min(std::size_t{1} << 20U, most));
    while (spool.size() < most) {
        const zip_int64_t size = zip_fread(file.get(), piece.data(), piece.size());
        if (size < 0) {
            throw InputError(std::format("cannot unpack it: {}", zip_file_strerror(file.get())));
        }
        if (size == 0) {
            break;
        }
        spool.append(std::span(piece).first(static_cast<std::size_t>(size)));
        file_.release();
        progress(spool.size(), stat.size);
    }
    return std::move(spool).finish();
}

std::string packNpz(std::span<const NpzEntry> entries) {
    const auto check = [](bool ok) {
        if (!ok) {
            throw std::bad_alloc(); // nothing else can go wrong in memory
        }
    };
    const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> memory(
        zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
    Archive archive(memory ? zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr) : nullptr,
                    zip_discard);
    check(archive != nullptr);
    zip_source_keep(memory.get()); // the archive now holds a reference too
    for (const NpzEntry& entry : entries) {
        zip_source_t* source =
            zip_source_buffer(archive.get(), entry.npyFile.data(), entry.npyFile.size(), 0);
        const zip_int64_t index = zip_file_add(archive.get(), (entry.key + ".npy").c_str(), source, 0);
        check(index >= 0 && zip_set_file_compression(archive.get(), static_cast<zip_uint64_t>(index),
                                                     ZIP_CM_STORE, 0) == 0);
    }
    check(zip_close(archive.get()) == 0);
    std::ignore = archive.release();

    zip_stat_t stat{};
    check(zip_source_stat(memory.get(), &stat) == 0 && zip_source_open(memory.get()) == 0);
    std::string bytes(stat.size, '\0');
    check(zip_source_read(memory.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
    zip_source_close(memory.get());
    return bytes;
}

} // namespace segscope::io
