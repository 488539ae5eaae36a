#include "app/run/merge.h"

#include "core/parts/part_file.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <sys/stat.h>

#include <format>
#include <map>

namespace segscope {
namespace {

/// Its rows would count twice. A link, or another spelling of the path, is the same file.
void refuseRepeats(std::span<const std::filesystem::path> paths) {
    std::map<std::pair<dev_t, ino_t>, std::string> seen;
    for (const std::filesystem::path& path : paths) {
        struct stat status{};
        if (stat(path == "-" ? "/dev/stdin" : path.c_str(), &status) != 0) {
            continue; // the reader will say why
        }
        const std::string name = printable(path.string());
        if (const auto [first, isNew] = seen.try_emplace({status.st_dev, status.st_ino}, name); !isNew) {
            throw InputError(std::format("{}: it is given twice{}, so its rows would count twice", name,
                                         first->second == name ? "" : " (also as " + first->second + ')'));
        }
    }
}

Part readPart(const std::filesystem::path& path) {
    io::FileOpener files;
    return files.opened.whileUnchanged([&] { return parsePart(files.open(path).bytes); });
}

/// Empty where the names agree, or are not known.
std::string changedColumns(const Part& earlier, const Part& next) {
    std::string text;
    for (std::size_t i = 0; i < next.labels.size(); ++i) {
        const std::string& before = earlier.labels[i].name;
        const std::string& now = next.labels[i].name;
        if (!before.empty() && !now.empty() && !io::sameName(before, now)) {
            text += std::format("{}{} is {}, not {}", text.empty() ? "" : "; ",
                                std::array{"x", "y", "the weight"}[i], inQuotes(now), inQuotes(before));
        }
    }
    return text;
}

} // namespace

bool isPartFile(const std::filesystem::path& path) {
    return equalIgnoringCase(path.extension().string(), ".segpart");
}

void mergeFiles(RunResult& result, const PartsSpec& spec, const Progress& progress) {
    refuseRepeats(spec.paths);
    std::optional<Part> total;
    for (std::size_t done = 0; const std::filesystem::path& path : spec.paths) {
        progress(done++, spec.paths.size());
        try {
            const Part part = readPart(path);
            if (const std::string changes = total ? changedColumns(*total, part) : ""; !changes.empty()) {
                result.remarks.push_back(std::format("{} has other columns than the parts before it: {}.",
                                                     printable(path.string()), changes));
            }
            total = total ? merge(*total, part) : part;
        } catch (const InputError& error) {
            throw errorIn(printable(path.string()), error);
        }
    }
    if (!total) {
        throw InputError("there are no parts to merge");
    }
    static_cast<Result&>(result) = resultOf(*total);
    result.labels = total->labels;

    const Dimensions& shape = total->partial->plan.shape;
    if (const std::uint64_t bins = elementCount(shape); bins != 0 && bins <= maxBins) {
        result.picture = total->binning || shape.size() == 2 ? Shape::of(shape) : folded(bins);
    }
}

} // namespace segscope
