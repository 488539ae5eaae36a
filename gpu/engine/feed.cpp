#include "gpu/engine/feed.h"

namespace segscope::gpu {
namespace {

bool isSameColumn(const std::optional<Column>& a, const std::optional<Column>& b) {
    if (!a || !b) {
        return !a && !b;
    }
    const auto layoutOf = [](const Column& column) {
        const Values& values = column.values;
        return std::tuple(values.data, values.count, values.type, values.stride, column.type, column.perRow);
    };
    return !a->owner.expired() && a->owner.lock() == b->owner.lock() && layoutOf(*a) == layoutOf(*b);
}

} // namespace

bool KeptRows::orphaned() const {
    return std::ranges::any_of(
        columns, [](const std::optional<Column>& column) { return column && column->owner.expired(); });
}

Feed::Feed(Device& device, const Limits& limits, const Columns& columns, std::size_t rows,
           std::size_t pieceRows, std::size_t batchRows)
    : device_(device),
      columns_(columns),
      rows_(rows),
      pieceRows_(pieceRows),
      batchRows_(std::max(batchRows, pieceRows)) {
    std::size_t rowBytes = 0;
    for (const std::optional<Column>& column : columns) {
        rowBytes += column ? column->bytesFor(1) : 0;
    }
    const std::size_t room = limits.keptBytes / std::max<std::size_t>(rowBytes, 1);
    keptEnd_ = room >= rows ? rows : room / batchRows_ * batchRows_;

    std::shared_ptr<KeptRows>& kept = device.kept();
    if (!kept || kept->batchRows != batchRows_ || kept->rows > keptEnd_ ||
        !std::ranges::equal(kept->columns, columns, isSameColumn)) {
        kept = std::make_shared<KeptRows>(KeptRows{.columns = columns, .batchRows = batchRows_});
    }
    kept_ = kept;
}

Feed::~Feed() {
    filling_.wait();
}

std::size_t Feed::rowsToUpload(std::size_t first) const {
    return std::min({pieceRows_, rows_ - first, batchRows_ - first % batchRows_});
}

std::vector<Buffer> Feed::buffersFor(std::size_t rows) const {
    std::vector<Buffer> buffers;
    for (const std::optional<Column>& column : columns_) {
        if (column) {
            buffers.emplace_back(device_, wholeQuads(column->bytesFor(rows)));
        }
    }
    return buffers;
}

void Feed::prepare(std::size_t first) {
    const std::size_t rows = rowsToUpload(first);
    next_.reserve(columns_.size()); // the tasks refer to its elements
    for (const std::optional<Column>& column : columns_) {
        if (column) {
            Upload& upload =
                next_.emplace_back(device_, column->bytesFor(rows),
                                   column->bytesFor(staysOnDevice(first) ? first % batchRows_ : 0));
            filling_.run([&upload, type = column->type,
                          values = column->values.slice(first * column->perRow, rows * column->perRow)] {
                fillWithValues(upload, values, type);
            });
        }
    }
}

void Feed::await(std::size_t first) {
    if (isKept(first)) {
        return;
    }
    const StageTimer timer(device_, Stage::Upload);
    if (next_.empty()) {
        prepare(first);
    }
    filling_.wait();
}

Feed::Piece Feed::take(Frame& frame, std::size_t first) {
    const std::size_t batch = first / batchRows_;
    const std::size_t batchEnd = std::min((batch + 1) * batchRows_, rows_);
    if (staysOnDevice(first) && batch == kept_->batches.size()) {
        kept_->batches.push_back(buffersFor(batchEnd - first));
    } else if (!staysOnDevice(first) && passing_.empty()) {
        passing_ = buffersFor(std::min(pieceRows_, rows_));
    }
    const std::vector<Buffer>& buffers = staysOnDevice(first) ? kept_->batches[batch] : passing_;
    Piece piece{.lead = staysOnDevice(first) ? first % batchRows_ : 0,
                .rows = isKept(first) ? std::min(batchEnd, kept_->rows) - first : rowsToUpload(first)};
    for (std::size_t column = 0, present = 0; column < columns_.size(); ++column) {
        piece.buffers[column] = &buffers[columns_[column] ? present++ : 0];
    }
    if (!isKept(first)) {
        for (std::size_t column = 0; column < buffers.size(); ++column) {
            frame.upload(buffers[column], std::move(next_.at(column)));
        }
        next_.clear();
        if (first + piece.rows < rows_) {
            prepare(first + piece.rows);
        }
    }
    return piece;
}

void Feed::submitted(std::size_t end) {
    kept_->rows = std::max(kept_->rows, std::min(end, keptEnd_));
}

} // namespace segscope::gpu
