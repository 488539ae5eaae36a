"""Follows each row through a kernel."""

import json
from typing import Any

from . import _core
from ._arrays import Array, ArrayLike, library_of, on_host, type_name
from ._caller import Caller, Kernel
from ._library import Library


class Trace:
    """What became of each row. It is true if every row arrived once, and `str` says which did not."""

    times: Array
    """How often each value of the data reached its own segment, or -1 where that is not known."""
    went_to: Array
    """Another segment that each value reached, or -1 for none, or -2 where that is not known."""
    ok: bool

    def __init__(self, found: dict[str, Any]) -> None:
        self.times, self.went_to, self.ok = found["times"], found["went_to"], found["ok"]
        self._text: str = found["text"]
        self._json: str = found["json"]

    @property
    def varies(self) -> bool:
        """Whether the same input gave different outputs. Each count is then from a single call."""
        return bool(self.to_dict()["varies"])

    @property
    def causes(self) -> list[str]:
        """The names of the rules that the wronged rows follow, such as "dropped-tail"."""
        return [finding["cause"] for finding in self.to_dict()["diagnosis"]]

    def to_dict(self) -> dict[str, Any]:
        return dict(json.loads(self._json))

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return self._text.rstrip()

    __repr__ = __str__


def trace(
    kernel: Kernel,
    ids: ArrayLike,
    segments: int,
    *,
    features: int | None = None,
    dtype: object = "float32",
    reduce: str = "sum",
    like: ArrayLike = None,
    seed: int = 0,
    max_calls: int = 2000,
) -> Trace:
    """Calls `kernel(data, ids, segments)` on these ids, with values that tell the rows apart.

    The data is a vector, or has rows of so many `features`. The inputs are in the library of `like`, or else
    in that of `ids`. What the kernel raises is passed on.
    """
    if like is None and library_of(ids) in ("torch", "jax", "cupy"):
        like = ids
    ids = on_host(ids, "ids")
    caller = Caller(kernel, Library(like), type_name(ids.dtype), catches=False)
    caller.check_signature(initial=False)
    options = {"features": features, "dtype": type_name(dtype), "reduce": reduce, "seed": seed}
    return Trace(_core.trace(caller, ids=ids, segments=segments, max_calls=max_calls, **options))
