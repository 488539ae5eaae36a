"""Searches for an input that a kernel gets wrong."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from . import _core
from ._arrays import ArrayLike, all_on_host, type_name
from ._audit import failure_of
from ._caller import Caller, Kernel, Outline
from ._library import Library
from ._pasting import pasteable_test, reads_past_the_end
from ._saving import save_run
from ._trace import Trace

_LONGEST_TEST_SHOWN = 3000


@dataclass(frozen=True, eq=False)
class Case:
    """An input that a kernel got wrong, in the library and the layout in which it got it."""

    data: Any
    ids: Any
    segments: int
    initial: Any
    reduce: str
    outcome: str
    """Such as "bin 0 holds 1 in place of 2"."""


def _case(caller: Caller, outline: Outline) -> Case:
    data, ids, keywords = caller.inputs(outline)
    return Case(
        data, ids, outline["segments"], keywords.get("initial"), outline["reduce"], outline["outcome"]
    )


class ProbeReport:
    """What a probe found. It is true if the kernel passed, and `str` explains a failure."""

    ok: bool
    inputs: int
    """How many were tried."""
    failing: Case | None = None
    """The input that the report describes, which is large enough to show a pattern."""
    smallest: Case | None = None
    trace: Trace | None = None
    """Of `failing`, where its rows can be followed."""
    test: str | None = None
    """The source of a test that fails on `smallest`."""

    def __init__(self, caller: Caller, **spec: Any) -> None:
        self._sweeps, self._failure = _core.probe(caller, **spec)
        self._seed = spec["seed"]
        self._options = {name: spec[name] for name in ("exclude_initial", "empty") if spec[name] is not None}
        self.ok = self._failure is None
        self.inputs = sum(inputs for _, inputs in self._sweeps)
        if (failure := self._failure) is not None:
            self.failing, self.smallest = _case(caller, failure["shown"]), _case(caller, failure["smallest"])
            self.trace = None if failure["trace"] is None else Trace(failure["trace"])
            smallest, varies = failure["smallest"], failure["varies"]
            overreads = not varies and reads_past_the_end(caller, smallest)
            if caller.library.name == "numpy" and "numpy.ndarray" in smallest["outcome"]:
                failure["details"] += (
                    "It was given NumPy's arrays. For another library's, give one as `like`.\n"
                )
            if overreads:
                failure["details"] += "It reads past the end of its input, as when a load has no mask.\n"
            self.test = pasteable_test(caller, smallest, self._options, varies=varies, overreads=overreads)

    @property
    def causes(self) -> list[str]:
        """Their names, the best first, such as "dropped-tail"."""
        return [finding["cause"] for finding in self.to_dict()["diagnosis"]]

    def to_dict(self) -> dict[str, Any]:
        """Members like those of `segscope self-test --json`."""
        checks = [{"name": name, "inputs": inputs, "passed": True} for name, inputs in self._sweeps]
        report = {"schema": 1, "verdict": "pass", "seed": self._seed, "checks": checks, "diagnosis": []}
        if (failure := self._failure) is not None:
            checks[-1].update(passed=False, failure=failure["headline"])
            report.update(json.loads(failure["json"]), verdict="fail", varies=failure["varies"])
            report["trace"] = None if self.trace is None else self.trace.to_dict()
        return report

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Writes `failing` and its output as a .segscope file, which the window opens. Returns its path."""
        if self._failure is None or self.failing is None or self._failure["shown"]["observed"] is None:
            raise ValueError("only a failure with wrong values in an output of the right shape can be saved")
        case = self.failing
        observed = self._failure["shown"]["observed"].reshape(case.segments, *case.data.shape[1:])
        arrays = all_on_host(observed=observed, data=case.data, ids=case.ids, initial=case.initial)
        options = {
            "reduce": case.reduce,
            "dim": 0 if observed.ndim == 2 else None,
            "exact": case.reduce != "mean",
        }
        return save_run(path, arrays, options | self._options)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        if self._failure is None or self.test is None:
            return f"The kernel is right on all {self.inputs:,} inputs (seed {self._seed})."
        test = (
            f"\n{self.test}"
            if len(self.test) <= _LONGEST_TEST_SHOWN
            else "The report's `test` has it as a test."
        )
        text = f"{self._failure['headline']} ({self._sweeps[-1][0]}, seed {self._seed}).\n"
        return f"{text}{self._failure['details']}{test}".rstrip()

    __repr__ = __str__


def _several(value: Any) -> list[Any]:
    one = isinstance(value, str | type) or not isinstance(value, Iterable)
    return [value] if one else list(value)


def _ends(value: int | Sequence[int] | None) -> object:
    return value if value is None or isinstance(value, Sequence) else (value, value)


def probe(
    kernel: Kernel,
    dtype: object = "float32",
    features: int | Iterable[int | None] | None = _core.USUAL_FEATURES,
    reduce: str | Sequence[str] = "sum",
    sorted_ids: bool = False,
    like: ArrayLike = None,
    *,
    id_dtype: object = None,
    rows: int | tuple[int, int] | None = None,
    segments: int | tuple[int, int] | None = None,
    strided: bool = True,
    bad_ids: Literal["none", "dropped"] = "none",
    initial: bool = False,
    exclude_initial: bool = False,
    empty: float | None = None,
    seed: int = 0,
) -> ProbeReport:
    """Calls `kernel(data, ids, segments)` on several hundred inputs, until it gets one wrong.

    The values reduce exactly in `dtype`, so there is no tolerance. An exception is a failure too.

    dtype: one type, or several.
    features: the widths of the data's rows, where None is a vector.
    reduce: sum, mean, min, max or prod. With a list of them, the kernel also gets `reduce=`.
    sorted_ids: whether it takes only those.
    like: an array whose library and device the inputs should have; by default they are NumPy's.
    id_dtype: by default int64, or int32 in JAX.
    rows, segments: the only count that it takes, or the least and the most.
    strided: whether it takes arrays that are not contiguous.
    bad_ids: "dropped" if it leaves out the rows whose ids are out of range.
    initial: whether it gets an output to start from, as `initial=`, which it may change in place.
    exclude_initial: whether that output stays only where no row lands.
    empty: what an empty segment holds; by default 0 in a sum, and otherwise any one usual value.
    """
    library = Library(like)
    id_name = type_name(("int32" if library.name == "jax" else "int64") if id_dtype is None else id_dtype)
    caller = Caller(kernel, library, id_name, passes_reduce=not isinstance(reduce, str))
    caller.check_signature(bool(initial or exclude_initial))
    return ProbeReport(
        caller,
        dtype=[type_name(each) for each in _several(dtype)],
        features=_several(features),
        reduce=_several(reduce),
        sorted_ids=sorted_ids,
        id_dtype=id_name,
        rows=_ends(rows),
        segments=_ends(segments),
        strided=strided and library.has_views,
        bad_ids=bad_ids,
        initial=initial or exclude_initial,
        exclude_initial=bool(exclude_initial) or None,
        empty=empty,
        seed=seed,
    )


def assert_kernel(kernel: Kernel, **options: Any) -> None:
    """Raises AssertionError, with the cause and a small test, unless `probe` passes."""
    __tracebackhide__ = True
    report = probe(kernel, **options)
    if not report:
        raise failure_of(report)
