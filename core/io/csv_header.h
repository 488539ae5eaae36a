#pragma once

#include "core/io/csv_sample.h"
#include "core/io/table.h"

namespace segscope::io {

/// Tells the header of a sample from the titles above it and the data below. Positions are among the sample's
/// rows.
class HeaderFinder {
public:
    HeaderFinder(const CsvSample& sample, const ColumnChoice& wanted);

    /// Of the rows above the data, the one that has the wanted names, or else the last that has the most.
    /// Throws InputError where that one may be a row of the table.
    [[nodiscard]] std::optional<std::size_t> header();

    /// With no header. Whatever is no title is a row with gaps or damage, for the reader to count or report.
    [[nodiscard]] std::size_t firstRow() const;

    /// Whether the numbers of that row may be the names of columns. For an array, only those that pandas
    /// gives count.
    [[nodiscard]] bool mayBeNumberedHeader(const CsvRow& row, Purpose purpose) const;

    /// A name for each column, or none. Throws InputError where the header is one name short, and it is in
    /// doubt which.
    [[nodiscard]] std::vector<std::string> namesIn(std::size_t header);

    /// Of the guesses so far that are likely, and not sure.
    [[nodiscard]] const std::vector<Remark>& warnings() const { return warnings_; }

private:
    [[nodiscard]] bool isData(const CsvRow& row) const;
    [[nodiscard]] bool isTitle(const CsvRow& row) const;
    [[nodiscard]] std::size_t countNames(const CsvRow& row) const;
    [[nodiscard]] bool hasWantedName(const CsvRow& row) const;
    [[nodiscard]] bool hasOnlyPlaceholders(std::size_t index) const;
    [[nodiscard]] bool mayBeRowUnder(const CsvRow& header, const CsvRow& row) const;
    void weighRival(const CsvRow& rival, const CsvRow& header);
    [[nodiscard]] bool hasEmptyColumnsFrom(std::size_t column, std::size_t firstRow) const;
    [[nodiscard]] bool hasWantedNumber(const CsvRow& row) const;
    [[nodiscard]] std::optional<std::size_t> shortHeader() const;
    [[nodiscard]] bool hasRowLabelsBelow(std::size_t header) const;
    [[nodiscard]] bool countsUp(const CsvRow& row) const;
    [[nodiscard]] bool standsOut(const CsvRow& row) const;
    [[nodiscard]] bool hasOnlyQuotedCells(const CsvRow& row) const;
    [[nodiscard]] std::vector<double> numbersIn(const CsvRow& row) const;

    const CsvSample& sample_;
    const std::vector<CsvRow>& rows_;
    const ColumnChoice& wanted_;
    std::size_t firstData_;
    std::vector<Remark> warnings_;
};

} // namespace segscope::io
