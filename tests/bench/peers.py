"""Times segscope and its peers on the same data, in one run. `./run peers` starts it."""

import argparse
import functools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import boost_histogram as bh
import dask.array as da
import datashader
import distributed
import fast_histogram
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import segscope
import torch

THREADS = len(os.sched_getaffinity(0))
LIMITS = (-4.0, 4.0)
RANGE = "--range=-4,4,-4,4"
SEGMENTS = 65_536


def in_parts(work, *columns):
    """Runs `work` on a slice of the columns in each thread."""
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, *(np.array_split(column, THREADS) for column in columns)))


def by_datashader(bins, x, y, w=None):
    frame = pd.DataFrame({"x": x, "y": y} | ({} if w is None else {"w": w}), copy=False)
    reduction = datashader.count() if w is None else datashader.sum("w")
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


HEATMAPS = {
    "datashader": by_datashader,
    "boost-histogram": by_boost,
    "fast-histogram": by_fast_histogram,
    "NumPy": by_numpy,
    "PyTorch": by_torch,
}

FILE_READERS = {
    ".npy": "import numpy; x, y = numpy.load(path, mmap_mode='r').T",
    ".csv": "import pyarrow.csv; x, y = (c.to_numpy() for c in pyarrow.csv.read_csv(path).columns)",
    ".parquet": "import pyarrow.parquet; "
    "x, y = (c.to_numpy() for c in pyarrow.parquet.ParquetFile(path).read().columns)",
}


def normals(rows, seed=0):
    """Two columns of float32, from a generator for each thread."""
    values = np.empty(2 * rows, np.float32)
    generators = np.random.default_rng(seed).spawn(THREADS)
    in_parts(lambda part: generators.pop().standard_normal(dtype=np.float32, out=part), values)
    return values[:rows], values[rows:]


def worker_memory():
    """Prints the peak of each of two workers, as the chunks grow in number."""

    def peak():
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) // 1024

    for chunks in (16, 64, 256, 1024):
        with distributed.Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
            start = client.run(peak)
            random = da.random.default_rng(0)
            x, y, w = (random.standard_normal(chunks * 250_000, chunks=250_000) for _ in range(3))
            segscope.histogram2d(x, y, 256, (LIMITS, LIMITS), w)
            gained = max(mib - start[worker] for worker, mib in client.run(peak).items())
        print(f"| Dask on two workers, {chunks:,} chunks | a worker's peak grows by {gained} MiB | | | |")


