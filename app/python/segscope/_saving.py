"""Saves an audit as a run that the window and the command line open."""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ._arrays import Array

_OF_THE_KERNEL = ("observed", "accumulator", "empty", "exact", "rtol", "atol")


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """The file changes only if the block ends well."""
    temporary = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with temporary.open("wb") as file:
            yield file
        temporary.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        temporary.unlink(missing_ok=True)


def save_run(
    path: str | os.PathLike[str], arrays: Mapping[str, Array], options: Mapping[str, object]
) -> Path:
    run = Path(path)
    if run.suffix.lower() != ".segscope":
        run = run.with_name(run.name + ".segscope")
    # The whole name is kept, so that no archive of the user's own is replaced.
    archive = run.with_name(run.name + ".npz")
    flags: dict[str, str | bool] = {name: f"{archive.name}:{name}" for name in arrays}
    for name, value in options.items():
        if value is not None and value is not False:
            flags[name.replace("_", "-")] = value is True or str(value)
    saved = {
        "segscope": 1,
        "source": {name: value for name, value in flags.items() if name not in _OF_THE_KERNEL},
        "kernel": {name: value for name, value in flags.items() if name in _OF_THE_KERNEL},
    }
    with _replacing(run) as text, _replacing(archive) as numbers:
        np.savez(numbers, **arrays)  # type: ignore[arg-type]
        text.write(json.dumps(saved, indent=4).encode() + b"\n")
    return run
