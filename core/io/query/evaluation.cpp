#include "core/io/query/evaluation.h"

#include "core/io/arrow_support.h"
#include "core/io/query/functions.h"

#include <arrow/compute/api.h>
#include <cmath>
#include <format>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

namespace segscope::io {
namespace {

/// Gathers one role's values, a chunk after another.
class ColumnCollector {
public:
    ColumnCollector(const Query::Role& role, std::size_t budget)
        : role_(role), budget_(budget), spool_(budget) {}

    /// On any thread. `kept` are the rows to keep, or null for all.
    [[nodiscard]] Cells prepare(Chunk& chunk, const Cells& kept) const {
        const auto unchecked = arrow::compute::TakeOptions::NoBoundsCheck();
        arrow::Datum values = role_.formula.evaluate(chunk);
        values = kept ? compute("array_take", {values, kept}, &unchecked) : values;
        if (role_.categorical && role_.formula.kind != ValueKind::Text) {
            values = compute("dictionary_encode", {compute("add", {asFloat64(values), arrow::Datum(0.0)})});
        }
        return values.make_array();
    }

    void append(const Cells& cells) {
        if (role_.categorical) {
            appendCategories(static_cast<const arrow::DictionaryArray&>(*cells));
            return;
        }
        type_ = cells->type_id() == arrow::Type::FLOAT ? ElementType::Float32 : ElementType::Float64;
        const auto bytes = static_cast<std::int64_t>(formatOf(type_).bytes());
        spool_.append({cells->data()->GetValues<char>(1, cells->offset() * bytes),
                       static_cast<std::size_t>(cells->length() * bytes)});
    }

    [[nodiscard]] PointColumn finish() && {
        PointColumn column = columnIn(std::move(spool_), type_);
        if (!role_.categorical) {
            return column;
        }
        column.categories.resize(ids_.size());
        std::vector<Category> sorted;
        sorted.reserve(ids_.size());
        for (const auto& [category, id] : ids_) {
            sorted.push_back(column.categories[id] = category);
        }
        return amongCategories(column, std::move(sorted), budget_);
    }

    [[nodiscard]] static PointColumn columnIn(Spool spool, ElementType type) {
        const MappedFile storage = std::move(spool).finish();
        return {.values = {.data = reinterpret_cast<const std::byte*>(storage.bytes.data()),
                           .count = storage.bytes.size() / formatOf(type).bytes(),
                           .type = type},
                .storage = storage};
    }

private:
    /// Categories are numbered as they come, and sorted at the end.
    [[nodiscard]] float idOf(const arrow::Array& words, std::int64_t word) {
        Category category;
        if (role_.formula.kind == ValueKind::Text) {
            category.text = static_cast<const arrow::LargeStringArray&>(words).GetView(word);
        } else {
            category.number = static_cast<const arrow::DoubleArray&>(words).Value(word);
        }
        if (words.IsNull(word) || !std::isfinite(category.number)) {
            return std::numeric_limits<float>::quiet_NaN();
        }
        if (std::abs(category.number) >= 0x1p53 && std::abs(category.number) <= 0x1p64) {
            throw InputError(std::format("{} has numbers past 2^53, which cannot be told apart as categories",
                                         inQuotes(role_.choice)));
        }
        const std::size_t id = ids_.try_emplace(std::move(category), ids_.size()).first->second;
        if (ids_.size() > maxCategories) {
            throw InputError(std::format("{} has more distinct values than the limit of {} categories",
                                         inQuotes(role_.choice), grouped(maxCategories)));
        }
        return static_cast<float>(id);
    }

    void appendCategories(const arrow::DictionaryArray& cells) {
        const Cells codes = orRefuse(arrow::compute::Cast(*cells.indices(), arrow::int32()));
        std::vector<float> known(static_cast<std::size_t>(cells.dictionary()->length()), -1);
        std::vector<float> ids(static_cast<std::size_t>(cells.length()));
        std::ranges::transform(std::span(codes->data()->GetValues<std::int32_t>(1), ids.size()), ids.begin(),
                               [&](std::int32_t code) {
                                   float& id = known[static_cast<std::size_t>(code)];
                                   return id = id < 0 ? idOf(*cells.dictionary(), code) : id;
                               });
        spool_.append(std::span(ids));
    }

    const Query::Role& role_;
    std::size_t budget_;
    Spool spool_;
    ElementType type_ = ElementType::Float32;
    std::map<Category, std::size_t> ids_;
};

/// The positions of the bits that are set. Taking by these is quicker than filtering each column by the bits.
Cells positionsOf(std::string_view bits) {
    const std::shared_ptr<arrow::Buffer> buffer = orRefuse(arrow::AllocateBuffer(std::ssize(bits) * 8 * 2));
    auto* positions = buffer->mutable_data_as<std::uint16_t>();
    std::int64_t count = 0;
    for (std::size_t byte = 0; byte < bits.size(); byte += 8) {
        std::uint64_t word = 0;
        std::ranges::copy(bits.substr(byte, 8), reinterpret_cast<char*>(&word));
        for (; word != 0; word &= word - 1) {
            positions[count++] =
                static_cast<std::uint16_t>(byte * 8 + static_cast<std::size_t>(std::countr_zero(word)));
        }
    }
    return std::make_shared<arrow::UInt16Array>(count, buffer);
}

class Evaluator {
public:
    Evaluator(const Query& query, const Frame& frame, std::size_t budget)
        : query_(query), frame_(frame), bits_(budget / 16) {
        const auto count = static_cast<std::size_t>(
            std::ranges::count(query.roles, true, &std::optional<Query::Role>::has_value));
        for (std::size_t i = 0; i < query.roles.size(); ++i) {
            const std::optional<Query::Role>& role = query.roles[i];
            if (role && !query.filter && !role->categorical && role->formula.column) {
                const std::size_t position = *role->formula.column;
                result_.columns[i] = {.values = frame.values(position),
                                      .storage = frame.numbers.at(position).file};
            } else if (role) {
                collectors_.try_emplace(i, *role, budget / count);
            }
        }
    }

