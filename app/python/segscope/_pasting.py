"""Writes a failing case as a test."""

import itertools
import textwrap

import numpy as np

from ._arrays import Array
from ._caller import STRAY, Caller, Outline, layout_axis, with_guard


def _items(values: Array) -> str:
    """A list, in which a long run is a product."""
    if values.size > 8 and np.array_equal(values.ravel(), np.arange(1, values.size + 1)):
        return f"list(range(1, {values.size + 1}))"
    parts: list[str] = []
    short: list[str] = []
    for value, run in itertools.groupby(values.ravel().tolist()):
        text = repr(int(value) if value == int(value) and abs(value) < 2**53 else value)
        length = len(list(run))
        if length <= 4:
            short += [text] * length
        else:
            parts += [f"[{', '.join(short)}]"] * bool(short) + [f"[{text}] * {length}"]
            short = []
    return " + ".join(parts + [f"[{', '.join(short)}]"] * (bool(short) or not parts))


def reads_past_the_end(caller: Caller, outline: Outline) -> bool:
    """Whether the output depends on the values that follow the data in memory."""
    outputs = [caller(outline, guard) for guard in (1, 1, STRAY)]
    first, again, other = (each if isinstance(each, str) else each.tobytes() for each in outputs)
    return first == again and first != other


def pasteable_test(
    caller: Caller, outline: Outline, options: dict[str, object], *, varies: bool, overreads: bool
) -> str:
    """`options` are further keywords of the assertion."""
    library, dtype, rows = caller.library, outline["dtype"], len(outline["ids"])

    def source(values: Array, of_type: str) -> str:
        reshape = f".reshape{values.shape}" if values.ndim == 2 else ""
        return library.source(_items(values), of_type) + reshape

    data, ids = outline["data"], outline["ids"]
    lines, cut = [], ""
    if overreads:
        data, ids = with_guard(outline)
        cut = f"[:{rows}]"
    lines += [f"data = {source(data, dtype)}{cut}", f"ids = {source(ids, caller.id_dtype)}{cut}"]
    if (axis := layout_axis(outline)) is not None:
        first = ":" if axis == 1 else "..."
        lines.append(f"data = {library.alias}.stack([data, data * 0 + {STRAY}], {axis})[{first}, 0]")
        lines.append(f"ids = {library.alias}.stack([ids, ids * 0], 1)[:, 0]")
    elif outline["layout"] == "by columns" and data.ndim == 2:
        lines.append(f"data = data.T.flatten().reshape({data.shape[1]}, {rows}).T")

    name = getattr(caller.kernel, "__name__", "")
    name = name if name.isidentifier() and name not in ("data", "ids", "out", "initial") else "kernel"
    reduce = outline["reduce"]
    call = f"{name}(data, ids, {outline['segments']}" + f', reduce="{reduce}"' * caller.passes_reduce
    check = f"segscope.assert_scatter(out, data, ids, {outline['segments']}" + ", dim=0" * (data.ndim == 2)
    check += f', reduce="{reduce}"' * (reduce != "sum") + ", exact=True" * (reduce != "mean")
    for keyword, value in options.items():
        finite = not isinstance(value, float) or np.isfinite(value)
        check += f", {keyword}={value}" if finite else f', {keyword}=float("{value}")'
    if outline["initial"] is None:
        body = [f"out = {call})", f"{check})"]
    else:
        lines.append(f"initial = {source(outline['initial'], dtype)}")
        body = [
            "out = initial + 0",
            f"result = {call}, initial=out)",
            "out = out if result is None else result",
        ]
        body.append(f"{check}, initial=initial)")
    lines += ["for _ in range(20):", *(f"    {line}" for line in body)] if varies else body
    test = textwrap.indent("\n".join(lines), "    ")
    return f"{library.imports(dtype)}\nimport segscope\n\ndef test_{name.lstrip('_')}():\n{test}\n"
