"""Any library's array as a NumPy array on the host."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core

Array: TypeAlias = NDArray[Any]
ArrayLike: TypeAlias = Any
"""Anything with DLPack, the buffer protocol or `__array__`, or a list."""

BFLOAT16 = np.dtype("V2")
"""NumPy has no bfloat16. This is how it stores that of ml_dtypes."""


def library_of(value: object) -> str:
    """The package of an array's type, or of a base of it, such as "torch"."""
    packages = [each.__module__.partition(".")[0] for each in type(value).__mro__]
    known = [name for name in packages if name in ("torch", "jax", "jaxlib", "cupy", "numpy")]
    return (known or packages)[0].removesuffix("lib")


def type_name(dtype: object) -> str:
    """Such as "float32", for a name or for any library's dtype."""
    if isinstance(dtype, str) or library_of(dtype) == "torch":
        return str(dtype).removeprefix("torch.")
    given = np.dtype(dtype)  # type: ignore[call-overload]
    return "bfloat16" if given == BFLOAT16 else str(given.name)


def _from_dlpack(value: Any) -> Array:
    on_host = value.__dlpack_device__()[0] in (1, 3)
    try:
        return np.from_dlpack(value) if on_host else np.from_dlpack(value, device="cpu")
    except (BufferError, RuntimeError) as error:
        try:
            return _core.bfloat16_words(value).view(BFLOAT16)
        except (RuntimeError, TypeError):
            raise error from None


def _view(value: Any) -> Array:
    library = library_of(value)
    if library == "torch":
        return _from_dlpack(value.detach().cpu().resolve_conj().resolve_neg())
    if library == "cupy":
        return np.asarray(value.get())
    if hasattr(value, "__dlpack__") and not hasattr(value, "__array__"):
        return _from_dlpack(value)
    if library == "numpy" and getattr(value, "mask", np.False_).any():
        raise ValueError("it has masked values; fill them, or leave their rows out")
    if library == "pandas" and getattr(getattr(value, "dtype", None), "tz", None) is not None:
        return np.asarray(value, f"datetime64[{value.dtype.unit}]")
    array = np.asarray(value)
    # An empty list has no type of its own, and integers do for ids and for data.
    return array.astype(np.int64) if isinstance(value, list | tuple) and array.size == 0 else array


def on_host(value: ArrayLike, name: str) -> Array:
    """A view where the array is on the host already, and otherwise a copy."""
    try:
        array = _view(value)
    except ValueError as error:
        raise ValueError(f"`{name}`: {error}") from error
    except (BufferError, RuntimeError, TypeError) as error:
        raise TypeError(f"`{name}` cannot be read as an array: {error}") from error
    if type_name(array.dtype) == "bfloat16":
        return array.view(BFLOAT16)
    if array.dtype.kind not in "biufcmM" or array.dtype.isbuiltin == 2:
        raise TypeError(f"`{name}` must be an array of numbers, not {type(value).__name__} of {array.dtype}")
    return array


def all_on_host(**values: ArrayLike) -> dict[str, Array]:
    """Leaves out those that are None."""
    return {name: on_host(value, name) for name, value in values.items() if value is not None}