class Race:
    def __init__(self, options, folder):
        self.options = options
        self.folder = folder

    def milliseconds(self, work):
        """The median after a warm-up, and the result. Work that takes over 3 s is run just twice."""
        times = []
        while len(times) <= (1 if times and times[-1] > 3000 else self.options.runs):
            start = time.perf_counter()
            result = work()
            times.append(1000 * (time.perf_counter() - start))
        return statistics.median(times[1:]), result

    def segscope(self, *arguments):
        command = [self.options.segscope, *map(str, arguments), "--engine", "cpu", "--json"]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    def bench(self, *arguments):
        report = self.segscope("bench", "--runs", self.options.runs, *arguments)
        return next(1000 * row["seconds"] for row in report["results"] if row["stage"] == "all")

    def save(self, name, array):
        np.save(self.folder / name, array)
        return self.folder / name

    def check_grid(self, expected, *arguments, rtol=0.0):
        self.segscope("bin", *arguments, "-o", self.folder / "grid.npy")
        np.testing.assert_allclose(np.load(self.folder / "grid.npy"), expected, rtol, rtol)

    def reading(self, *columns):
        return self.milliseconds(lambda: [in_parts(np.max, column) for column in columns])[0]

    @staticmethod
    def report(work, ours, peers, reading=None):
        best = min(peers, key=peers.get)
        others = ", ".join(f"{name} {ms:,.0f}" for name, ms in sorted(peers.items(), key=lambda p: p[1]))
        read = "" if reading is None else f"{reading:,.0f}"
        print(f"| {work} | {ours:,.0f} | {peers[best] / ours:.2f}× | {read} | {others} |", flush=True)

    def heatmaps(self, work, *columns):
        path = self.save("points.npy", np.stack(columns).T)
        source = [path, RANGE] + (["--weight", 2] if len(columns) > 2 else [])
        for bins in (256, 2048):
            timed = {
                name: self.milliseconds(functools.partial(peer, bins, *columns))
                for name, peer in HEATMAPS.items()
            }
            # NumPy's sums are rounded at every step, so only its counts are exact.
            self.check_grid(timed["NumPy"][1], *source, "--bins", bins, rtol=1e-9 * (len(columns) > 2))
            ours = self.bench(*source, "--bins", bins)
            times = {name: ms for name, (ms, _) in timed.items()}
            self.report(f"{work}, {bins}²", ours, times, self.reading(*columns))

    def generated(self):
        rows = self.options.points
        peers = {
            "NumPy + datashader": lambda: by_datashader(256, *normals(rows)),
            "NumPy + boost-histogram": lambda: by_boost(256, *normals(rows)),
            "PyTorch + datashader": lambda: by_datashader(256, *torch.randn(2, rows).numpy()),
        }
        times = {name: self.milliseconds(peer)[0] for name, peer in peers.items()}
        self.report(
            "generate and count, 256²",
            self.bench("--samples", rows, "--work", "generated", "--bins", 256),
            times,
        )

    def segments(self, values):
        ids = np.random.default_rng(1).integers(0, SEGMENTS, len(values))
        index, data = torch.from_numpy(ids), torch.from_numpy(values)
        peers = {
            "PyTorch": lambda: torch.zeros(SEGMENTS).scatter_add_(0, index, data),
            "NumPy": lambda: np.bincount(ids, values, SEGMENTS),
        }
        timed = {name: self.milliseconds(peer) for name, peer in peers.items()}
        arrays = [
            "--ids",
            self.save("ids.npy", ids),
            "--data",
            self.save("data.npy", values),
            "--segments",
            SEGMENTS,
        ]
        self.segscope("op", "unsorted-segment-sum", *arrays, "-o", self.folder / "sums.npy")
        np.testing.assert_allclose(np.load(self.folder / "sums.npy"), timed["NumPy"][1], 1e-7, 1e-9)
        times = {name: ms for name, (ms, _) in timed.items()}
        self.report("segment sum", self.bench(*arrays), times, self.reading(ids, values))

    def python(self, x, y, w):
        """Each call alternates with the engine, so that the machine's drift falls on both."""
        ids = np.random.default_rng(1).integers(0, SEGMENTS, len(w))
        points = [self.save("points.npy", np.stack([x, y, w]).T), RANGE, "--bins"]
        arrays = ["--ids", self.save("ids.npy", ids), "--data", self.save("data.npy", w), "--segments"]
        # The very pages that the engine maps, since their size changes the time.
        x, y, w = np.load(points[0], mmap_mode="r").T
        ids, data = np.load(arrays[1], mmap_mode="r"), np.load(arrays[3], mmap_mode="r")
        heatmap = functools.partial(segscope.histogram2d, x, y, range=(LIMITS, LIMITS))
        calls = {
            "count, 256²": (lambda: heatmap(256), [*points, 256]),
            "count, 2048²": (lambda: heatmap(2048), [*points, 2048]),
            "weighted sum, 256²": (lambda: heatmap(256, weights=w), [*points, 256, "--weight", 2]),
            "segment sum": (lambda: segscope.segment_reduce(data, ids, SEGMENTS), [*arrays, SEGMENTS]),
        }
        for work, (call, arguments) in calls.items():
            rounds = [(self.milliseconds(call)[0], self.bench(*arguments)) for _ in range(3)]
            ours, engine = np.median(rounds, axis=0)
            self.report(f"from Python: {work}", ours, {"the C++ engine": engine})

    def dask(self, x, y, w):
        x, y, w = (da.from_array(column, chunks=5_000_000, name=False) for column in (x, y, w))
        edges = np.linspace(*LIMITS, 257)
        for work, weights in (("count", None), ("weighted sum", w)):
            ours, (grid, _, _) = self.milliseconds(
                functools.partial(segscope.histogram2d, x, y, 256, (LIMITS, LIMITS), weights)
            )
            theirs, expected = self.milliseconds(
                da.histogram2d(x, y, (edges, edges), weights=weights)[0].compute
            )
            np.testing.assert_allclose(grid, expected, *[1e-4 * (weights is not None)] * 2)
            self.report(f"Dask arrays: {work}, 256²", ours, {"dask.array.histogram2d": theirs})

    def whole_process(self, work, path, x, y):
        program = (
            f"import sys, fast_histogram, numpy; path = sys.argv[1]; {FILE_READERS[path.suffix]}; "
            f"numpy.save(sys.argv[2], fast_histogram.histogram2d(x, y, 256, {(LIMITS, LIMITS)}))"
        )
        command = [sys.executable, "-c", program, path, self.folder / "theirs.npy"]
        theirs = self.milliseconds(lambda: subprocess.run(command, check=True))[0]
        ours = self.milliseconds(lambda: self.segscope("bin", path, RANGE, "-o", self.folder / "ours.npy"))[0]
        np.testing.assert_array_equal(np.load(self.folder / "ours.npy"), by_numpy(256, x, y))
        reading = self.milliseconds(lambda: subprocess.run(["cat", path], stdout=subprocess.DEVNULL))[0]
        reader = "NumPy" if path.suffix == ".npy" else "pyarrow"
        self.report(f"whole process, {work}", ours, {f"{reader} + fast-histogram": theirs}, reading)

    def files(self, x, y):
        self.whole_process(".npy", self.save("points.npy", np.stack([x, y], axis=1)), x, y)
        x, y = np.random.default_rng(2).standard_normal((2, len(x) // 10))
        table = pa.table({"x": x, "y": y})
        pyarrow.csv.write_csv(table, self.folder / "points.csv")
        pyarrow.parquet.write_table(table, self.folder / "points.parquet")
        self.whole_process(f"CSV of {len(x):,} rows", self.folder / "points.csv", x, y)
        self.whole_process(f"Parquet of {len(x):,} rows", self.folder / "points.parquet", x, y)


def main():
    parser = argparse.ArgumentParser(prog="./run peers", description=__doc__)
    parser.add_argument("--segscope", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--points", type=lambda text: int(float(text)), default=10**8)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument(
        "--only",
        choices=["float32", "float64", "sum", "generated", "segments", "files", "python", "dask", "memory"],
        nargs="+",
    )
    options = parser.parse_args()

    x, y = normals(options.points)
    w = normals(options.points, seed=1)[0]
    print(f"{options.points:,} points, {THREADS} threads, medians in ms\n")
    print("| work | segscope | speed-up | reading alone | peers |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory(dir=os.environ.get("TMPDIR", "/var/tmp")) as folder:
        race = Race(options, Path(folder))
        parts = {
            "float32": lambda: race.heatmaps("count float32", x, y),
            "float64": lambda: race.heatmaps("count float64", x.astype(float), y.astype(float)),
            "sum": lambda: race.heatmaps("weighted sum", x, y, w),
            "generated": race.generated,
            "segments": lambda: race.segments(w),
            "files": lambda: race.files(x, y),
            "python": lambda: race.python(x, y, w),
            "dask": lambda: race.dask(x, y, w),
            "memory": worker_memory,
        }
        for name in options.only or parts:
            parts[name]()


if __name__ == "__main__":
    main()
