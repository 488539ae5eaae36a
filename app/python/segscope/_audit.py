"""Judges one output of a scatter."""

import json
import os
from pathlib import Path
from typing import Any, Literal

import numpy as np

from . import _core
from ._arrays import Array, ArrayLike, all_on_host, type_name
from ._saving import save_run


class Report:
    """What an audit found. It is true if the output passed, and `str` gives the verdict and its cause.

    It refers to the arrays that were audited, so use `lost_rows` and `save` before they change.
    """

    def __init__(self, arrays: dict[str, Array], options: dict[str, object]) -> None:
        self._audit = _core.audit(**arrays, **options)
        self._arrays = arrays
        self._options = options

    @property
    def ok(self) -> bool:
        return self._audit.ok()

    @property
    def causes(self) -> list[str]:
        """Their names, the best first, such as "dropped-tail"."""
        return [finding["cause"] for finding in self.to_dict()["diagnosis"]]

    @property
    def lost_rows(self) -> Array | None:
        """The rows that were lost, moved or repeated, or None where no cause replays the output exactly."""
        rows = self._audit.wronged_rows()
        return None if rows is None else np.unique(rows)

    def to_dict(self) -> dict[str, Any]:
        """The members of `segscope audit --json`."""
        return dict(json.loads(self._audit.json()))

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Writes a .segscope file, which the window opens, and the arrays beside it. Returns its path."""
        return save_run(path, self._arrays, self._options)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        text = self._audit.text().rstrip()
        narrow = type_name(self._arrays["observed"].dtype)
        if (
            narrow.endswith("float16")
            and self._options["accumulator"] != narrow
            and "rounding" in self.causes
        ):
            text += f'\nIf the kernel is meant to add in {narrow}, say `accumulator="{narrow}"`.'
        return text

    __repr__ = __str__


def audit(
    observed: ArrayLike,
    data: ArrayLike = None,
    ids: ArrayLike = None,
    segments: int | None = None,
    *,
    dim: int | None = None,
    reduce: str | None = None,
    offsets: ArrayLike = None,
    indices: ArrayLike = None,
    initial: ArrayLike = None,
    exclude_initial: bool = False,
    factor: ArrayLike = None,
    ignore_id: int | None = None,
    negative_ids: Literal["drop", "wrap"] = "drop",
    empty: float | None = None,
    accumulator: object = None,
    exact: bool = False,
    rtol: float | None = None,
    atol: float | None = None,
) -> Report:
    """Compares a scatter's output with the exact result, and explains any difference.

    Rounding that the accumulator's type explains passes, and nothing else does. With no `data`, rows are
    counted. The keywords are the flags of `segscope audit`.
    """
    arrays = all_on_host(
        observed=observed,
        data=data,
        ids=ids,
        offsets=offsets,
        indices=indices,
        initial=initial,
        factor=factor,
    )
    if (
        accumulator is None
        and observed is not None
        and type_name(arrays["observed"].dtype).endswith("float16")
    ):
        accumulator = "float32"
    options: dict[str, object] = {
        "segments": segments,
        "dim": dim,
        "reduce": {"amin": "min", "amax": "max"}.get(reduce or "", reduce),
        "exclude_initial": bool(exclude_initial),
        "ignore_id": ignore_id,
        "negative_ids": None if negative_ids == "drop" else negative_ids,
        "empty": empty,
        "accumulator": None if accumulator is None else type_name(accumulator),
        "exact": bool(exact),
        "rtol": rtol,
        "atol": atol,
    }
    return Report(arrays, options)


def assert_scatter(
    observed: ArrayLike,
    data: ArrayLike = None,
    ids: ArrayLike = None,
    segments: int | None = None,
    **options: Any,
) -> None:
    """Raises AssertionError, with the cause, unless `audit` passes. The error's `report` is the audit's."""
    __tracebackhide__ = True
    report = audit(observed, data, ids, segments, **options)
    if not report:
        raise failure_of(report)


def failure_of(report: object) -> AssertionError:
    error = AssertionError(str(report))
    error.report = report  # type: ignore[attr-defined]
    return error
