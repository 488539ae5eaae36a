"""Reduces Dask collections chunk by chunk. Dask is imported only when one of them is given."""

import functools
import importlib
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ._arrays import ArrayLike, all_on_host, on_host

T = TypeVar("T")
Columns: TypeAlias = Mapping[str, ArrayLike]

_FAN_IN = 4
"""Few, because a worker holds all the inputs of a merge at once."""


def is_lazy(value: object) -> bool:
    return hasattr(value, "__dask_graph__") and value.__dask_graph__() is not None


def reduce_chunks(columns: Columns, of_chunk: Callable[..., T], merge: Callable[[T, T], T]) -> T:
    """Calls `of_chunk(**columns)` on each chunk of rows, and merges what it gives in a tree."""
    if not any(map(is_lazy, columns.values())):
        return of_chunk(**all_on_host(**columns))
    dask = importlib.import_module("dask")
    given = {name: column for name, column in columns.items() if column is not None}
    boxed = functools.partial(_boxed, of_chunk, list(given))
    for name, column in given.items():
        if is_lazy(column) and not (hasattr(type(column), "rechunk") or hasattr(type(column), "repartition")):
            raise TypeError(f"`{name}` must be a Dask array or series, not {type(column).__name__}")
    divisions = {getattr(column, "divisions", None) for column in given.values()}
    frames = len(divisions) == 1 and None not in divisions
    level = _map_partitions(boxed, given) if frames else _map_blocks(boxed, given)
    merged = dask.delayed(functools.partial(_merged, merge), name="segscope-merge")
    while len(level) > 1:
        level = [merged(*level[first : first + _FAN_IN]) for first in range(0, len(level), _FAN_IN)]
    result: T = np.asarray(level[0].compute())[0]
    return result


def _box(value: object) -> Any:
    """Dask passes only arrays between the tasks of an array."""
    box = np.empty(1, object)
    box[0] = value
    return box


def _boxed(of_chunk: Callable[..., object], names: list[str], *chunks: ArrayLike) -> Any:
    return _box(of_chunk(**all_on_host(**dict(zip(names, chunks, strict=True)))))


def _merged(merge: Callable[[Any, Any], Any], *boxes: Any) -> Any:
    return _box(functools.reduce(merge, (np.asarray(box)[0] for box in boxes)))


def _partition(boxed: Callable[..., Any], types: list[Any], *partitions: Any) -> Any:
    # A partition's type can follow its own values, as when only some have a missing one.
    arrays = (
        each if dtype is None else each.astype(dtype) for each, dtype in zip(partitions, types, strict=True)
    )
    return importlib.import_module("pandas").Series(boxed(*arrays), dtype=object)


def _map_partitions(boxed: Callable[..., Any], columns: Columns) -> list[Any]:
    def common_type(name: str, column: Any) -> Any:
        dtype = getattr(column, "dtype", None)
        nullable = not isinstance(dtype, np.dtype) and getattr(dtype, "kind", "O") in "biuf"
        if nullable and name in ("ids", "data"):
            return column.dtype.numpy_dtype  # a missing integer is then an error
        return np.float64 if nullable else None

    types = [common_type(name, column) for name, column in columns.items()]
    frames = importlib.import_module("dask.dataframe")
    parts = frames.map_partitions(
        functools.partial(_partition, boxed, types), *columns.values(), meta=(None, object)
    )
    return list(parts.to_delayed())


def _map_blocks(boxed: Callable[..., Any], columns: Columns) -> list[Any]:
    da = importlib.import_module("dask.array")
    arrays = {}
    for name, column in columns.items():
        if hasattr(column, "to_dask_array"):
            column = column.optimize().to_dask_array()
        array = da.asarray(column if is_lazy(column) else on_host(column, name))
        if array.ndim == 0:
            raise ValueError(f"`{name}` is a single number, and must have a row for each of the others'")
        # As after a filter. Two such arrays may still differ in the length of a chunk.
        arrays[name] = array.copy().compute_chunk_sizes() if np.isnan(array.size) else array
    first = next(name for name, column in columns.items() if is_lazy(column))
    operands = []
    for name, array in arrays.items():
        if len(array) != len(arrays[first]):
            raise ValueError(f"`{first}` has {len(arrays[first]):,} rows, and `{name}` has {len(array):,}")
        whole_rows = array.rechunk((arrays[first].chunks[0], *[-1] * (array.ndim - 1)))
        operands += [whole_rows, tuple(range(array.ndim))]
    meta = np.empty(0, object)
    parts = da.blockwise(
        boxed, (0,), *operands, concatenate=True, align_arrays=False, adjust_chunks={0: 1}, meta=meta
    )
    return list(parts.to_delayed())