    [[nodiscard]] Evaluation run(const Progress& progress) && {
        if (!collectors_.empty()) {
            useArrowCompute();
            constexpr std::size_t roundChunks = 64;
            forEachChunk((frame_.rows + chunkRows - 1) / chunkRows, roundChunks, progress,
                         std::bind_front(&Evaluator::runRound, this));
        }
        for (auto& [role, collector] : collectors_) {
            result_.columns[role] = std::move(collector).finish();
        }
        result_.kept.bits = std::move(bits_).finish();
        return std::move(result_);
    }

private:
    struct Prepared {
        std::string bits;
        std::uint64_t kept = 0;
        std::vector<Cells> columns;
        std::exception_ptr error;
    };

    [[nodiscard]] Prepared prepare(std::size_t index) const {
        Prepared prepared;
        try {
            Chunk chunk(frame_, index);
            Cells kept;
            if (query_.filter) {
                const Cells truths = query_.filter->evaluate(chunk);
                prepared.bits.assign(truths->data()->GetValues<char>(1, 0), (chunk.rows() + 7) / 8);
                prepared.bits.back() = static_cast<char>(static_cast<unsigned char>(prepared.bits.back()) &
                                                         0xffU >> (0 - chunk.rows()) % 8);
                kept = positionsOf(prepared.bits);
                prepared.kept = static_cast<std::uint64_t>(kept->length());
            }
            for (const auto& [role, collector] : collectors_) {
                prepared.columns.push_back(
                    collector.prepare(chunk, prepared.kept == chunk.rows() ? nullptr : kept));
            }
        } catch (...) {
            prepared.error = std::current_exception();
        }
        return prepared;
    }

    void take(const Prepared& prepared) {
        if (prepared.error) {
            std::rethrow_exception(prepared.error);
        }
        if (query_.filter) {
            result_.kept.before.push_back(std::exchange(kept_, kept_ + prepared.kept));
            bits_.append(prepared.bits);
        }
        for (auto cells = prepared.columns.begin(); auto& [role, collector] : collectors_) {
            collector.append(*cells++);
        }
    }

    /// TBB leaks the chunks in flight when a stage throws, so an error is held until the round ends.
    void runRound(std::size_t next, std::size_t count) {
        const std::size_t end = next + count;
        std::exception_ptr error;
        const auto number = [&](tbb::flow_control& flow) {
            if (next == end) {
                flow.stop();
            }
            return next++;
        };
        const auto hand = [&](const Prepared& prepared) {
            try {
                if (!error) {
                    take(prepared);
                }
            } catch (...) {
                error = std::current_exception();
            }
        };
        tbb::parallel_pipeline(
            2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
            tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, number) &
                tbb::make_filter<std::size_t, Prepared>(
                    tbb::filter_mode::parallel, [this](std::size_t index) { return prepare(index); }) &
                tbb::make_filter<Prepared, void>(tbb::filter_mode::serial_in_order, hand));
        if (error) {
            std::rethrow_exception(error);
        }
    }

    const Query& query_;
    const Frame& frame_;
    std::map<std::size_t, ColumnCollector> collectors_;
    Spool bits_;
    std::uint64_t kept_ = 0;
    Evaluation result_;
};

} // namespace

Evaluation evaluate(const Query& query, const Frame& frame, std::size_t budget, const Progress& progress) {
    return Evaluator(query, frame, budget).run(progress);
}

PointColumn amongCategories(const PointColumn& column, std::vector<Category> all, std::size_t budget) {
    std::vector<float> places;
    places.reserve(column.categories.size());
    for (const Category& category : column.categories) {
        places.push_back(
            static_cast<float>(std::ranges::lower_bound(all, category, std::less()) - all.begin()));
    }
    Spool spool(budget);
    forEachChunk(column.values.count, chunkRows, releasing({column.storage}, ignoreProgress),
                 [&](std::size_t first, std::size_t count) {
                     std::vector<float> ids = numbersOf<float>(column.values.slice(first, count));
                     std::ranges::transform(ids, ids.begin(), [&](float id) {
                         return std::isnan(id) ? id : places[static_cast<std::size_t>(id)];
                     });
                     spool.append(std::span(ids));
                 });
    PointColumn result = ColumnCollector::columnIn(std::move(spool), ElementType::Float32);
    result.categories = std::move(all);
    return result;
}

} // namespace segscope::io
