#include "core/io/npy_header.h"

#include "core/error.h"
#include "core/text.h"

#include <charconv>
#include <format>
#include <set>

namespace segscope::io {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

/// Reads the Python dictionary that describes the array.
class DictionaryParser {
public:
    DictionaryParser(std::string_view text, std::string_view file) : rest_(text), file_(file) {}

    NpyHeader parse() {
        NpyHeader header;
        std::set<std::string_view> keys;
        expect("{");
        forEachItem("}", [&] {
            const std::string_view key = string();
            keys.insert(key);
            expect(":");
            if (key == "descr") {
                if (accept("[")) {
                    throw InputError("it holds a structured array; save the columns as a plain N × 2 array");
                }
                header.type = string();
            } else if (key == "fortran_order") {
                header.fortranOrder = boolean();
            } else if (key == "shape") {
                expect("(");
                forEachItem(")", [&] { header.shape.push_back(length()); });
            } else {
                fail("descr, fortran_order or shape");
            }
        });
        if (keys.size() != 3) {
            fail("descr, fortran_order and shape");
        }
        return header;
    }

private:
    [[noreturn]] void fail(std::string_view expected) const {
        throw InputError(std::format("byte {}: the .npy header is corrupt: expected {}",
                                     rest_.data() - file_.data(), expected));
    }

    bool accept(std::string_view token) {
        rest_ = trimmed(rest_);
        const bool found = rest_.starts_with(token);
        rest_.remove_prefix(found ? token.size() : 0);
        return found;
    }

    void expect(std::string_view token) {
        if (!accept(token)) {
            fail(inQuotes(token));
        }
    }

    void forEachItem(std::string_view closing, const auto& readItem) {
        while (!accept(closing)) {
            readItem();
            if (!accept(",")) {
                expect(closing);
                return;
            }
        }
    }

    std::string_view string() {
        for (const std::string_view quote : {"'", "\""}) {
            if (accept(quote)) {
                const std::string_view text = rest_.substr(0, rest_.find(quote));
                rest_.remove_prefix(text.size());
                expect(quote);
                return text;
            }
        }
        fail("a string");
    }

    bool boolean() {
        if (accept("True")) {
            return true;
        }
        expect("False");
        return false;
    }

    std::uint64_t length() {
        rest_ = trimmed(rest_);
        std::uint64_t value = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        if (error != std::errc()) {
            fail("a length");
        }
        rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
        accept("L"); // as Python 2 wrote it
        return value;
    }

    std::string_view rest_;
    std::string_view file_;
};

std::uint64_t itemBytes(const std::string& type) {
    if (type.size() >= 2 && type[1] == 'O') {
        throw InputError("it holds Python objects; save the values as numbers");
    }
    if (type.ends_with(bfloat16Code) && type.size() == 3) {
        return 2;
    }
    if (type.size() != 3 || std::string_view("<>|=").find(type[0]) == std::string_view::npos ||
        std::string_view("biuf").find(type[1]) == std::string_view::npos ||
        std::string_view("1248").find(type[2]) == std::string_view::npos) {
        throw InputError(std::format("its type {} is not a real number of up to 8 bytes", inQuotes(type)));
    }
    return static_cast<std::uint64_t>(type[2] - '0');
}

} // namespace

NpyFile parseNpyHeader(std::string_view file) {
    std::string_view rest = file;
    const auto take = [&](std::size_t bytes) {
        if (bytes > rest.size()) {
            throw InputError(std::format("byte {}: the file ends inside its .npy header", file.size()));
        }
        const std::string_view taken = rest.substr(0, bytes);
        rest.remove_prefix(bytes);
        return taken;
    };
    const auto takeInteger = [&](std::size_t bytes) {
        std::size_t value = 0;
        for (std::size_t i = 0; i < bytes; ++i) {
            value |= std::size_t{static_cast<unsigned char>(take(1)[0])} << (8 * i);
        }
        return value;
    };

    if (!file.starts_with(magic)) {
        throw InputError("byte 0: this is not a .npy file: it lacks NumPy's signature");
    }
    take(magic.size());
    const std::size_t version = takeInteger(1);
    if (version < 1 || version > 3) {
        throw InputError(std::format("byte 6: .npy version {} is unknown; segscope reads 1 to 3", version));
    }
    take(1);
    const std::size_t headerBytes = takeInteger(version == 1 ? 2 : 4);
    if (headerBytes > maxNpyHeaderBytes) {
        throw InputError(std::format("byte 8: its header of {} is past the limit of {}",
                                     counted(headerBytes, "byte"), grouped(maxNpyHeaderBytes)));
    }
    NpyHeader header = DictionaryParser(take(headerBytes), file).parse();

    if (header.shape.size() > maxRank) {
        throw InputError(std::format("its {} axes are past the limit of {}", header.shape.size(), maxRank));
    }
    std::ignore = itemBytes(header.type);
    return {.header = std::move(header), .data = rest};
}

NpyFile parseNpy(std::string_view file) {
    auto [header, rest] = parseNpyHeader(file);
    const std::uint64_t size = itemBytes(header.type);
    const std::uint64_t count = elementCount(header.shape);
    if (count > rest.size() / size) {
        throw InputError(
            std::format("the file is cut short: its header promises shape {} of {}, but only {} follow",
                        formatShape(header.shape), inQuotes(header.type), counted(rest.size(), "byte")));
    }
    return {.header = std::move(header), .data = rest.substr(0, count * size)};
}

std::string formatNpyHeader(const NpyHeader& header) {
    std::string text = std::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}", header.type,
                                   header.fortranOrder ? "True" : "False", formatShape(header.shape));
    // NumPy starts the data at a multiple of 64 bytes.
    text.append(63 - (magic.size() + 4 + text.size()) % 64, ' ');
    text += '\n';
    return std::string(magic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
           static_cast<char>(text.size() / 256) + text;
}

} // namespace segscope::io
