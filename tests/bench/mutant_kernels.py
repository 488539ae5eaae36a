"""Correct kernels in the usual styles, written as for a GPU: blocks, masks, and no bounds checks.

mutants.py makes one-line mistakes in those that `KERNELS` lists. Each gets packed data of shape (rows, width)
and a zeroed output, both flat.
"""

import numpy as np


def cdiv(a, b):
    return -(-a // b)


def load(array, at, mask=True, other=0):
    """Past the array's end lies the rest of its allocation, and then zeros."""
    memory = array if array.base is None else array.base.reshape(-1)
    inside = (at >= 0) & (at < len(memory))
    found = memory[np.where(inside, at, 0)] * inside if len(memory) else np.zeros(np.shape(at), array.dtype)
    return np.where(mask, found, other).astype(array.dtype)


def _landing(array, at, values, mask):
    at, values, mask = np.broadcast_arrays(at, values, mask)
    mask = mask.astype(bool) & (at >= 0) & (at < len(array))
    return at[mask], values[mask].astype(array.dtype)


def store(array, at, values, mask=True):
    at, values = _landing(array, at, values, mask)
    array[at] = values


def atomic_add(array, at, values, mask=True):
    np.add.at(array, *_landing(array, at, values, mask))


def atomic_max(array, at, values, mask=True):
    np.maximum.at(array, *_landing(array, at, values, mask))


def atomics(data, ids, out, rows, segments, width):
    for program in range(cdiv(rows * width, 1024)):
        at = program * 1024 + np.arange(1024)
        inside = at < rows * width
        segment = load(ids, at // width, inside)
        atomic_add(out, segment * width + at % width, load(data, at, inside), inside)


def grid_stride(data, ids, out, rows, segments, width):
    programs = min(cdiv(rows, 512), 8)
    for program in range(programs):
        for first in range(program * 512, rows, programs * 512):
            row = first + np.arange(512)[:, None]
            column = np.arange(width)[None, :]
            values = load(data, row * width + column, row < rows)
            atomic_add(out, load(ids, row, row < rows) * width + column, values, row < rows)


def private_bins(data, ids, out, rows, segments, width):
    for program in range(cdiv(rows * width, 4096)):
        tile = np.zeros(1024, data.dtype)
        at = program * 4096 + np.arange(4096)
        inside = at < rows * width
        target = load(ids, at // width, inside) * width + at % width
        values = load(data, at, inside)
        atomic_add(tile, target, values, inside & (target < 1024))
        atomic_add(out, target, values, inside & (target >= 1024))
        slot = np.arange(1024)
        atomic_add(out, slot, tile, (slot < segments * width) & (tile != 0))


def sorted_runs(data, ids, out, rows, segments, width):
    for program in range(cdiv(rows, 256)):
        lane = np.arange(256)
        row = program * 256 + lane
        column = np.arange(width)
        segment = load(ids, row, row < rows, -1)
        following = load(ids, row + 1, row + 1 < rows, -1)
        ends = ((segment != following) | (lane == 255)) & (row < rows)
        totals = np.cumsum(load(data, row[:, None] * width + column, row[:, None] < rows), 0, np.float64)
        sums = np.diff(totals[ends], axis=0, prepend=0)
        atomic_add(out, segment[ends][:, None] * width + column, sums)


def sorted_offsets(data, ids, out, rows, segments, width):
    offsets = np.searchsorted(ids, np.arange(segments + 1))
    for segment in np.flatnonzero(np.diff(offsets) > 0):
        end = offsets[segment + 1]
        total = np.zeros(width, data.dtype)
        for first in range(offsets[segment], end, 128):
            row = first + np.arange(128)[:, None]
            total += load(data, row * width + np.arange(width), row < end).sum(0)
        store(out, segment * width + np.arange(width), total)


def feature_tiles(data, ids, out, rows, segments, width):
    for row_tile in range(cdiv(rows, 512)):
        row = row_tile * 512 + np.arange(512)[:, None]
        segment = load(ids, row, row < rows)
        for column_tile in range(cdiv(width, 16)):
            column = column_tile * 16 + np.arange(min(width, 16))
            inside = (row < rows) & (column < width)
            atomic_add(out, segment * width + column, load(data, row * width + column, inside), inside)


def vectors_of_four(data, ids, out, rows, segments, width):
    whole = rows * width // 4 * 4
    for lane in range(4):
        at = np.arange(0, whole, 4) + lane
        atomic_add(out, load(ids, at // width) * width + at % width, load(data, at))
    rest = np.arange(whole, rows * width)
    atomic_add(out, load(ids, rest // width) * width + rest % width, load(data, rest))


def mean(data, ids, out, rows, segments, width):
    counts = np.zeros(segments, np.int32)
    for program in range(cdiv(rows, 2048)):
        row = program * 2048 + np.arange(2048)[:, None]
        segment = load(ids, row, row < rows)
        atomic_add(counts, segment, 1, row < rows)
        atomic_add(
            out, segment * width + np.arange(width), load(data, row * width + np.arange(width)), row < rows
        )
    out /= np.repeat(np.maximum(counts, 1), width)


def maximum(data, ids, out, rows, segments, width):
    out += -np.inf
    for program in range(cdiv(rows * width, 2048)):
        at = program * 2048 + np.arange(2048)
        inside = at < rows * width
        atomic_max(out, load(ids, at // width, inside) * width + at % width, load(data, at, inside), inside)


KERNELS = {
    atomics: {},
    grid_stride: {},
    private_bins: {},
    sorted_runs: {"sorted_ids": True},
    sorted_offsets: {"sorted_ids": True},
    feature_tiles: {},
    vectors_of_four: {},
    mean: {"reduce": "mean", "empty": 0},
    maximum: {"reduce": "max", "empty": -np.inf},
}


def launched(body):
    """As a function of (data, ids, segments)."""

    def kernel(data, ids, segments):
        out = np.zeros((segments, *data.shape[1:]), data.dtype)
        flat = np.ascontiguousarray(data).reshape(-1)
        body(flat, np.ascontiguousarray(ids), out.reshape(-1), len(ids), segments, out[0].size)
        return out

    return kernel
