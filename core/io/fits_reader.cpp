#include "core/io/arrow_support.h"
#include "core/io/arrow_table.h"
#include "core/io/input.h"

#include <arrow/record_batch.h>
#include <fitsio.h>
#include <format>

namespace segscope::io {
namespace {

/// A column of vectors up to this long becomes a column for each element, such as "mag[0]".
constexpr LONGLONG longestFitsVector = 64;

/// Of a column that is listed, so that asking for it gets the reason, but is not read.
constexpr int unreadType = 0;

void checkFits(int status) {
    if (status != 0) {
        std::array<char, FLEN_STATUS> cause{};
        fits_get_errstatus(status, cause.data());
        fits_clear_errmsg();
        throw InputError(std::format("it is cut short, or is not sound FITS: {}", cause.data()));
    }
}

struct FitsColumn {
    int number = 0;       ///< from 1
    int type = 0;         ///< CFITSIO's, in which it is read
    bool hasNulls = true; ///< otherwise a missing value is a NaN already
    LONGLONG repeat = 1;  ///< the elements in a row, or the characters of a text
    LONGLONG element = 0;
};

/// The type to read a column in, and Arrow's for that. Nothing for bits, complex numbers and arrays of any
/// length.
std::optional<std::pair<int, std::shared_ptr<arrow::DataType>>> fitsTypeFor(int scaled) {
    switch (scaled) {
    case TSTRING:
        return std::pair(TSTRING, arrow::utf8());
    case TLOGICAL:
        return std::pair(TLOGICAL, arrow::boolean());
    case TFLOAT:
        return std::pair(TFLOAT, arrow::float32());
    case TDOUBLE:
        return std::pair(TDOUBLE, arrow::float64());
    case TULONGLONG:
        return std::pair(TULONGLONG, arrow::uint64());
    default:
        return scaled > TBIT && scaled <= TLONGLONG ? std::optional(std::pair(TLONGLONG, arrow::int64()))
                                                    : std::nullopt;
    }
}

/// A binary or an ASCII table.
class FitsTable final : public ArrowTable {
public:
    FitsTable(MappedFile file, const std::optional<std::string>& part)
        : file_(std::move(file)), start_(const_cast<char*>(file_.bytes.data())), size_(file_.bytes.size()) {
        if (!isFits(file_.bytes)) {
            throw InputError("it does not start as a FITS file does");
        }
        // CFITSIO gets the bytes and never the name, in which it would find addresses and filters.
        fitsfile* opened = nullptr;
        int status = 0;
        fits_open_memfile(&opened, "table", READONLY, &start_, &size_, 0, nullptr, &status);
        fits_.reset(opened);
        checkFits(status);
        moveToTable(part);
        findColumns();
    }

    [[nodiscard]] bool liesBeside(std::size_t position, std::size_t /*other*/) override {
        return columns_[position].type != unreadType;
    }

private:
    [[nodiscard]] std::string keyword(const std::string& name) const {
        std::array<char, FLEN_VALUE> value{};
        int status = 0;
        fits_read_key(fits_.get(), TSTRING, name.c_str(), value.data(), nullptr, &status);
        return status == 0 ? asUtf8(value.data()) : "";
    }

    /// To the first, or to the one that has this number or name.
    void moveToTable(const std::optional<std::string>& part) {
        std::vector<std::string> tables;
        for (int unit = 1, status = 0; fits_movabs_hdu(fits_.get(), unit + 1, &kind_, &status) != END_OF_FILE;
             ++unit) {
            checkFits(status);
            if (kind_ == IMAGE_HDU) {
                continue;
            }
            const std::string name = keyword("EXTNAME");
            if (!part || *part == std::to_string(unit) || sameName(*part, name)) {
                return;
            }
            tables.push_back(std::format("{} {}", unit, inQuotes(name)));
        }
        throw InputError(tables.empty()
                             ? "it has no table, or is cut short; segscope does not read FITS images"
                             : std::format("it has no table {}. Its tables are {}",
                                           inQuotes(part.value_or("")), listed(tables)));
    }

    void findColumns() {
        int count = 0;
        int status = 0;
        LONGLONG end = 0;
        fits_get_num_cols(fits_.get(), &count, &status);
        fits_get_num_rowsll(fits_.get(), &rows_, &status);
        fits_read_key(fits_.get(), TLONGLONG, "NAXIS1", &rowBytes_, nullptr, &status);
        fits_get_hduaddrll(fits_.get(), nullptr, nullptr, &end, &status);
        checkFits(status);
        if (std::cmp_greater(end, size_) ||
            std::cmp_greater(rows_, size_ / static_cast<std::size_t>(std::max(rowBytes_, 1LL)))) {
            throw InputError(std::format("it is cut short: its table of {} ends past its last byte",
                                         counted(rows_, "row")));
        }
        if (keyword("ZTABLE") == "T") {
            throw InputError("its table is compressed; unpack it with funpack");
        }
        arrow::FieldVector fields;
        for (int number = 1; number <= count; ++number) {
            addColumn(number, fields);
        }
        schema_ = arrow::schema(fields);
        setSchema(schema_);
    }

