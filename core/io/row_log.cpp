#include "core/io/row_log.h"

namespace segscope::io {
namespace {

struct EntryHead {
    std::uint64_t file;
    std::uint64_t row;
    std::uint64_t line;
    std::uint32_t flaw; ///< 0 for none
    std::uint32_t textBytes;
};

} // namespace

void appendEntry(Spool& log, const LogEntry& entry) {
    const Remark& remark = entry.remark;
    const EntryHead head{.file = entry.file,
                         .row = remark.row,
                         .line = remark.line,
                         .flaw = remark.flaw ? 1 + static_cast<std::uint32_t>(*remark.flaw) : 0,
                         .textBytes = static_cast<std::uint32_t>(remark.text.size())};
    log.append(std::span(&head, 1));
    log.append(remark.text);
}

std::optional<LogEntry> takeEntry(std::string_view& log) {
    if (log.empty()) {
        return std::nullopt;
    }
    EntryHead head{};
    std::memcpy(&head, log.data(), sizeof head);
    LogEntry entry{
        .file = head.file,
        .remark = {.row = head.row,
                   .line = head.line,
                   .flaw = head.flaw == 0 ? std::nullopt : std::optional(static_cast<Flaw>(head.flaw - 1)),
                   .text = std::string(log.substr(sizeof head, head.textBytes))}};
    log.remove_prefix(sizeof head + head.textBytes);
    return entry;
}

} // namespace segscope::io
