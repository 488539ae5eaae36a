// JSON: an array of numbers of any rank, an object of such arrays, or an array of records. An object whose
// keys count up from "0" is an array, since that is how JavaScript writes a typed one. JSON Lines is read as
// the array of its values.
#include "core/io/csv_number.h"
#include "core/io/input.h"
#include "core/io/json_array.h"
#include "core/io/npy_header.h"
#include "core/io/time.h"
#include "core/support/text.h"

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <deque>
#include <format>

namespace segscope::io {
namespace {

constexpr std::size_t maxJsonMembers = 256;

/// How deep the names of arrays lie: 0 where there are none, 1 in an object, and 2 in records.
std::size_t depthOfNames(std::string_view text, bool lines) {
    std::string start = lines ? "[" : "";
    for (std::size_t i = 0; i < text.size() && start.size() < 5; ++i) {
        start += trimmed(text.substr(i, 1));
    }
    if (start.starts_with("{\"")) {
        return start.starts_with("{\"0\"") ? 0 : 1;
    }
    return start.starts_with("[{\"") && !start.starts_with("[{\"0\"") ? 2 : 0;
}

/// Sorts the parser's events into arrays.
class JsonHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonHandler> {
public:
    JsonHandler(const MappedFile& file, const rapidjson::MemoryStream& stream, const Progress& progress,
                bool lines)
        : file_(file),
          stream_(stream),
          progress_(progress),
          line_(lines ? 1 : 0),
          base_(depthOfNames(file.bytes, lines)) {
        if (base_ == 0) {
            select("");
        }
    }

    // NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method): RapidJSON's
    // names
    bool RawNumber(const char* digits, rapidjson::SizeType length, bool /*copy*/) {
        const std::string_view text(digits, length);
        current().saw(NumberType::Kind::Float, place());
        if (length > 15 && named() && isWholeText(text)) {
            current().keepWord(text);
        }
        return add(parseCell(text, DecimalMark::Point).value_or(missing), isWholeText(text));
    }
    bool Null() { return add(missing, false); }
    bool Bool(bool value) {
        current().sawTruth();
        return add(value ? 1 : 0, true);
    }
    bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        if (const std::optional<double> time = parseTime({text, length})) {
            current().saw(NumberType::Kind::Time, place());
            return add(*time, false);
        }
        current().sawText({text, length}, place());
        return Null();
    }
    bool StartArray() { return open(false); }
    bool StartObject() { return open(true); }
    bool EndArray(rapidjson::SizeType /*count*/) { return close(); }
    bool EndObject(rapidjson::SizeType /*count*/) { return close(); }
    bool Key(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        const std::string_view key(text, length);
        if (depth_ == base_) {
            select(key);
        } else if (parseWhole<std::uint64_t>(key) != current().items()) {
            current().spoil(
                place(),
                std::format("the key {} is not the next index, {}; pandas can write it with orient='records'",
                            inQuotes(key), current().items()));
        }
        return true;
    }
    // NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

    /// Between the values of JSON Lines.
    void countLines() {
        const std::size_t from = std::exchange(counted_, stream_.Tell());
        line_ +=
            static_cast<std::size_t>(std::ranges::count(file_.bytes.substr(from, counted_ - from), '\n'));
    }
    [[nodiscard]] JsonPlace place() const {
        return line_ != 0 ? JsonPlace{.unit = "line", .number = line_}
                          : JsonPlace{.unit = "byte", .number = stream_.Tell()};
    }

    [[nodiscard]] bool named() const { return base_ != 0; }

    /// Whether any member of the top-level object is a single number.
    [[nodiscard]] bool hasLoneNumbers() const {
        return base_ == 1 &&
               std::ranges::any_of(arrays_, [](const JsonArray& array) { return array.rank() == 0U; });
    }
    [[nodiscard]] bool hasArraysOfNumbers() const {
        return std::ranges::any_of(arrays_, [](const JsonArray& array) { return array.rank() > 0U; });
    }

    [[nodiscard]] std::vector<NamedArray> finish() && {
        std::vector<NamedArray> result;
        for (JsonArray& array : arrays_) {
            if (inRecords()) {
                fill(array);
                array.close(place());
            }
            result.push_back(std::move(array).finish());
        }
        return result;
    }

private:
    static constexpr double missing = std::numeric_limits<double>::quiet_NaN();

    [[nodiscard]] bool inRecords() const { return base_ == 2; }

    [[noreturn]] void refuse(std::string_view cause) const { throw InputError(place().with(cause)); }

    [[nodiscard]] JsonArray& current() {
        if (depth_ < base_) {
            refuse("records and other values are mixed");
        }
        return arrays_[current_];
    }

