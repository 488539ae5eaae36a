#include "core/io/npz.h"

#include "core/error.h"
#include "core/text.h"

#include <zip.h>

#include <algorithm>
#include <format>
#include <span>
#include <vector>

namespace segscope::io {
namespace {

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Archive openArchive(std::string_view bytes) {
    std::unique_ptr<zip_source_t, decltype(&zip_source_free)> source(
        zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free);
    Archive archive(source ? zip_open_from_source(source.get(), ZIP_RDONLY, nullptr) : nullptr, zip_discard);
    if (!archive) {
        throw InputError("this is not a .npz archive, or it is cut short");
    }
    std::ignore = source.release(); // the archive has taken it
    return archive;
}

std::vector<std::string> keysOf(zip_t* archive) {
    std::vector<std::string> keys(static_cast<std::size_t>(zip_get_num_entries(archive, 0)));
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const char* name = zip_get_name(archive, i, 0);
        keys[i] = name != nullptr ? name : "";
        keys[i].resize(keys[i].size() - (keys[i].ends_with(".npy") ? 4 : 0));
    }
    return keys;
}

zip_uint64_t findEntry(zip_t* archive, const std::optional<std::string>& key) {
    const std::vector<std::string> keys = keysOf(archive);
    const auto found = key ? std::ranges::find(keys, *key) : keys.begin();
    if (found == keys.end() || (!key && keys.size() > 1)) {
        throw InputError(std::format(
            "{}; it holds {}", key ? "the archive has no such array" : "name an array, as in FILE.npz:key",
            keys.empty() ? "none"
                         : listed(std::span(keys).first(std::min<std::size_t>(keys.size(), 40)), inQuotes)));
    }
    return static_cast<zip_uint64_t>(found - keys.begin());
}

} // namespace

std::vector<std::string> npzKeys(const MappedFile& archive) {
    return keysOf(openArchive(archive.bytes).get());
}

MappedFile unpackNpz(const MappedFile& archive, const std::optional<std::string>& key, std::size_t most) {
    const Archive zip = openArchive(archive.bytes);
    const zip_uint64_t entry = findEntry(zip.get(), key);
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(zip.get(), entry, 0),
                                                                  zip_fclose);
    zip_stat_t stat{};
    if (!file || zip_stat_index(zip.get(), entry, 0, &stat) != 0) {
        throw InputError(std::format("cannot unpack it: {}", zip_strerror(zip.get())));
    }
    // Deflate shrinks nothing by more, so a larger claim is damage, and not worth allocating for.
    constexpr std::size_t greatestRatio = 1032;
    const auto bytes = std::make_shared<std::string>();
    bytes->reserve(std::min({stat.size, archive.bytes.size() * greatestRatio, most}));
    // To the very end, which is where libzip checks the CRC.
    std::vector<char> piece(std::min(std::size_t{1} << 20U, most));
    while (const zip_int64_t size = zip_fread(file.get(), piece.data(), piece.size())) {
        if (size < 0) {
            throw InputError(std::format("cannot unpack it: {}", zip_file_strerror(file.get())));
        }
        bytes->append(piece.data(), static_cast<std::size_t>(size));
        if (bytes->size() >= most) {
            break;
        }
    }
    return {.bytes = *bytes, .owner = bytes};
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
    zip_source_keep(memory.get()); // the archive has a share in it now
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
