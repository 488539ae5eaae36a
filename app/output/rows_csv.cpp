#include "app/output/rows_csv.h"

#include "app/output/output_file.h"
#include "core/diagnosis/trace.h"

#include <format>

namespace segscope {

namespace {

using diagnosis::nowhere;

std::string_view nameOf(const diagnosis::Fate& fate) {
    if (fate.to == nowhere) {
        return "lost";
    }
    return fate.from == nowhere ? "admitted" : "moved";
}

std::string lineOf(const diagnosis::Fate& fate, const diagnosis::Rows& rows) {
    std::string text;
    const auto out = std::back_inserter(text);
    const diagnosis::Row& row = fate.row;
    const std::uint32_t ny = rows.extent.ny();
    std::format_to(out, "{},{},", rows.arePoints() ? fate.position : fate.position / ny, nameOf(fate));
    if (rows.arePoints()) {
        std::format_to(out, "{},{}", row.x, row.y);
    } else {
        text += row.ix == diagnosis::noIndex ? "nan" : std::to_string(row.ix);
        text += ny > 1 ? ',' + std::to_string(row.iy) : "";
    }
    std::format_to(out, ",{}", row.value);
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

std::string whyNoWrongedRows(const RunResult& result) {
    if (result.verdict() != Verdict::Mismatch) {
        return "there is no mismatch";
    }
    if (!result.diagnosis.trace) {
        return "only an exact diagnosis can tell the rows";
    }
    return result.diagnosis.trace->total().wronged() == 0 ? "this fault singles out no rows" : "";
}

void writeWrongedRows(const RunResult& result, const std::filesystem::path& path, const Progress& progress) {
    result.checkUnchanged();
    const diagnosis::Trace& trace = *result.diagnosis.trace;
    const diagnosis::Rows& rows = trace.rows();
    OutputFile file(path, result.request.files());
    file.append(rows.arePoints() ? "row,fate,x,y,value,reference_ix,reference_iy,observed_ix,observed_iy\n"
                                 : std::format("row,fate,id,{}value,reference_bin,observed_bin\n",
                                               rows.extent.ny() > 1 ? "column," : ""));
    trace.forEachWronged(progress, [&](const diagnosis::Fate& fate) { file.append(lineOf(fate, rows)); });
    result.checkUnchanged();
    file.commit();
}

} // namespace segscope
