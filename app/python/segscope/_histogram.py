"""A histogram that is filled a batch at a time."""

import copy
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arrays import BFLOAT16, Array, ArrayLike
from ._grid import Range, grid_of
from ._reduce import histogram_job, part_of


class Traits(NamedTuple):
    circular: bool = False
    discrete: bool = False


@dataclass(frozen=True, eq=False)
class Axis:
    """The bins along one axis, each as a pair of edges."""

    edges: Array
    traits = Traits()

    def __len__(self) -> int:
        return len(self.edges) - 1

    def __getitem__(self, index: int) -> Range:
        return float(self.edges[:-1][index]), float(self.edges[1:][index])

    def __iter__(self) -> Iterator[Range]:
        return zip(self.edges[:-1].tolist(), self.edges[1:].tolist(), strict=True)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Axis) and np.array_equal(self.edges, other.edges)


def _job(*, weights: Array | None = None, **keywords: object) -> _core.Job:
    # Only sums of one type can be merged.
    if weights is not None and weights.dtype == BFLOAT16:
        weights = (weights.view(np.uint16).astype(np.uint32) << 16).view(np.float32)
    if weights is not None and weights.dtype.kind in "biuf":
        weights = weights.astype(np.float64, copy=False)
    return histogram_job(weights=weights, **keywords)


def _sum(a: _core.Part | None, b: _core.Part | None) -> _core.Part | None:
    return (b if a is None else a) if a is None or b is None else a.merge(b)


class Histogram:
    """Counts, or exact sums of weights, on one axis or two. It follows UHI's protocol for plotting.

    `range` is (x0, x1), or ((x0, x1), (y0, y1)). Nothing is rounded until the values are read, so they have
    the same bits however the rows were split among fills, and among histograms that were added up.
    """

    kind = "COUNT"

    def __init__(self, bins: Any = 256, range: Any = None) -> None:
        flat = np.ndim(range[0]) == 0 if isinstance(range, list | tuple | np.ndarray) and len(range) else None
        pair = hasattr(bins, "__len__") and len(bins) == 2
        self._grid = grid_of(bins, range, 1 if flat or (flat is None and not pair) else 2)
        if None in self._grid["range"]:
            raise ValueError("a Histogram needs its `range`, as (x0, x1) or ((x0, x1), (y0, y1))")
        nothing = dict.fromkeys("xy"[: len(self._grid["bins"])], np.empty(0))
        self._counted = histogram_job(**nothing, **self._grid).part()
        self._weighed: _core.Part | None = None

    @functools.cached_property
    def axes(self) -> tuple[Axis, ...]:
        return tuple(Axis(edges) for edges in self._counted.finish()[1])

    def fill(self, x: ArrayLike, y: ArrayLike = None, weights: ArrayLike = None) -> "Histogram":
        """Adds rows, and returns the histogram. Weights are read as float64."""
        if x is None or (y is None) != (len(self.axes) == 1):
            raise TypeError("this histogram is filled with " + ("x" if len(self.axes) == 1 else "x and y"))
        part = part_of(functools.partial(_job, **self._grid), {"x": x, "y": y, "weights": weights})
        if weights is None:
            self._counted = self._counted.merge(part)
        else:
            self._weighed = _sum(self._weighed, part)
        return self

    def values(self) -> Array:
        """The counts as int64, or the sums as float64 once there has been a weight."""
        counts = self._counted.finish()[0]
        if self._weighed is None:
            return counts
        # Each count joins the sums as one row, which lies on its bin's lower edges.
        bins = np.nonzero(counts)
        corners = {name: axis.edges[index] for name, axis, index in zip("xy", self.axes, bins, strict=False)}
        return self._weighed.merge(_job(**corners, weights=counts[bins], **self._grid).part()).finish()[0]

    def counts(self) -> Array | None:
        """None once there has been a weight."""
        return self.values() if self._weighed is None else None

    def variances(self) -> Array | None:
        """Poisson's, or None once there has been a weight."""
        return self.counts()

    def to_numpy(self) -> tuple[Array, ...]:
        """The values, and the edges of each axis."""
        return self.values(), *(axis.edges for axis in self.axes)

    @property
    def skipped(self) -> int:
        """The rows that are in no bin: outside the range, or not finite."""
        outcomes = [part.finish() for part in (self._counted, self._weighed) if part is not None]
        return sum(given - binned for _, _, given, binned in outcomes)

    def __add__(self, other: "Histogram") -> "Histogram":
        if not isinstance(other, Histogram):
            return NotImplemented
        if other._grid != self._grid:
            raise ValueError(f"{self!r} and {other!r} are on different grids")
        total = copy.copy(self)
        total._counted = self._counted.merge(other._counted)
        total._weighed = _sum(self._weighed, other._weighed)
        return total

    def __radd__(self, other: int) -> "Histogram":
        """For `sum`, which starts from 0."""
        return copy.copy(self) if other == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        same_grid = isinstance(other, Histogram) and other._grid == self._grid
        return same_grid and np.array_equal(self.values(), other.values())  # type: ignore[attr-defined]

    def __getstate__(self) -> dict[str, Any]:
        return {"version": 1, "grid": self._grid, "counted": self._counted, "weighed": self._weighed}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] != 1:
            raise ValueError("a newer segscope pickled this histogram")
        self._grid, self._counted, self._weighed = state["grid"], state["counted"], state["weighed"]

    def __repr__(self) -> str:
        shown = (
            f"{key}={value[0] if len(value) == 1 else tuple(value)}" for key, value in self._grid.items()
        )
        return f"Histogram({', '.join(shown)})"
