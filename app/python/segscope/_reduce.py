"""Exact histograms and segment reductions."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _core
from ._arrays import Array, ArrayLike, all_on_host
from ._dask import Columns, is_lazy, reduce_chunks
from ._grid import Range, grid_of

if TYPE_CHECKING:
    from ._core import Outcome


def _part(job: Callable[..., _core.Job], **columns: Array) -> _core.Part:
    return job(**columns).part()


def _merge(a: _core.Part, b: _core.Part) -> _core.Part:
    return a.merge(b)


def part_of(job: Callable[..., _core.Job], columns: Columns) -> _core.Part:
    return reduce_chunks(columns, functools.partial(_part, job), _merge)


def _solve(job: Callable[..., _core.Job], columns: Columns) -> "Outcome":
    if any(map(is_lazy, columns.values())):
        return part_of(job, columns).finish()
    return job(**all_on_host(**columns)).solve()


def histogram_job(**keywords: object) -> _core.Job:
    return _core.histogram(**keywords)


def _segment_job(*, ids: Array, reduce: str, data: Array | None = None, **options: object) -> _core.Job:
    if data is None or reduce == "count":
        # In the data's shape, so that the core still checks it against the ids.
        data = np.broadcast_to(np.int64(1), ids.shape if data is None else data.shape[: ids.ndim])
    elif reduce == "mean" and data.dtype.kind in "biu":
        data = data.astype(np.float64)  # the operator would truncate
    return _core.segments(data=data, ids=ids, reduce="sum" if reduce == "count" else reduce, **options)


def _corners(**columns: Array) -> Array:
    """Two points that have the extent of all, as a row for each axis. With no rows, they are infinite."""
    return np.array(_core.extent(**columns))


def _corners_of_both(a: Array, b: Array) -> Array:
    x, y = np.hstack([a, b])
    return _corners(x=x, y=y)


def _completed(ends: list[Range | None], columns: Columns) -> list[Range]:
    if None not in ends:
        return [pair for pair in ends if pair is not None]
    x, y = reduce_chunks(columns, _corners, _corners_of_both)
    return [given or found for given, found in zip(ends, _core.default_range(x=x, y=y), strict=True)]


def histogram2d(
    x: ArrayLike,
    y: ArrayLike,
    bins: Any = 256,
    range: Any = None,
    weights: ArrayLike = None,
    *,
    reduce: str | None = None,
) -> tuple[Array, Array, Array]:
    """Returns the grid, indexed [x, y], and the edges of each axis, as numpy.histogram2d does.

    Counts are int64. A sum of weights is exact, and rounded once; `reduce` may also be mean, min, max or
    count. A row with a NaN or an infinity is left out. Dask arrays and series are computed on the current
    scheduler, and twice if the range has to be found.
    """
    if x is None or y is None:
        raise TypeError("`x` and `y` must be arrays, not None")
    axes = grid_of(bins, range, 2)
    columns = {"x": x, "y": y, "weights": weights}
    if not any(map(is_lazy, columns.values())):
        columns = all_on_host(**columns)  # once, for both passes
    axes["range"] = _completed(axes["range"], columns)
    job = functools.partial(histogram_job, **axes, reduce=reduce)
    grid, (x_edges, y_edges), _, _ = _solve(job, columns)
    return grid, x_edges, y_edges


def segment_reduce(
    data: ArrayLike,
    ids: ArrayLike,
    segments: int,
    reduce: str = "sum",
    *,
    empty: float | None = None,
    bad_indices: Literal["error", "ignore"] = "error",
) -> Array:
    """Reduces the rows of `data` that share an id, exactly, and rounds once to the data's type.

    `reduce` is sum, mean, min, max or count; a mean of integers is float64.

    As in TensorFlow, a row with a negative id is left out, and an
    id of `segments` or more is an error unless `bad_indices` is "ignore". Dask arrays and series are computed
    on the current scheduler.
    """
    if ids is None or segments is None:
        raise TypeError("`ids` and `segments` cannot be None")
    job = functools.partial(_segment_job, segments=segments, reduce=reduce, bad_indices=bad_indices)
    if empty is None or not (is_lazy(data) or is_lazy(ids)):
        return _solve(functools.partial(job, empty=empty), {"data": data, "ids": ids})[0]
    # A partial result does not keep that value, so it is put in afterwards.
    result = _solve(job, {"data": data, "ids": ids})[0]
    filler = segment_reduce(result[:0], [], 1, empty=empty)
    result[segment_reduce(None, ids, segments, bad_indices=bad_indices) == 0] = filler
    return result
