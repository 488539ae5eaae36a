#pragma once

#include "gpu/engine/elements.h"

#include <tbb/task_group.h>

#include <deque>

namespace segscope::gpu {

/// An array that a fused shader reads.
struct Column {
    Values values;
    ElementType type = values.type; ///< on the device; it must hold the values exactly
    std::size_t perRow = 1;
    std::weak_ptr<const void> owner{}; ///< while it lives, the values do not change

    [[nodiscard]] std::size_t bytesFor(std::size_t rows) const { return rows * perRow * deviceBytes(type); }
};

/// For the shader's bindings 1 to 3. The first is never absent.
using Columns = std::array<std::optional<Column>, 3>;

/// The first rows of some columns, which stay on a device from one run to the next.
struct KeptRows {
    Columns columns;
    std::size_t batchRows = 0;
    std::size_t rows = 0;
    std::deque<std::vector<Buffer>> batches{}; ///< a buffer for each column that is there

    /// Whether the columns are gone from the host, so that no run can ask for them again.
    [[nodiscard]] bool orphaned() const;
};

/// Brings columns to the device a piece at a time, to stay as far as `Limits::keptBytes` allows. Other
/// threads prepare each piece while the device works on the one before.
class Feed {
public:
    /// Rows that lie in one set of buffers.
    struct Piece {
        std::size_t lead = 0; ///< rows of the buffers that come before them
        std::size_t rows = 0;
        std::array<const Buffer*, 3> buffers{}; ///< an absent column has the first one's
    };

    /// `pieceRows` pass through the host at once, and up to `batchRows` that are kept share their buffers.
    Feed(Device& device, const Limits& limits, const Columns& columns, std::size_t rows,
         std::size_t pieceRows, std::size_t batchRows);
    Feed(const Feed&) = delete;
    Feed& operator=(const Feed&) = delete;
    ~Feed();

    [[nodiscard]] bool isKept(std::size_t row) const { return row < kept_->rows; }

    /// Waits until the piece that starts at `first` is ready to be taken.
    void await(std::size_t first);
    /// That piece, which the frame uploads unless it is kept. A frame can upload only one.
    [[nodiscard]] Piece take(Frame& frame, std::size_t first);
    /// After a frame has been submitted, with the row after its last.
    void submitted(std::size_t end);

private:
    [[nodiscard]] bool staysOnDevice(std::size_t row) const { return row < keptEnd_; }
    [[nodiscard]] std::size_t rowsToUpload(std::size_t first) const;
    [[nodiscard]] std::vector<Buffer> buffersFor(std::size_t rows) const;
    void prepare(std::size_t first);

    Device& device_;
    Columns columns_;
    std::size_t rows_;
    std::size_t pieceRows_;
    std::size_t batchRows_;
    std::size_t keptEnd_ = 0;
    std::shared_ptr<KeptRows> kept_;
    std::vector<Buffer> passing_; ///< for the pieces that are not kept
    std::vector<Upload> next_;
    tbb::task_group filling_;
};

} // namespace segscope::gpu
