// .safetensors: the length of a JSON header, that header, and the tensors' bytes.
#include "core/io/array_table.h"
#include "core/io/input.h"
#include "core/support/named.h"

#include <rapidjson/document.h>
#include <rapidjson/error/en.h>

#include <format>

namespace segscope::io {
namespace {

constexpr std::size_t lengthBytes = sizeof(std::uint64_t);
constexpr std::uint64_t maxTensorHeaderBytes = 100'000'000; // the format's own limit
constexpr std::size_t maxTensorAxes = 32;

/// Each with the name that NumPy gives it, or one of its parts.
constexpr auto tensorTypes = std::to_array<Named<std::string_view>>({{"BOOL", "bool"},
                                                                     {"U8", "uint8"},
                                                                     {"I8", "int8"},
                                                                     {"U16", "uint16"},
                                                                     {"I16", "int16"},
                                                                     {"U32", "uint32"},
                                                                     {"I32", "int32"},
                                                                     {"U64", "uint64"},
                                                                     {"I64", "int64"},
                                                                     {"F16", "float16"},
                                                                     {"BF16", "bfloat16"},
                                                                     {"F32", "float32"},
                                                                     {"F64", "float64"},
                                                                     {"C64", "float32"}});

struct Tensor {
    std::string name;
    std::string type;
    Dimensions shape;
    Dimensions offsets; ///< of its first byte, and of the one after its last
};

std::uint64_t headerLength(std::string_view bytes) {
    std::uint64_t length = 0;
    std::memcpy(&length, bytes.data(), lengthBytes);
    return length;
}

Tensor tensorOf(const std::string& name, const rapidjson::Value& entry) {
    const auto member = [&](const char* key, rapidjson::Type type) -> const rapidjson::Value& {
        if (!entry.IsObject() || !entry.HasMember(key) || entry[key].GetType() != type) {
            throw InputError(std::format("its header gives {} no valid {}", inQuotes(name), key));
        }
        return entry[key];
    };
    const auto counts = [&](const char* key) {
        Dimensions numbers;
        for (const rapidjson::Value& each : member(key, rapidjson::kArrayType).GetArray()) {
            if (!each.IsUint64() || numbers.size() == maxTensorAxes) {
                throw InputError(std::format("its header gives {} no valid {}", inQuotes(name), key));
            }
            numbers.push_back(each.GetUint64());
        }
        return numbers;
    };
    return {.name = name,
            .type = member("dtype", rapidjson::kStringType).GetString(),
            .shape = counts("shape"),
            .offsets = counts("data_offsets")};
}

std::optional<NumberType> typeOf(const Tensor& tensor) {
    const auto* found = std::ranges::find(tensorTypes, tensor.type, &Named<std::string_view>::name);
    return found != tensorTypes.end() ? numberTypeNamed(found->value) : std::nullopt;
}

StoredArray openTensor(const MappedFile& data, const Tensor& tensor) {
    std::optional<NumberType> type = typeOf(tensor);
    if (!type) {
        throw InputError(std::format("its type {} is none that segscope reads; save it as float32",
                                     inQuotes(tensor.type)));
    }
    type->complex = tensor.type == "C64";
    const Dimensions shape = joined(tensor.shape, Dimensions(type->complex ? 1 : 0, 2));
    const std::uint64_t bytes = elementCount(joined(shape, Dimensions{type->bytes}));
    if (bytes != tensor.offsets[1] - tensor.offsets[0]) {
        throw InputError(std::format("it has {}, which do not hold {} of shape {}",
                                     counted(tensor.offsets[1] - tensor.offsets[0], "byte"), type->name(),
                                     formatShape(tensor.shape)));
    }
    return packedArray(data.part(tensor.offsets[0]), *type, shape);
}

} // namespace

bool isSafetensors(std::string_view head) {
    return head.size() > lengthBytes + 1 && headerLength(head) <= maxTensorHeaderBytes &&
           head.substr(lengthBytes).starts_with("{\"");
}

std::unique_ptr<Table> openSafetensors(const Opening& opening) {
    const MappedFile file = unpacked(opening.file, opening.progress);
    const std::string_view bytes = file.bytes;
    if (bytes.size() <= lengthBytes || headerLength(bytes) > maxTensorHeaderBytes ||
        bytes[lengthBytes] != '{') {
        throw InputError(
            "byte 0: it does not start as a .safetensors file does, with the length of a JSON header");
    }
    const std::uint64_t length = headerLength(bytes);
    if (length > bytes.size() - lengthBytes) {
        throw InputError(
            std::format("it is cut short: it ends at byte {}, within its header", grouped(bytes.size())));
    }
    rapidjson::Document header;
    if (header
            .Parse<rapidjson::kParseIterativeFlag | rapidjson::kParseValidateEncodingFlag>(
                &bytes[lengthBytes], length)
            .HasParseError()) {
        throw InputError(std::format("byte {}: its header is not JSON: {}",
                                     lengthBytes + header.GetErrorOffset(),
                                     rapidjson::GetParseError_En(header.GetParseError())));
    }
    checkColumnCount(header.MemberCount(), "array");
    const MappedFile data = file.part(lengthBytes + length);
    std::vector<Tensor> tensors;
    for (const auto& [key, entry] : header.GetObject()) {
        if (key == "__metadata__") {
            continue;
        }
        const Tensor& tensor = tensors.emplace_back(tensorOf(key.GetString(), entry));
        if (tensor.offsets.size() != 2 || tensor.offsets[0] > tensor.offsets[1] ||
            tensor.offsets[1] > data.bytes.size()) {
            throw InputError(std::format(
                "it is cut short or damaged: its header puts {} at bytes {}, and there are {} of data",
                inQuotes(tensor.name), formatPlace(tensor.offsets), grouped(data.bytes.size())));
        }
    }
    std::vector<NamedArray> arrays;
    for (const Tensor& tensor : tensors) {
        const std::optional<NumberType> type = typeOf(tensor);
        arrays.push_back(
            {.column = columnFor(tensor.name, type.value_or(NumberType{}),
                                 type && tensor.type != "C64" ? tensor.shape.size() : 0),
             .open = [data, tensor](const Progress& /*progress*/) { return openTensor(data, tensor); }});
    }
    return tableOf(std::move(arrays));
}

} // namespace segscope::io
