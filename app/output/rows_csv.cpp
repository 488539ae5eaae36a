#include "app/output/rows_csv.h"

#include "app/output/output_file.h"
#include "app/run/inspection.h"

#include <format>

namespace segscope {

namespace {

using diagnosis::nowhere;

std::string lineOf(const diagnosis::WrongedRow& wronged, const diagnosis::Rows& rows) {
    std::string text;
    const auto out = std::back_inserter(text);
    const diagnosis::Fate& fate = wronged.fate;
    const diagnosis::Row& row = fate.row;
    const std::uint32_t ny = rows.extent.ny();
    std::format_to(out, "{},{},", wronged.row, fate.name());
    if (rows.arePoints()) {
        std::format_to(out, "{},{}", row.x, row.y);
    } else {
        text += row.ix == diagnosis::noIndex ? "nan" : std::to_string(row.ix);
        text += ny > 1 ? ',' + (wronged.column ? std::to_string(*wronged.column) : "") : "";
    }
    text += wronged.value ? std::format(",{}", *wronged.value) : ",";
    for (const std::uint32_t bin : {fate.from, fate.to}) {
        if (rows.arePoints()) {
            text += bin == nowhere ? ",," : std::format(",{},{}", bin / ny, bin % ny);
        } else {
            text += bin == nowhere ? "," : ',' + std::to_string(bin / ny);
        }
    }
    return text + '\n';
}

} // namespace

void writeWrongedRows(const RunResult& result, const std::filesystem::path& path, const Progress& progress) {
    const diagnosis::Rows& rows = result.diagnosis.trace->rows();
    OutputFile file(path, result.request.files());
    file.append(rows.arePoints() ? "row,fate,x,y,value,reference_ix,reference_iy,observed_ix,observed_iy\n"
                                 : std::format("row,fate,id,{}value,reference_bin,observed_bin\n",
                                               rows.extent.ny() > 1 ? "column," : ""));
    forEachWrongedRow(result, progress, [&](const diagnosis::WrongedRow& row) {
        file.append(lineOf(row, rows));
        return true;
    });
    file.commit();
}

} // namespace segscope
