#include "tests/support/scratch.h"

#include <QDir>

#include <fstream>
#include <sstream>

namespace segscope::test {

std::filesystem::path Scratch::path(std::string_view name) const {
    return QDir(folder()).filesystemPath() / name;
}

std::filesystem::path Scratch::write(std::string_view name, std::string_view bytes) const {
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
}

std::string Scratch::read(std::string_view name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(path(name), std::ios::binary).rdbuf();
    return bytes.str();
}

QStringList Scratch::names() const {
    return QDir(folder()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
}

std::string npyFile(std::string dictionary, std::span<const std::byte> data, int version) {
    const std::size_t lengthBytes = version == 1 ? 2 : 4;
    while ((8 + lengthBytes + dictionary.size() + 1) % 64 != 0) {
        dictionary += ' ';
    }
    dictionary += '\n';
    std::string file = std::string("\x93NUMPY") + static_cast<char>(version) + '\0';
    for (std::size_t i = 0; i < lengthBytes; ++i) {
        file += static_cast<char>(dictionary.size() >> (8 * i));
    }
    return file + dictionary + std::string(reinterpret_cast<const char*>(data.data()), data.size());
}

} // namespace segscope::test
