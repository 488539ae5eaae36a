// JSON: an array of numbers of any rank, an object of such arrays, or an array of records. An object whose
// keys count up from "0" is an array, since that is how JavaScript writes a typed one. JSON Lines is read as
// the array of its values.
#include "core/io/array_table.h"
#include "core/io/csv_number.h"
#include "core/io/input.h"
#include "core/io/npy_header.h"
#include "core/io/spool.h"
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

/// For a message.
struct JsonPlace {
    std::string_view unit; ///< "byte", or in JSON Lines "line"
    std::size_t number;

    [[nodiscard]] std::string with(std::string_view cause) const {
        return std::format("{} {}: {}", unit, number, cause);
    }
};

/// Numbers in nested arrays, which must be rectangular.
class JsonArray {
public:
    JsonArray(std::string name, std::size_t budget) : name_(std::move(name)), values_(budget) {}

    [[nodiscard]] const std::string& name() const { return name_; }
    /// 0 for a lone number; nothing where it has no number at all.
    [[nodiscard]] std::optional<std::size_t> rank() const { return kind_ ? rank_ : std::nullopt; }
    /// The items so far of the innermost array that is open.
    [[nodiscard]] std::uint64_t items() const { return counts_.empty() ? 0 : counts_.back(); }

    void open() {
        item();
        counts_.push_back(0);
    }

    void close(JsonPlace at) {
        const std::size_t axis = counts_.size() - 1;
        shape_.resize(std::max(shape_.size(), axis + 1), unknown);
        if (const std::uint64_t before = std::exchange(shape_[axis], counts_.back());
            before != unknown && before != counts_.back()) {
            spoil(at, "this row differs in length from the one before");
        }

        counts_.pop_back();
    }

    void add(double value, bool whole, JsonPlace at) {
        item();
        if (std::exchange(rank_, counts_.size()).value_or(counts_.size()) != counts_.size()) {
            spoil(at, "numbers and arrays are mixed");
        }
        whole_ = whole_ && whole;
        values_.append(std::span(&value, 1));
    }

    /// Records the kind, Float or Time, of a value that is not missing.
    void saw(NumberType::Kind kind, JsonPlace at) {
        ++numbers_;
        if (std::exchange(kind_, kind).value_or(kind) != kind) {
            spoil(at, "numbers and dates are mixed");
        }
    }

    void sawText(std::string_view text, JsonPlace at) {
        if (texts_++ == 0) {
            firstText_ = text;
            spoil(at, inQuotes(text) + " is text, and not a number");
        }
        textVaries_ = textVaries_ || text != firstText_;
    }

    /// Records a flaw, which becomes an error only if this array is chosen.
    void spoil(JsonPlace at, std::string_view cause) {
        if (flaw_.empty()) {
            flaw_ = at.with(cause);
        }
    }

    [[nodiscard]] NamedArray finish() && {
        if (rank_.value_or(shape_.size()) != shape_.size() ||
            elementCount(shape_) != values_.size() / sizeof(double)) {
            flaw_ = flaw_.empty() ? "numbers and arrays are mixed" : flaw_;
        }
        StoredArray array = packedArray(std::move(values_).finish(), {}, shape_);
        array.whole = whole_;
        ColumnInfo column =
            columnFor(name_, {.kind = kind_.value_or(NumberType::Kind::Float)}, kind_ ? shape_.size() : 0);
        // Text among numbers is reported as an error, and does not make the next array the default. But an
        // array of names with a few numbers, such as the title 1776, is not picked by default.
        if (kind_ && texts_ > numbers_ && textVaries_) {
            column.kind = ColumnKind::Mixed;
        }
        return {.column = std::move(column), .open = [array, flaw = flaw_](const Progress& /*progress*/) {
                    if (!flaw.empty()) {
                        throw InputError(flaw);
                    }
                    return array;
                }};
    }

private:
    static constexpr std::uint64_t unknown = ~std::uint64_t{0};

    void item() {
        if (!counts_.empty()) {
            ++counts_.back();
        }
    }

    std::string name_;
    Spool values_;
    Dimensions shape_;
    Dimensions counts_;
    std::optional<std::size_t> rank_;
    std::optional<NumberType::Kind> kind_;
    bool whole_ = true;
    std::string flaw_;
    std::uint64_t numbers_ = 0;
    std::uint64_t texts_ = 0;
    std::string firstText_;
    bool textVaries_ = false;
};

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
        return add(parseCell(text, DecimalMark::Point).value_or(missing), isWholeText(text));
    }
    bool Null() { return add(missing, false); }
    bool Bool(bool value) { return add(value ? 1 : 0, true); }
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
            // All the members together stay within 160 MiB.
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
