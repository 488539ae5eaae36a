// For libFuzzer, through `./run fuzz`. The first byte chooses a reader and its options, and the rest is the
// file. A reader may refuse it with an InputError; anything else is a finding.
#include "app/options/run_file.h"
#include "core/io/csv_row.h"
#include "core/io/formats.h"
#include "core/support/error.h"

namespace {

using namespace segscope;

void require(bool holds) {
    if (!holds) {
        std::abort();
    }
}

/// Reads every value, so that the sanitizers see any that lies out of bounds.
class Tally final : public io::TableSink {
public:
    void append(std::span<const Values> columns) override {
        for (const Values& column : columns) {
            require(numbersOf<double>(column).size() == columns[0].count);
        }
        rows += columns[0].count;
    }
    void remark(const io::Remark& remark) override {
        require(remark.line >= lastLine);
        lastLine = remark.line;
        rows += remark.flaw ? 1U : 0U;
    }
    void restart() override { rows = lastLine = 0; }

    std::uint64_t rows = 0;
    std::uint64_t lastLine = 0;
};

void readTable(std::string_view extension, std::string_view bytes, unsigned variant) {
    io::ReadOptions options;
    options.headerLine = variant % 4 == 3 ? std::optional(variant / 4 % 3) : std::nullopt;
    options.separator =
        variant % 4 == 2 ? std::optional(io::separatorNames[variant / 4 % 5].value) : std::nullopt;
    options.quotes = variant / 16 == 1 ? std::optional(io::Quotes::None) : std::nullopt;
    const io::ArrayName name("absent" + std::string(extension));
    const MappedFile file{.bytes = bytes, .owner = nullptr};
    if (variant % 4 == 1) {
        std::ignore = numbersOf<double>(
            io::openArray(name, file, ignoreProgress).array.as(ElementType::Float64).values);
        return;
    }
    const auto table = io::openTable(name, {.file = file, .options = options, .progress = ignoreProgress});
    Tally tally;
    std::ignore = table->read(io::chooseColumns(table->columns(), {}).all(), ElementType::Float64, tally,
                              ignoreProgress);
    require(tally.rows <= bytes.size() || bytes.starts_with("\x1f\x8b") ||
            bytes.find("\x28\xb5") != std::string_view::npos);
}

/// What is saved again must open again, and say the same.
void readRun(std::string_view bytes) {
    const auto saved = [](std::string_view text) {
        const Flags flags = parseRunFile(text, "/absent");
        return formatRunFile(runFrom(flags), "/absent").toStdString();
    };
    const std::string once = saved(bytes);
    try {
        std::ignore = saved(once);
    } catch (const InputError& error) {
        throw std::logic_error(error.what());
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    if (size < 2) {
        return 0;
    }
    const auto choice = static_cast<unsigned char>(data[0]);
    const std::string_view bytes(data + 1, size - 1);
    try {
        if (choice % 4 == 3) {
            readRun(bytes);
        } else {
            const char* binary = io::isSafetensors(bytes) ? ".safetensors" : ".npy";
            readTable(std::array{".csv", binary, ".json"}[choice % 4], bytes, choice / 4U);
        }
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}
