"""The `bins` and `range` of a histogram, as NumPy takes them."""

import datetime
import operator
from typing import Any, TypeAlias

import numpy as np

Range: TypeAlias = tuple[float, float]


def _count(value: Any) -> int:
    try:
        count = operator.index(value)
    except TypeError:
        raise TypeError(f"`bins` must be a count or edges for each axis, not {value!r}") from None
    if not 1 <= count < 2**63:
        raise ValueError(f"`bins` has {count}, and an axis takes from 1 to 2^26")
    return count


def _ends(value: Any) -> Range | None:
    if value is None:
        return None
    ends = np.asarray(value)
    if ends.dtype == object and all(isinstance(end, datetime.date) for end in ends.flat):
        ends = np.array([getattr(end, "asm8", end) for end in ends.flat], "datetime64[ns]")
    if ends.dtype.kind == "M":
        ends = (ends - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    if ends.shape != (2,) or ends.dtype.kind not in "iuf":
        raise ValueError(f"`range` must have a pair of numbers for each axis, not {value!r}")
    return float(ends[0]), float(ends[1])


def grid_of(bins: Any, range: Any, axes: int) -> dict[str, Any]:
    """For each axis, its count and its ends or None; and where some axis is uneven, its edges or none."""
    each = bins if axes == 2 and hasattr(bins, "__len__") and len(bins) == 2 else [bins] * axes
    given = [None] * axes if range is None else range if axes == 2 else [range]
    if not hasattr(given, "__len__") or len(given) != axes:
        raise ValueError(f"`range` must be ((x0, x1), (y0, y1)), not {range!r}")
    counts, ends = [], [_ends(pair) for pair in given]
    uneven: list[list[float]] = [[] for _ in each]
    for axis, value in enumerate(each):
        if np.ndim(value) == 1 and len(value) > 1:
            if ends[axis] not in (None, (value[0], value[-1])):
                raise ValueError(
                    f"`bins` has edges from {value[0]} to {value[-1]}, and `range` has {ends[axis]}"
                )
            edges = np.asarray(value, np.float64)
            if not np.array_equal(edges, np.linspace(edges[0], edges[-1], len(edges))):
                uneven[axis] = edges.tolist()
            value, ends[axis] = len(edges) - 1, (float(edges[0]), float(edges[-1]))
        counts.append(_count(value))
    return {"bins": counts, "range": ends} | ({"edges": uneven} if any(uneven) else {})
