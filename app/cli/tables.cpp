// The commands that describe a table, or make one: columns and example.
#include "app/cli/commands.h"
#include "app/cli/progress_line.h"
#include "app/output/output_file.h"
#include "core/io/query/profile.h"
#include "core/support/json.h"
#include "core/support/text.h"

#include <format>
#include <iostream>

namespace segscope::cli {
namespace {

Json columnJson(const io::ColumnProfile& column) {
    Json json = Json::Object{{"position", column.position},     {"name", column.column.name},
                             {"type", column.typeName()},       {"missing", column.missing},
                             {"unreadable", column.unreadable}, {"first", Json::listOf(column.examples)}};
    if (column.range.lo <= column.range.hi) {
        json["range"] = Json::List{column.range.lo, column.range.hi};
    }
    return json;
}

std::string columnsTable(const io::TableProfile& table) {
    std::size_t width = 6;
    for (const io::ColumnProfile& column : table.columns) {
        width = std::max(width, std::min<std::size_t>(column.column.name.size(), 40));
    }
    constexpr auto layout = "{:>3}  {:<{}}  {:<8}{:>12}  {}\n";
    std::string text = counted(table.rows, "row") + "\n\n" +
                       std::format(layout, "", "Column", width, "Type", "Missing", "Range");
    for (const io::ColumnProfile& column : table.columns) {
        text += std::format(layout, column.position, printable(column.column.name), width, column.typeName(),
                            grouped(column.missing), column.describeRange());
    }
    return text;
}

} // namespace

ExitStatus execute(const ColumnsCommand& command) {
    const io::TableProfile table = [&] {
        ProgressLine line;
        return io::profileOf({.opener = {}, .files = command.file.names(), .options = command.file.options},
                             {}, std::bind_front(&ProgressLine::show, &line, "Reading"));
    }();
    std::cout << (command.json ? Json(Json::Object{{"rows", table.rows},
                                                   {"columns", Json::listOf(table.columns, columnJson)}})
                                     .text()
                               : columnsTable(table));
    return ExitStatus::Done;
}

ExitStatus execute(const ExampleCommand& command) {
    if (!equalIgnoringCase(command.output.extension().string(), ".csv")) {
        refuseOutput(command.output, "an example is written to a file whose name ends in .csv");
    }
    OutputFile file(command.output, {});
    command.example.write(std::bind_front(&OutputFile::append, &file), ignoreProgress);
    file.commit();
    std::cout << std::format("Wrote {}: {} made-up rows\n", printable(command.output.string()),
                             grouped(command.example.rows));
    return ExitStatus::Done;
}

} // namespace segscope::cli
