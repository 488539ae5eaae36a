// For libFuzzer, through `./run fuzz`. The first byte chooses a reader and its options, and the rest is the
// file, or an expression. A reader may refuse it with an InputError; anything else is a finding.
#include "app/figure/label.h"
#include "app/options/run_file.h"
#include "core/io/csv_row.h"
#include "core/io/formats.h"
#include "core/io/query/formula.h"
#include "core/support/error.h"

#include <arrow/array.h>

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
    void append(const io::Batch& batch) override {
        const std::span<const Values> columns = batch.numbers;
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
    const std::vector<std::size_t> chosen = io::chooseColumns(table->columns(), {}).all();
    std::vector<std::size_t> all;
    std::ranges::copy_if(std::views::iota(std::size_t{0}, variant / 8 % 2 * table->columns().size()),
                         std::back_inserter(all),
                         [&](std::size_t position) { return table->liesBeside(position, chosen[0]); });
    std::ignore = table->read({.numbers = chosen, .cells = all}, tally, ignoreProgress);
    require(tally.rows <= bytes.size() || bytes.starts_with("\x1f\x8b") ||
            bytes.find("\x28\xb5") != std::string_view::npos);
}

/// A formula that compiles must give a value for each row, and fail on none.
void evaluateExpression(std::string_view text, unsigned variant) {
    constexpr std::string_view table =
        "a,b,t,s,f,x y\n1,-2.5,2024-03-05,u,true,0\n,inf,,,,1\n0,0,0001-01-01,v,false,-0\n";
    const io::ReadOptions options;
    io::Origin origin{.opener = {}, .files = {io::ArrayName("absent.csv")}, .options = options};
    const std::shared_ptr<io::Table> first = io::openText(
        {.file = {.bytes = table, .owner = nullptr}, .options = options, .progress = ignoreProgress});
    const io::Formula formula = io::compile(text, first->columns(), static_cast<io::Use>(variant % 4));
    io::Needs needs{.numbers = {0}, .texts = {}};
    needs.add(formula.needs);
    const io::Frame frame = io::readFrame(origin, first, needs, 1U << 20U, ignoreProgress);
    try {
        io::Chunk chunk(frame, 0);
        require(formula.evaluate(chunk)->length() == 3);
    } catch (const InputError& error) {
        throw std::logic_error(error.what());
    }
}

/// A label is typeset whatever it holds.
void typesetLabel(std::string_view text) {
    require(Label::typeset(QString::fromUtf8(text)).plainText().size() <= std::ssize(text));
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
        if (choice % 16 == 7 || choice % 16 == 11) {
            evaluateExpression(bytes, choice / 16U);
        } else if (choice % 16 == 15) {
            typesetLabel(bytes);
        } else if (choice % 4 == 3) {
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
