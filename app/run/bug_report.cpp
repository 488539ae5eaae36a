#include "app/run/bug_report.h"

#include "app/run/inspection.h"
#include "app/run/wording.h"
#include "core/support/text.h"

#include <format>

namespace segscope {
namespace {

/// More backticks than `text` has in a row, and at least `least`.
std::string fenceFor(std::string_view text, std::size_t least) {
    std::string fence(least, '`');
    while (text.find(fence) != std::string_view::npos) {
        fence += '`';
    }
    return fence;
}

// Names of files and columns are the user's, and stay text only as code.

std::string inlineCode(std::string_view text) {
    return std::format("{0}{1}{2}{1}{0}", fenceFor(text, 1),
                       text.find('`') != std::string_view::npos ? " " : "", printable(text));
}

std::string codeBlock(std::string_view text, std::string_view language) {
    return std::format("{0}{1}\n{2}\n{0}\n", fenceFor(text, 3), language, text);
}

/// For segscope's own sentences, whose backticks are meant.
std::string prose(std::string_view sentence) {
    std::string text;
    for (const char c : sentence) {
        text +=
            std::string_view("*<>").find(c) != std::string_view::npos ? std::string{'\\', c} : std::string{c};
    }
    return text;
}

std::string firstRows(const RunResult& result, const Progress& progress) {
    constexpr std::size_t mostRows = 10;
    const RowTable table = wrongedRowTable(result, mostRows, progress);
    const auto line = [](std::span<const std::string> cells) {
        std::string text = "|";
        for (const std::string& cell : cells) {
            text += std::format(" {} |", cell);
        }
        return text + '\n';
    };
    std::string text =
        std::format("\n{}\n\n", table.lines.size() == mostRows ? "The first rows that went wrong:"
                                                               : "The rows that went wrong:") +
        line(table.headings) + line(std::vector<std::string>(table.headings.size(), "---"));
    for (const std::vector<std::string>& cells : table.lines) {
        text += line(cells);
    }
    return text;
}

} // namespace

std::string bugReportOf(const RunResult& result, std::string_view command, const Progress& progress) {
    constexpr std::array verdicts{"match", "mismatch", "unchecked"};
    std::string text =
        std::format("## {}\n\n{}\n", prose(headline(result)),
                    result.failure.empty() ? prose(evidence(result)) : codeBlock(evidence(result), "text"));
    for (const Finding& finding : result.diagnosis.findings) {
        text += std::format("\n**{}**\n\n{}\n\n{}: {}\n", titleOf(finding), prose(finding.explanation),
                            finding.cause == Cause::Unexplained ? "Next" : "Fix", prose(finding.fix));
    }
    if (whyNoWrongedRows(result).empty()) {
        text += firstRows(result, progress);
    }
    text +=
        std::format("\n### Setting\n\n- Verdict: {}\n- Input: {}\n",
                    verdicts[static_cast<std::size_t>(result.verdict())], inlineCode(describeSource(result)));
    if (!result.isOperator()) {
        text += std::format("- Grid: {}\n", inlineCode(describeGrid(result)));
    }
    if (result.observed && !result.device) {
        text += std::format("- Output: {}\n", inlineCode(describeSubject(result)));
    }
    text += std::format("- Device: {}\n- Version: segscope " SEGSCOPE_VERSION "\n",
                        result.device
                            ? inlineCode(result.observed ? describeSubject(result) : result.device->label())
                            : "none; segscope ran on the CPU");
    return text + "\n### To reproduce\n\n" + codeBlock(command, "sh");
}

} // namespace segscope
