#pragma once

#include "core/data/precision.h"
#include "core/diagnosis/finding.h"
#include "core/diagnosis/profile.h"
#include "core/diagnosis/rows.h"

#include <variant>

/// A kernel as a pipeline: it reads rows, checks their indices, picks a bin, adds, and stores. A fault
/// changes one stage, so any two can be replayed together.
namespace segscope::diagnosis {

/// Changes rows as they are read, given the position of the first.
struct Misread {
    std::function<void(std::uint64_t first, std::span<Row> rows)> apply;
};

/// `change(value, position)` gives each row's new value.
[[nodiscard]] Misread changingValues(const auto& change) {
    return {[change](std::uint64_t position, std::span<Row> rows) {
        for (Row& row : rows) {
            row.value = change(row.value, position++);
        }
    }};
}

/// Only the first rows are read.
struct Prefix {
    std::uint64_t length = 0;
};

/// These rows are read past the end of the input, or of a segment.
struct Padding {
    std::vector<Row> rows;
    std::vector<std::uint64_t>
        repeats{}; ///< the sorted positions that they are copies of, where those are to be listed
};

/// Changes indices before they are checked.
struct Relocation {
    /// The order in which a real kernel would do these things.
    enum class Step : std::uint8_t { Formula, UpperEdge, Nan, Offset, Cast, Negative, Bounds };

    Step step = Step::Formula;
    /// Gives the number of rows whose indices it changed.
    std::function<std::size_t(std::span<Row>)> apply;
};

[[nodiscard]] Relocation relocation(Relocation::Step step, const auto& change) {
    return {.step = step, .apply = [change](std::span<Row> rows) {
                std::size_t changed = 0;
                for (Row& row : rows) {
                    const std::tuple before(row.ix, row.iy, row.skipped, row.ignored);
                    change(row);
                    changed += before == std::tuple(row.ix, row.iy, row.skipped, row.ignored) ? 0U : 1U;
                }
                return changed;
            }};
}

/// Sends each bin to another, or `nowhere`, and no two to the same.
struct Route {
    std::shared_ptr<const std::vector<std::uint32_t>> bins;
};

/// Adds some rows another number of times than once.
struct Selection {
    std::shared_ptr<const std::vector<std::uint8_t>> times; ///< for each position
    bool keepsDivisor = false;                              ///< a mean still counts each row once
    std::optional<Profile> profile{}; ///< where something other than the position shows the rule
    std::optional<Finding> behind{};  ///< a cause that would lose these very rows
};

/// Takes the place of the right reduction.
struct Reducing {
    Reduction reduction;
};

/// Takes the place of addition, in the order of the input, and tells whether the row has left its mark. Where
/// a device's own order decides, it may consult the bin's observed value.
struct Addition {
    std::function<bool(Running& bin, double value, double observed)> add;
};

/// Adds in this type, in some order: any result within its rounding error fits.
struct Rounding {
    Precision precision;
};

/// Changes each finished sum.
struct Store {
    std::function<double(double)> apply;
    double gain = 1; ///< how much it enlarges the errors of adding
    double runs = 1; ///< after so many runs into one output, a sum has more terms, each rounded more coarsely
    double errorPerRow = 0; ///< beyond those errors
};

/// It cannot be replayed, but accounts for all that is left.
struct Signature {
    bool proof = false; ///< its suspect has checked every bin exactly
};

struct Fault {
    Finding finding; ///< with the most confidence that a match would give it
    std::variant<Signature, Misread, Prefix, Padding, Relocation, Route, Selection, Reducing, Addition,
                 Rounding, Store>
        effect;
    /// There is reason to believe in it, even if it brings the replay no closer until another fault joins it.
    bool promising = false;
};

/// The faults of one supposed kernel. With none, it is the correct one.
class Model {
public:
    [[nodiscard]] std::span<const Fault> faults() const { return faults_; }
    [[nodiscard]] bool has(Cause cause) const;

    /// The first effect of this kind, or null.
    template <class Effect>
    [[nodiscard]] const Effect* find() const {
        for (const Fault& fault : faults_) {
            if (const auto* effect = std::get_if<Effect>(&fault.effect)) {
                return effect;
            }
        }
        return nullptr;
    }

    [[nodiscard]] const Reduction& reductionOf(const Rows& rows) const {
        const auto* own = find<Reducing>();
        return own != nullptr ? own->reduction : rows.reduction;
    }

    /// Faults are kept in the order of the pipeline. A prefix replaces the one there was.
    [[nodiscard]] Model with(const Fault& fault) const;
    [[nodiscard]] Model withoutPrefix() const;

    /// Applies what is misread to rows that start at position `first`.
    void misread(std::uint64_t first, std::span<Row> rows) const;

    /// The bin of each row, or `nowhere`. Each fault's entry in `changed` grows by the rows that it
    /// relocated.
    void land(std::span<Row> rows, Shape extent, std::span<std::uint32_t> bins,
              std::span<std::uint64_t> changed = {}) const;
    [[nodiscard]] std::uint32_t land(Row row, Shape extent) const;
    /// The last step of that.
    void route(std::span<std::uint32_t> bins) const;

private:
    std::vector<Fault> faults_;
};

} // namespace segscope::diagnosis
