"""How other libraries bin points that are in memory, each with every core that it can use."""

import os
from concurrent.futures import ThreadPoolExecutor

import boost_histogram as bh
import dask.dataframe as dd
import datashader
import fast_histogram
import numpy as np
import pandas as pd
import torch

THREADS = len(os.sched_getaffinity(0))
LIMITS = (-4.0, 4.0)


def in_parts(work, *columns):
    """Runs `work` on a slice of the columns in each thread."""
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, *(np.array_split(column, THREADS) for column in columns)))


def frame_of(x, y, w=None):
    return pd.DataFrame({"x": x, "y": y} | ({} if w is None else {"w": w}), copy=False)


def partitioned(*columns):
    """A Dask frame of views of the columns, with a partition for each thread."""
    parts = [frame_of(*part) for part in zip(*(np.array_split(c, THREADS) for c in columns), strict=True)]
    return dd.from_map(lambda number: parts[number], range(THREADS), meta=parts[0][:0]).persist()


def by_datashader(bins, frame):
    reduction = datashader.sum("w") if "w" in frame.columns else datashader.count()
    return datashader.Canvas(bins, bins, LIMITS, LIMITS).points(frame, "x", "y", reduction).values


def by_boost(bins, x, y, w=None):
    axis = bh.axis.Regular(bins, *LIMITS, underflow=False, overflow=False)
    storage = bh.storage.Int64() if w is None else bh.storage.Double()
    return bh.Histogram(axis, axis, storage=storage).fill(x, y, weight=w, threads=THREADS).view()


def by_fast_histogram(bins, x, y, w=None):
    return fast_histogram.histogram2d(x, y, bins, (LIMITS, LIMITS), w)


def by_numpy(bins, x, y, w=None):
    edges = np.linspace(*LIMITS, bins + 1)  # float64, whatever the points are
    return np.histogram2d(x, y, (edges, edges), weights=w)[0]


def by_torch(bins, x, y, w=None):
    def place(values):
        return (torch.from_numpy(values) - LIMITS[0]).mul_(bins / 8).add_(1).clamp_(0, bins + 1).long()

    ids = place(x).mul_(bins + 2).add_(place(y))
    values = torch.ones(1, dtype=torch.int64).expand(len(x)) if w is None else torch.from_numpy(w)
    grid = torch.zeros((bins + 2) ** 2, dtype=values.dtype).scatter_add_(0, ids, values)
    return grid.view(bins + 2, bins + 2)[1:-1, 1:-1].numpy()


def heatmap_peers(bins, *columns):
    """Frames are made beforehand, and are not timed."""
    whole, parts = frame_of(*columns), partitioned(*columns)
    return {
        "datashader": lambda: by_datashader(bins, whole),
        "datashader on Dask": lambda: by_datashader(bins, parts),
        "boost-histogram": lambda: by_boost(bins, *columns),
        "fast-histogram": lambda: by_fast_histogram(bins, *columns),
        "NumPy": lambda: by_numpy(bins, *columns),
        "PyTorch": lambda: by_torch(bins, *columns),
    }
