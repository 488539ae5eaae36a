"""Calls the user's kernel on the cases that the core makes."""

import inspect
import os
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ._arrays import Array, on_host
from ._library import Library

Kernel: TypeAlias = Callable[..., Any]
Outline: TypeAlias = dict[str, Any]
"""A case as the core gives it, with values in float64 and ids in int64."""

STRAY = 77
"""Fills memory that the kernel should not read."""


def with_guard(outline: Outline, value: int = 1) -> tuple[Array, Array]:
    """The data and the ids, and after them rows of this value, which a missing mask would read and add."""
    data, ids = outline["data"], outline["ids"]
    rows = max(1, min(1024, 65_536 // int(np.prod(data.shape[1:]))))
    last = min(max(ids[-1], 0), outline["segments"] - 1) if len(ids) else 0
    return np.concatenate([data, np.full((rows, *data.shape[1:]), value)]), np.concatenate(
        [ids, np.full(rows, last)]
    )


def layout_axis(outline: Outline) -> int | None:
    """Where data is interleaved with other values, the axis on which they are stacked."""
    if outline["layout"] in ("packed", "by columns"):
        return None
    return 1 if outline["layout"] == "spaced rows" else -1


@dataclass
class Caller:
    kernel: Kernel
    library: Library
    id_dtype: str
    passes_reduce: bool = False
    catches: bool = True

    def check_signature(self, initial: bool) -> None:
        """A function that cannot be called like this is bad usage, and no finding."""
        if not callable(self.kernel):
            raise TypeError(f"`kernel` must be a function, not {type(self.kernel).__name__}")
        keywords = ["reduce"] * self.passes_reduce + ["initial"] * initial
        try:
            inspect.signature(self.kernel).bind(0, 0, 0, **dict.fromkeys(keywords))
        except ValueError:
            pass  # a built-in function may have no signature
        except TypeError as error:
            parameters = ", ".join(["data", "ids", "segments", *(f"{name}=..." for name in keywords)])
            raise TypeError(f"`kernel` is called as kernel({parameters}): {error}") from None

    def inputs(self, outline: Outline, guard: int = 1) -> tuple[Any, Any, dict[str, Any]]:
        """The data, the ids and the keywords. `guard` is the value of the rows that follow the data."""
        data, ids, dtype = outline["data"], outline["ids"], outline["dtype"]
        rows = len(ids)
        guarded = self.library.has_views and outline["layout"] == "packed"
        if guarded:
            data, ids = with_guard(outline, guard)
        data, ids = self.library.array(data, dtype), self.library.array(ids, self.id_dtype)
        if guarded:
            data, ids = data[:rows], ids[:rows]
        elif (axis := layout_axis(outline)) is not None:
            data = self.library.module.stack([data, data * 0 + STRAY], axis)
            data = data[:, 0] if axis == 1 else data[..., 0]
            ids = self.library.module.stack([ids, ids * 0], 1)[:, 0]
        elif outline["layout"] == "by columns" and data.ndim == 2:
            data = data.T.flatten().reshape(data.shape[1], rows).T
        keywords = {"reduce": outline["reduce"]} if self.passes_reduce else {}
        if outline["initial"] is not None:
            keywords["initial"] = self.library.array(outline["initial"], dtype)
        return data, ids, keywords

    def __call__(self, outline: Outline, guard: int = 1) -> Array | str:
        data, ids, keywords = self.inputs(outline, guard)
        shape = (outline["segments"], *outline["data"].shape[1:])
        if self.library.has_views and np.prod(shape) <= 1 << 16:
            # Freed at once, so that an output that the kernel does not clear starts out dirty.
            self.library.array(np.full(shape, STRAY), outline["dtype"])
        try:
            output = self.kernel(data, ids, outline["segments"], **keywords)
            output = keywords.get("initial") if output is None else output
            # The copy waits for the device, and outlives a buffer that the kernel uses again.
            return "it returned None" if output is None else on_host(output, "output").copy()
        except Exception as error:
            if not self.catches:
                raise
            return _described(error)


def _described(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if os.path.dirname(frame.filename) != os.path.dirname(__file__)]
    if not own and str(error).startswith("`output`"):
        return str(error).replace("`output`", "its output")
    place = f" at {os.path.basename(own[0].filename)}:{own[0].lineno}" if own else ""
    return f"it raised {type(error).__name__}{place}: {' '.join(str(error).split())[:500]}".removesuffix(": ")