    /// Pads the array with a missing value for each record that lacked this member.
    void fill(JsonArray& array) const {
        while (array.items() < records_) {
            array.add(missing, false, place());
        }
    }

    void select(std::string_view name) {
        current_ =
            static_cast<std::size_t>(std::ranges::find(arrays_, name, &JsonArray::name) - arrays_.begin());
        if (current_ == maxJsonMembers) {
            refuse(std::format("it has more names than the limit of {}", maxJsonMembers));
        }
        const bool known = current_ < arrays_.size();
        if (!known) {
            // All the members together stay within 200 MiB.
            arrays_.emplace_back(std::string(name), std::size_t{1} << (current_ < 4 ? 25U : 17U));
        }
        if (inRecords() && !known) {
            arrays_.back().open();
        }
        if (known && (!inRecords() || current().items() > records_)) {
            refuse(inQuotes(name) + " comes twice");
        }
        fill(arrays_[current_]);
    }

    bool add(double value, bool whole) {
        current().add(value, whole, place());
        if (++numbers_ % (1U << 19U) == 0) {
            file_.release();
            progress_(stream_.Tell(), file_.bytes.size());
        }
        return true;
    }

    bool open(bool object) {
        if (depth_ == maxRank) {
            refuse(std::format("it is nested past the limit of {}", maxRank));
        }
        if (depth_ >= base_ || (depth_ + 1 == base_ && !object)) {
            current().open();
        }
        ++depth_;
        return true;
    }

    bool close() {
        if (--depth_ >= base_) {
            current().close(place());
        } else if (depth_ == 1) {
            ++records_;
        }
        return true;
    }

    const MappedFile& file_;
    const rapidjson::MemoryStream& stream_;
    const Progress& progress_;
    std::size_t line_; ///< 0 unless this is JSON Lines
    std::size_t counted_ = 0;
    std::size_t base_;
    std::size_t depth_ = 0;
    std::uint64_t records_ = 0;
    std::uint64_t numbers_ = 0;
    std::deque<JsonArray> arrays_;
    std::size_t current_ = 0;
};

enum class JsonReading : std::uint8_t {
    Value,
    ValueOfLinesFile, ///< one value of a JSON Lines file: an object with any lone number is a record
    Lines,
};

/// Null if the file was read as one value, but turns out to be JSON Lines.
std::unique_ptr<Table> jsonTable(const MappedFile& file, const Opening& opening, JsonReading reading) {
    const bool lines = reading == JsonReading::Lines;
    rapidjson::MemoryStream stream(file.bytes.data(), file.bytes.size());
    JsonHandler handler(file, stream, opening.progress, lines);
    rapidjson::Reader reader;
    const auto readValue = [&] {
        constexpr unsigned flags = rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseNanAndInfFlag |
                                   rapidjson::kParseTrailingCommasFlag | rapidjson::kParseStopWhenDoneFlag;
        if (const rapidjson::ParseResult result = reader.Parse<flags>(stream, handler); result.IsError()) {
            const JsonPlace place =
                lines ? handler.place() : JsonPlace{.unit = "byte", .number = result.Offset()};
            throw InputError(place.with(std::format("it is cut short, or is not JSON: {}",
                                                    rapidjson::GetParseError_En(result.Code()))));
        }
    };
    const auto moreFollows = [&] {
        rapidjson::SkipWhitespace(stream);
        return stream.Tell() < file.bytes.size();
    };
    if (lines) {
        handler.StartArray();
        while (moreFollows()) {
            handler.countLines();
            readValue();
        }
        handler.EndArray(0);
    } else {
        readValue();
        if (moreFollows() || (handler.hasLoneNumbers() &&
                              (reading == JsonReading::ValueOfLinesFile || !handler.hasArraysOfNumbers()))) {
            return nullptr;
        }
    }
    const bool named = handler.named();
    std::vector<NamedArray> arrays = std::move(handler).finish();
    return named ? tableOf(std::move(arrays))
                 : tableOf(arrays.front().open(opening.progress), opening, /*rowsArePoints=*/lines);
}

std::unique_ptr<Table> openJsonAs(const Opening& opening, JsonReading first) {
    MappedFile file = unpacked(opening.file, opening.progress);
    file = file.part(byteOrderMarkSize(file.bytes));
    std::unique_ptr<Table> table = jsonTable(file, opening, first);
    return table ? std::move(table) : jsonTable(file, opening, JsonReading::Lines);
}

} // namespace

std::unique_ptr<Table> openJson(const Opening& opening) {
    return openJsonAs(opening, JsonReading::Value);
}

std::unique_ptr<Table> openJsonLines(const Opening& opening) {
    return openJsonAs(opening, JsonReading::ValueOfLinesFile);
}

} // namespace segscope::io
