#include "core/io/npy_header.h"

#include "core/io/columns.h"
#include "core/support/text.h"

#include <unicode/unistr.h>

#include <charconv>
#include <format>
#include <set>

namespace segscope::io {
namespace {

constexpr std::uint64_t maxItemBytes = std::uint64_t{1} << 30U;

std::uint64_t bytesOfType(std::string_view type) {
    if (type.size() >= 2 && type[1] == 'O') {
        throw InputError("it holds Python objects; save the values as numbers");
    }
    const std::string_view size = type.substr(std::min<std::size_t>(type.size(), 2));
    const auto count = parseWhole<std::uint32_t>(size.substr(0, size.find('[')));
    if (!count) {
        throw InputError(std::format("its type {} is not one of NumPy's", inQuotes(type)));
    }
    return std::uint64_t{*count} * (type[1] == 'U' ? 4 : 1);
}

void checkItemLimits(std::uint64_t fields, std::uint64_t bytes) {
    if (fields > maxColumns || bytes > maxItemBytes) {
        throw InputError(
            std::format("its items are past the limit of {} fields and 1 GiB", grouped(maxColumns)));
    }
}

/// Reads the Python dictionary that describes the array.
class DictionaryParser {
public:
    /// The text is Latin-1 before version 3, and then UTF-8.
    DictionaryParser(std::string_view text, std::string_view file, std::size_t version)
        : rest_(text), file_(file), latin1_(version < 3) {}

    NpyHeader parse() {
        NpyHeader header;
        std::set<std::string> keys;
        expect("{");
        forEachItem("}", [&] {
            const std::string key = string();
            keys.insert(key);
            expect(":");
            if (key == "descr") {
                header.fields.clear();
                header.itemBytes = 0;
                header.type = description(header, "", 0);
            } else if (key == "fortran_order") {
                header.fortranOrder = boolean();
            } else if (key == "shape") {
                header.shape = shape();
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

    char take() {
        if (rest_.empty()) {
            fail("the end of a string");
        }
        const char c = rest_.front();
        rest_.remove_prefix(1);
        return c;
    }

    /// The code point that Python's repr wrote after a backslash.
    std::int32_t escaped() {
        const char letter = take();
        if (const std::size_t size = std::string_view("xuU").find(letter); size != std::string_view::npos) {
            const std::string_view digits = rest_.substr(0, std::size_t{2} << size);
            std::int32_t point = 0;
            if (std::from_chars(digits.begin(), digits.end(), point, 16).ptr != digits.end()) {
                fail("hexadecimal digits");
            }
            rest_.remove_prefix(digits.size());
            return point;
        }
        const std::size_t control = std::string_view("nrt").find(letter);
        return static_cast<unsigned char>(control != std::string_view::npos ? "\n\r\t"[control] : letter);
    }

    /// In UTF-8.
    std::string string() {
        rest_ = trimmed(rest_);
        if (!rest_.starts_with('\'') && !rest_.starts_with('"')) {
            fail("a string");
        }
        std::string text;
        const char quote = take();
        for (char c = take(); c != quote; c = take()) {
            if (c == '\\' || latin1_) {
                icu::UnicodeString(c == '\\' ? escaped() : UChar32{static_cast<unsigned char>(c)})
                    .toUTF8String(text);
            } else {
                text += c;
            }
        }
        return text;
    }

    /// A field may have a title before its name.
    std::string fieldName() {
        if (!accept("(")) {
            return string();
        }
        string();
        expect(",");
        std::string name = string();
        expect(")");
        return name;
    }

    Dimensions shape() {
        Dimensions lengths;
        expect("(");
        forEachItem(")", [&] { lengths.push_back(length()); });
        return lengths;
    }

    // NOLINTBEGIN(misc-no-recursion): the depth is bounded
    /// Adds a type, or a list of fields, to the item. Returns the type, or "" for a list.
    std::string description(NpyHeader& item, const std::string& name, int depth) {
        if (!accept("[")) {
            std::string type = string();
            if (!name.empty()) {
                item.fields.push_back({.name = name, .type = type, .offset = item.itemBytes});
            }
            item.itemBytes += bytesOfType(type);
            checkItemLimits(item.fields.size(), item.itemBytes);
            return type;
        }
        if (depth == 8) {
            fail("fields nested at most 8 deep");
        }
        while (!accept("]")) {
            field(item, name, depth);
            accept(",");
        }
        return {};
    }

    void field(NpyHeader& item, const std::string& parent, int depth) {
        expect("(");
        const std::string own = fieldName();
        // Padding has no name.
        const std::string name = own.empty() || depth == 0 ? own : parent + '.' + own;
        if (name.size() > 256) {
            fail("a field's name of at most 256 bytes");
        }
        expect(",");
        NpyHeader element;
        description(element, name, depth + 1);
        const Dimensions lengths = accept(",") ? shape() : Dimensions();
        expect(")");

        const std::uint64_t copies = std::min(elementCount(lengths), maxItemBytes + 1);
        checkItemLimits(item.fields.size() + copies * element.fields.size(),
                        item.itemBytes + copies * element.itemBytes);
        for (std::uint64_t i = 0; i < copies && !element.fields.empty(); ++i) {
            for (NpyField each : element.fields) {
                each.name.insert(name.size(), lengths.empty() ? "" : std::format("[{}]", i));
                each.offset += item.itemBytes + i * element.itemBytes;
                item.fields.push_back(std::move(each));
            }
        }
        item.itemBytes += copies * element.itemBytes;
    }
    // NOLINTEND(misc-no-recursion)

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
    bool latin1_;
};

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

    if (!file.starts_with(npySignature)) {
        throw InputError("byte 0: this is not a .npy file: it lacks NumPy's signature");
    }
    take(npySignature.size());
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
    NpyHeader header = DictionaryParser(take(headerBytes), file, version).parse();

    if (header.shape.size() > maxRank) {
        throw InputError(std::format("its {} axes are past the limit of {}", header.shape.size(), maxRank));
    }

    return {.header = std::move(header), .data = rest};
}

NpyFile parseNpy(std::string_view file) {
    auto [header, rest] = parseNpyHeader(file);
    const std::uint64_t size = header.itemBytes;
    const std::uint64_t count = elementCount(header.shape);
    if (count > rest.size() / std::max<std::uint64_t>(size, 1)) {
        throw InputError(std::format(
            "the file is cut short: its header promises shape {} of {}, but only {} follow",
            formatShape(header.shape), header.type.empty() ? counted(size, "byte") : inQuotes(header.type),
            counted(rest.size(), "byte")));
    }
    return {.header = std::move(header), .data = rest.substr(0, count * size)};
}

std::string formatNpyHeader(const NpyHeader& header) {
    std::string text = std::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}", header.type,
                                   header.fortranOrder ? "True" : "False", formatShape(header.shape));
    // NumPy starts the data at a multiple of 64 bytes.
    text.append(63 - (npySignature.size() + 4 + text.size()) % 64, ' ');
    text += '\n';
    return std::string(npySignature) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
           static_cast<char>(text.size() / 256) + text;
}

} // namespace segscope::io
