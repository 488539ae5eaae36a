#pragma once

#include "core/io/array_table.h"
#include "core/io/spool.h"
#include "core/io/time.h"
#include "core/support/text.h"

#include <cmath>
#include <format>

namespace segscope::io {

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
    JsonArray(std::string name, std::size_t budget)
        : name_(std::move(name)), values_(budget), words_(budget / 8), wordEnds_(budget / 8) {}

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

    void sawTruth() { truths_ = true; }

    /// Keeps the next value as it was written, since float64 will not hold it.
    void keepWord(std::string_view text) {
        while (wordEnds_.size() < values_.size()) {
            endWord();
        }
        words_.append(text);
        endWord();
    }

    /// Before its place is added, as a missing value.
    void sawText(std::string_view text, JsonPlace at) {
        keepWord(text);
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
        if (!kind_ && (truths_ || texts_ != 0)) {
            column.content = texts_ != 0 ? Content::Text : Content::Truths;
        }
        NamedArray named{.column = std::move(column),
                         .open = [array, flaw = flaw_](const Progress& /*progress*/) {
                             if (!flaw.empty()) {
                                 throw InputError(flaw);
                             }
                             return array;
                         }};
        if (wordEnds_.size() != 0 && shape_.size() == 1) {
            named.openTexts = [texts = textsBeside(array)](const Progress& /*progress*/) { return texts; };
        }
        return named;
    }

private:
    void endWord() {
        const std::uint64_t end = words_.size();
        wordEnds_.append(std::span(&end, 1));
    }

    /// The numbers and dates among the texts are written out again.
    [[nodiscard]] StoredTexts textsBeside(const StoredArray& numbers) {
        const Values values{.data = reinterpret_cast<const std::byte*>(numbers.file.bytes.data()),
                            .count = numbers.file.bytes.size() / sizeof(double)};
        return {.count = values.count,
                .at = [values, owner = numbers.file, words = std::move(words_).finish(),
                       ends = std::move(wordEnds_).finish(),
                       times = kind_ == NumberType::Kind::Time](std::uint64_t index) {
                    const std::span all(reinterpret_cast<const std::uint64_t*>(ends.bytes.data()),
                                        ends.bytes.size() / sizeof(std::uint64_t));
                    const std::uint64_t start = index == 0 || index >= all.size() ? 0 : all[index - 1];
                    const std::string_view word =
                        words.bytes.substr(start, index < all.size() ? all[index] - start : 0);
                    const double value = values.numberAt<ElementType::Float64>(index);
                    if (!word.empty() || std::isnan(value)) {
                        return std::string(word);
                    }
                    return times ? formatTime(value) : std::format("{}", value);
                }};
    }

    static constexpr std::uint64_t unknown = ~std::uint64_t{0};

    void item() {
        if (!counts_.empty()) {
            ++counts_.back();
        }
    }

    std::string name_;
    Spool values_;
    Spool words_;
    Spool wordEnds_; ///< for each value up to the last text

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
    bool truths_ = false;
};

} // namespace segscope::io
