#pragma once

#include "core/io/csv_sample.h"
#include "core/io/table.h"

namespace segscope::io {

/// Finds a sample's header, between the titles above it and the data below. Positions are indices into the
/// sample's rows.
class HeaderFinder {
public:
    HeaderFinder(const CsvSample& sample, const ColumnChoice& wanted);

    /// The row above the data that has the wanted names, or else the last of the rows with the most names.
    /// Throws InputError if that row could also be data.
    [[nodiscard]] std::optional<std::size_t> header();

    /// The first row after the titles, if there is no header. It may be damaged; the reader reports that.
    [[nodiscard]] std::size_t firstRow() const;

    /// Whether the numbers in `row` could be column names. For an array, only the patterns that pandas writes
    /// are considered.
    [[nodiscard]] bool mayBeNumberedHeader(const CsvRow& row, Purpose purpose) const;

    /// A name for each column, or no names. Throws InputError if the header is one name short, and it is
    /// unclear which column has no name.
    [[nodiscard]] std::vector<std::string> namesIn(std::size_t header);

    /// Warnings about the guesses so far that are likely but not certain.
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