    void addColumn(int number, arrow::FieldVector& fields) {
        int stored = 0;
        int scaled = 0;
        int status = 0;
        LONGLONG repeat = 0;
        LONGLONG width = 0;
        fits_get_coltypell(fits_.get(), number, &stored, &repeat, &width, &status);
        fits_get_eqcoltypell(fits_.get(), number, &scaled, nullptr, nullptr, &status);
        checkFits(status);
        // What is scaled, or written in digits, would lose some in float32.
        const bool plainFloat = kind_ == BINARY_TBL && (stored == TFLOAT || stored == TDOUBLE);
        const bool unscaled = keyword(std::format("TSCAL{}", number)).empty() &&
                              keyword(std::format("TZERO{}", number)).empty();
        const auto type = fitsTypeFor(scaled == TFLOAT && !(plainFloat && unscaled) ? TDOUBLE : scaled);
        const bool text = stored == TSTRING;
        const std::string name = keyword(std::format("TTYPE{}", number));
        if (!type || stored < 0 || (text ? repeat > width : repeat > longestFitsVector)) {
            columns_.push_back({.number = number, .type = unreadType});
            fields.push_back(arrow::field(name, arrow::null()));
            return;
        }
        for (LONGLONG element = 0; element < (text ? std::min(repeat, 1LL) : repeat); ++element) {
            columns_.push_back({.number = number,
                                .type = type->first,
                                .hasNulls = !plainFloat,
                                .repeat = text ? width : repeat,
                                .element = element});
            fields.push_back(arrow::field(text || repeat == 1 ? name : std::format("{}[{}]", name, element),
                                          type->second));
        }
    }

    template <class Builder, class Stored>
    [[nodiscard]] Cells readNumbers(const FitsColumn& column, LONGLONG first, LONGLONG rows) const {
        const auto count = static_cast<std::size_t>(rows * column.repeat);
        std::vector<Stored> values(count);
        std::vector<char> missing(count);
        int anyMissing = 0;
        int status = 0;
        if (column.hasNulls) {
            fits_read_colnull(fits_.get(), column.type, column.number, first + 1, 1, rows * column.repeat,
                              values.data(), missing.data(), &anyMissing, &status);
        } else {
            fits_read_col(fits_.get(), column.type, column.number, first + 1, 1, rows * column.repeat,
                          nullptr, values.data(), &anyMissing, &status);
        }
        checkFits(status);
        Builder cells;
        orRefuse(cells.Reserve(rows));
        for (auto i = static_cast<std::size_t>(column.element); i < count;
             i += static_cast<std::size_t>(column.repeat)) {
            if (missing[i] != 0) {
                cells.UnsafeAppendNull();
            } else {
                cells.UnsafeAppend(static_cast<Builder::value_type>(values[i]));
            }
        }
        return orRefuse(cells.Finish());
    }

    [[nodiscard]] Cells readTexts(const FitsColumn& column, LONGLONG first, LONGLONG rows) const {
        std::vector<char*> texts(static_cast<std::size_t>(rows));
        const auto pitch = static_cast<std::size_t>(column.repeat) + 2;
        std::vector<char> characters(texts.size() * pitch);
        for (std::size_t row = 0; row < texts.size(); ++row) {
            texts[row] = &characters[row * pitch];
        }
        int anyMissing = 0;
        int status = 0;
        fits_read_col_str(fits_.get(), column.number, first + 1, 1, rows, nullptr, texts.data(), &anyMissing,
                          &status);
        checkFits(status);
        return textCells(texts.size(), [&](std::size_t row) { return trimmed(texts[row]); });
    }

    [[nodiscard]] Cells readCells(const FitsColumn& column, LONGLONG first, LONGLONG rows) const {
        switch (column.type) {
        case unreadType:
            throw InputError(
                std::format("column {} holds bits, complex numbers, several texts, or a vector that varies "
                            "in length or has more than {} elements; segscope reads none of those",
                            inQuotes(keyword(std::format("TTYPE{}", column.number))), longestFitsVector));
        case TSTRING:
            return readTexts(column, first, rows);
        case TLOGICAL:
            return readNumbers<arrow::BooleanBuilder, char>(column, first, rows);
        case TFLOAT:
            return readNumbers<arrow::FloatBuilder, float>(column, first, rows);
        case TDOUBLE:
            return readNumbers<arrow::DoubleBuilder, double>(column, first, rows);
        case TULONGLONG:
            return readNumbers<arrow::UInt64Builder, ULONGLONG>(column, first, rows);
        default:
            return readNumbers<arrow::Int64Builder, LONGLONG>(column, first, rows);
        }
    }

    void forEachBatch(const std::vector<int>& fields, const Progress& progress,
                      const BatchUse& use) override {
        arrow::FieldVector chosen;
        std::ranges::transform(fields, std::back_inserter(chosen),
                               [this](int field) { return schema_->field(field); });
        const auto batchRows =
            static_cast<std::size_t>(std::max((1LL << 20U) / std::max(rowBytes_, 1LL), 1LL));
        forEachChunk(
            static_cast<std::size_t>(rows_), batchRows, progress, [&](std::size_t first, std::size_t count) {
                arrow::ArrayVector cells;
                for (const int field : fields) {
                    cells.push_back(readCells(columns_[static_cast<std::size_t>(field)],
                                              static_cast<LONGLONG>(first), static_cast<LONGLONG>(count)));
                }
                use(*arrow::RecordBatch::Make(arrow::schema(chosen), static_cast<std::int64_t>(count),
                                              cells));
                file_.release();
            });
    }

    struct Closer {
        void operator()(fitsfile* fits) const {
            int status = 0;
            fits_close_file(fits, &status);
        }
    };

    MappedFile file_;
    void* start_; ///< CFITSIO keeps the addresses of this and of `size_`
    std::size_t size_;
    std::unique_ptr<fitsfile, Closer> fits_;
    int kind_ = IMAGE_HDU;
    LONGLONG rows_ = 0;
    LONGLONG rowBytes_ = 0;
    std::vector<FitsColumn> columns_;
    std::shared_ptr<arrow::Schema> schema_;
};

} // namespace

bool isFits(std::string_view head) {
    return head.starts_with("SIMPLE  =");
}

std::unique_ptr<Table> openFits(const Opening& opening) {
    return std::make_unique<FitsTable>(unpacked(opening.file, opening.progress), opening.part);
}

} // namespace segscope::io
