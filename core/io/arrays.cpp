#include "core/io/arrays.h"

#include "core/error.h"
#include "core/io/npy_header.h"
#include "core/io/npz.h"
#include "core/text.h"

#include <algorithm>
#include <format>

namespace segscope::io {
namespace {

bool isArchive(const std::filesystem::path& path) {
    return equalIgnoringCase(path.extension().string(), ".npz");
}

ElementType elementTypeNamed(const std::string& type) {
    const auto* format =
        std::ranges::find(elementFormats, std::string_view(type).substr(1), &ElementFormat::npy);
    if (format == elementFormats.end()) {
        throw InputError(std::format("its type is {}; convert it with astype: ids and indices to int32 or "
                                     "int64, and data to one of {}",
                                     inQuotes(type), listed(elementFormats, &ElementFormat::name)));
    }
    return static_cast<ElementType>(format - elementFormats.begin());
}

/// A little-endian copy in C order. `convert` takes an element's bits to those of a `type`.
Array copied(const NpyFile& npy, ElementType type, const auto& convert) {
    const Dimensions& shape = npy.header.shape;
    const auto bytes = static_cast<std::size_t>(npy.header.type.back() - '0');
    const bool swapped = npy.header.type.front() == '>';
    ArrayBuilder result(type, shape);
    for (std::size_t i = 0; i < npy.data.size() / bytes; ++i) {
        std::size_t from = i;
        if (npy.header.fortranOrder) {
            from = 0;
            for (std::size_t axis = shape.size(), rest = i; axis-- > 0; rest /= shape[axis]) {
                from = from * shape[axis] + rest % shape[axis];
            }
        }
        std::uint64_t bits = 0;
        std::memcpy(&bits, &npy.data[from * bytes], bytes);
        result.set(i, convert(swapped ? __builtin_bswap64(bits) >> (64 - 8 * bytes) : bits));
    }
    return std::move(result).finish();
}

Array arrayIn(const MappedFile& file) {
    const NpyFile npy = parseNpy(file.bytes);
    const ElementType type = elementTypeNamed(npy.header.type);
    if (npy.header.fortranOrder || npy.header.type.front() == '>') {
        return copied(npy, type, std::identity());
    }
    return {.shape = npy.header.shape,
            .values = {.data = std::as_bytes(std::span(npy.data)).data(),
                       .count = elementCount(npy.header.shape),
                       .type = type},
            .owner = file.owner};
}

Array widenedIntegers(const NpyFile& npy, bool isSigned, int bits) {
    Array array = copied(npy, bits < 32 ? ElementType::Int32 : ElementType::Int64, [=](std::uint64_t value) {
        return isSigned ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value << (64 - bits)) >>
                                                     (64 - bits))
                        : value;
    });
    for (std::size_t i = 0; !isSigned && i < array.values.count; ++i) {
        if (array.values.integerAt(i) < 0) {
            return copied(npy, ElementType::Float64, [](std::uint64_t value) {
                return std::bit_cast<std::uint64_t>(static_cast<double>(value));
            });
        }
    }
    return array;
}

auto readNamed(const ArrayName& name, const auto& read) {
    try {
        const MappedFile file = mapFile(name.path);
        if (!isArchive(name.path) && !equalIgnoringCase(name.path.extension().string(), ".npy")) {
            throw InputError("an array is FILE.npy or FILE.npz:key");
        }
        return read(isArchive(name.path) ? unpackNpz(file, name.key) : file);
    } catch (const InputError& error) {
        throw InputError(std::format("{}: {}", printable(name.text()), error.what()));
    }
}

} // namespace

ArrayName::ArrayName(std::string_view text) : path(text) {
    // Both the path and the key may have colons of their own.
    for (std::size_t colon = text.find(':'); colon != std::string_view::npos;
         colon = text.find(':', colon + 1)) {
        if (isArchive(text.substr(0, colon))) {
            path = text.substr(0, colon);
            key = text.substr(colon + 1);
            return;
        }
    }
}

Array readArray(const ArrayName& name) {
    return readNamed(name, arrayIn);
}

Numbers readNumbers(const ArrayName& name) {
    return readNamed(name, numbersIn);
}

Array readSummable(const ArrayName& name) {
    const Numbers numbers = readNumbers(name);
    if (numbers.type == "uint64" && numbers.array.values.type == ElementType::Float64) {
        throw InputError(printable(name.text()) +
                         ": it has a value of 2^63 or more, and integer sums must fit int64");
    }
    return numbers.array;
}

Numbers numbersIn(const MappedFile& npyFile) {
    const NpyFile npy = parseNpy(npyFile.bytes);
    const std::string code = npy.header.type.substr(1);
    if (code == bfloat16Code) {
        return {.array = copied(npy, ElementType::Float32, [](std::uint64_t bits) { return bits << 16U; }),
                .type = "bfloat16",
                .precision = precisions::bfloat16};
    }
    if (code == "b1") {
        return {.array = copied(npy, ElementType::Int32,
                                [](std::uint64_t bits) { return std::min<std::uint64_t>(bits, 1); }),
                .type = "bool"};
    }
    if (const int bits = 8 * (code[1] - '0'); code[0] == 'u' || (code[0] == 'i' && bits < 32)) {
        return {.array = widenedIntegers(npy, code[0] == 'i', bits),
                .type = std::format("{}int{}", code[0] == 'u' ? "u" : "", bits)};
    }
    const Array array = arrayIn(npyFile);
    return {.array = array,
            .type = std::string(formatOf(array.values.type).name),
            .precision = precisionOf(array.values.type)};
}

} // namespace segscope::io
