"""Makes a kernel's inputs in the library, and on the device, that it takes."""

import importlib
from typing import Any

from ._arrays import Array, ArrayLike, library_of

_MODULES = {"numpy": "numpy", "torch": "torch", "jax": "jax.numpy", "cupy": "cupy"}
_ALIASES = {"numpy": "np", "torch": "torch", "jax": "jnp", "cupy": "cp"}


class Library:
    """NumPy, PyTorch, JAX or CuPy, as `like` shows."""

    def __init__(self, like: ArrayLike) -> None:
        self.name = "numpy" if like is None else library_of(like)
        if self.name not in _MODULES or not (like is None or hasattr(like, "shape")):
            raise TypeError(
                f"`like` must be an array of NumPy, PyTorch, JAX or CuPy, not {type(like).__name__}"
            )
        self.module: Any = importlib.import_module(_MODULES[self.name])
        self.alias = _ALIASES[self.name]
        self._device = None if self.name == "numpy" else like.device

    @property
    def has_views(self) -> bool:
        return self.name != "jax"

    def array(self, values: Array, dtype: str) -> Any:
        if self.name == "torch":
            return self.module.from_numpy(values).to(self._device, getattr(self.module, dtype), copy=True)
        values = values.astype(_numpy_type(dtype))
        if self.name == "cupy":
            with self._device:  # type: ignore[union-attr]
                return self.module.asarray(values)
        if self.name == "jax":
            values = importlib.import_module("jax").device_put(values, self._device)
            if values.dtype.name != dtype:
                raise ValueError(f"JAX has no {dtype} unless jax_enable_x64 is on")
        return values

    def imports(self, dtype: str) -> str:
        module = _MODULES[self.name]
        line = f"import {module}" if module == self.alias else f"import {module} as {self.alias}"
        return f"import ml_dtypes\n{line}" if self._borrows(dtype) else line

    def source(self, items: str, dtype: str) -> str:
        """The code for such an array."""
        type_ = f"{'ml_dtypes' if self._borrows(dtype) else self.alias}.{dtype}"
        if self.name != "torch":
            return f"{self.alias}.array({items}, dtype={type_})"
        device = "" if str(self._device) == "cpu" else f', device="{self._device}"'
        return f"torch.tensor({items}, dtype={type_}{device})"

    def _borrows(self, dtype: str) -> bool:
        return dtype == "bfloat16" and self.name in ("numpy", "cupy")


def _numpy_type(name: str) -> Any:
    if name != "bfloat16":
        return name
    try:
        return importlib.import_module("ml_dtypes").bfloat16
    except ImportError:
        raise ValueError(
            "NumPy has no bfloat16: install ml_dtypes, or give a PyTorch array as `like`"
        ) from None
