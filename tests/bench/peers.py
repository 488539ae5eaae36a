"""Times segscope and its peers on the same data, in turns. `./run peers` starts it."""

import argparse
import functools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import dask.array as da
import distributed
import numpy as np
import peer_files
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import segscope
import torch
from peer_heatmaps import (
    LIMITS,
    THREADS,
    by_boost,
    by_datashader,
    by_numpy,
    heatmap_peers,
    in_parts,
    partitioned,
)

RANGE = "--range=-4,4,-4,4"
SEGMENTS = 65_536
OURS = "segscope"
READING = "reading alone"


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


def milliseconds(work):
    """The time that the work took, unless it gives its own, and its result."""
    start = time.perf_counter()
    result = work()
    return (result if isinstance(result, float) else 1000 * (time.perf_counter() - start)), result


def reading(*columns):
    return {READING: lambda: [in_parts(np.max, column) for column in columns]}


class Race:
    def __init__(self, options, folder):
        self.options = options
        self.folder = folder

    def run(self, title, works):
        """Prints the medians after a warm-up, and gives the results.

        All take turns, so that the machine's drift falls on each. A peer that takes three times as long as
        the fastest drops out after one timed run, and past 10 s its warm-up counts as that.
        """
        warm_up = {name: milliseconds(work) for name, work in works.items()}
        results = {name: result for name, (_, result) in warm_up.items()}
        times = {
            name: [ms if ms > 10_000 else milliseconds(works[name])[0]] for name, (ms, _) in warm_up.items()
        }
        peers = [name for name in works if name not in (OURS, READING)]
        limit = 3 * min(times[name][0] for name in peers)
        for _ in range(self.options.runs - 1):
            for name, work in works.items():
                if name not in peers or times[name][0] < limit:
                    times[name].append(milliseconds(work)[0])
        ms = {name: statistics.median(each) for name, each in times.items()}
        peers.sort(key=ms.get)
        others = ", ".join(f"{name} {ms[name]:,.0f}" for name in peers)
        read = f"{ms[READING]:,.0f}" if READING in ms else ""
        print(
            f"| {title} | {ms[OURS]:,.0f} | {ms[peers[0]] / ms[OURS]:.2f}× | {read} | {others} |", flush=True
        )
        return results

    def segscope(self, *arguments):
        command = [self.options.segscope, *map(str, arguments), "--engine", "cpu", "--json"]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    def bench(self, *arguments):
        report = self.segscope("bench", "--runs", 3, *arguments)
        return next(1000 * row["seconds"] for row in report["results"] if row["stage"] == "all")

    def save(self, name, array):
        np.save(self.folder / name, array)
        return self.folder / name

    def heatmaps(self, work, x, y, *weights):
        for bins in (256, 2048):
            ours = functools.partial(segscope.histogram2d, x, y, bins, (LIMITS, LIMITS), *weights)
            peers = heatmap_peers(bins, x, y, *weights)
            grids = self.run(f"{work}, {bins}²", {OURS: ours} | peers | reading(x, y, *weights))
            # NumPy's sums are rounded at every step, so only its counts are exact.
            np.testing.assert_allclose(grids[OURS][0], grids["NumPy"], *[1e-9 * len(weights)] * 2)

    def generated(self):
        rows = self.options.points
        works = {
            OURS: lambda: self.bench("--samples", rows, "--work", "generated", "--bins", 256),
            "NumPy + datashader on Dask": lambda: by_datashader(256, partitioned(*normals(rows))),
            "NumPy + boost-histogram": lambda: by_boost(256, *normals(rows)),
            "PyTorch + datashader on Dask": lambda: by_datashader(
                256, partitioned(*torch.randn(2, rows).numpy())
            ),
        }
        self.run("generate and count, 256²", works)

    def segments(self, values):
        ids = np.random.default_rng(1).integers(0, SEGMENTS, len(values))
        index, data = torch.from_numpy(ids), torch.from_numpy(values)
        works = {
            OURS: lambda: segscope.segment_reduce(values, ids, SEGMENTS),
            "PyTorch": lambda: torch.zeros(SEGMENTS).scatter_add_(0, index, data),
            "NumPy": lambda: np.bincount(ids, values, SEGMENTS),
        }
        sums = self.run("segment sum", works | reading(ids, values))
        np.testing.assert_allclose(sums[OURS], sums["NumPy"], 1e-7, 1e-9)

        lowest = float(np.finfo(np.float32).min)
        works = {
            OURS: lambda: segscope.segment_reduce(values, ids, SEGMENTS, "max"),
            "PyTorch": lambda: torch.full((SEGMENTS,), lowest).scatter_reduce_(0, index, data, "amax"),
        }
        maxima = self.run("segment maximum", works | reading(ids, values))
        np.testing.assert_array_equal(maxima[OURS], maxima["PyTorch"].numpy())

    def wide_rows(self):
        rows, width = self.options.points // 100, 128
        segments = rows // 10
        values = np.concatenate(normals(rows * width // 2)).reshape(rows, width)
        ids = np.random.default_rng(1).integers(0, segments, rows)
        index, data = torch.from_numpy(ids), torch.from_numpy(values)
        works = {
            OURS: lambda: segscope.segment_reduce(values, ids, segments),
            "PyTorch": lambda: torch.zeros(segments, width).index_add_(0, index, data),
        }
        sums = self.run(f"sum of {rows:,} × {width} into {segments:,}", works | reading(values))
        expected = torch.zeros(segments, width, dtype=torch.float64).index_add_(0, index, data.double())
        np.testing.assert_allclose(sums[OURS], expected.numpy(), 1e-7, 1e-12)

    def python(self, x, y, w):
        """What the package adds to the engine."""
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
            engine = functools.partial(self.bench, *arguments)
            self.run(f"from Python: {work}", {OURS: call, "the C++ engine": engine})

    def dask(self, x, y, w):
        x, y, w = (da.from_array(column, chunks=5_000_000, name=False) for column in (x, y, w))
        edges = np.linspace(*LIMITS, 257)
        for work, weights in (("count", None), ("weighted sum", w)):
            works = {
                OURS: functools.partial(segscope.histogram2d, x, y, 256, (LIMITS, LIMITS), weights),
                "dask.array.histogram2d": da.histogram2d(x, y, (edges, edges), weights=weights)[0].compute,
            }
            ours, theirs = self.run(f"Dask arrays: {work}, 256²", works).values()
            np.testing.assert_allclose(ours[0], theirs, *[1e-4 * (weights is not None)] * 2)

    def whole_process(self, work, path, expected, peers, question=()):
        def by_peer(name):
            script = [sys.executable, peer_files.__file__, name, path, self.folder / f"{name}.npy"]
            subprocess.run([*script, *question[:1]], check=True)

        works = {OURS: lambda: self.segscope("bin", path, RANGE, *question, "-o", self.folder / "ours.npy")}
        works |= {name: functools.partial(by_peer, name) for name in peers}
        works[READING] = lambda: subprocess.run(["cat", path], stdout=subprocess.DEVNULL)
        self.run(f"whole process, {work}", works)
        np.testing.assert_array_equal(np.load(self.folder / "ours.npy"), expected)
        for name in peers:  # a peer may round a few points over an edge
            assert np.abs(np.load(self.folder / f"{name}.npy") - expected).sum() < expected.sum() / 1e4, name
        path.unlink()

    def files(self, x, y):
        path = self.save("points.npy", np.stack([x, y], axis=1))
        self.whole_process(".npy", path, by_numpy(256, x, y), ["fast-histogram"])
        x, y = np.random.default_rng(2).standard_normal((2, len(x) // 10))
        for name, write in {"CSV": pyarrow.csv.write_csv, "Parquet": pyarrow.parquet.write_table}.items():
            path = self.folder / f"points.{name.lower()}"
            write(pa.table({"x": x, "y": y}), path)
            self.whole_process(f"{name} of {len(x):,} rows", path, by_numpy(256, x, y), peer_files.PEERS)

    def question(self):
        x, y, z = np.random.default_rng(3).standard_normal((3, self.options.points))
        path = self.folder / "question.parquet"
        pyarrow.parquet.write_table(pa.table({"x": x, "y": y, "z": z}), path)
        expected = by_numpy(256, (x - 0.5 * z)[z > -0.5], (y * z)[z > -0.5])
        work = "two expressions and a filter on Parquet"
        self.whole_process(work, path, expected, ["DuckDB", "Polars"], peer_files.QUESTION)


def main():
    parser = argparse.ArgumentParser(prog="./run peers", description=__doc__)
    parser.add_argument("--segscope", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--points", type=lambda text: int(float(text)), default=10**8)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument(
        "--only",
        choices=[
            *("float32", "float64", "sum", "generated", "segments", "wide"),
            *("files", "question", "python", "dask", "memory"),
        ],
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
            "wide": race.wide_rows,
            "files": lambda: race.files(x, y),
            "question": race.question,
            "python": lambda: race.python(x, y, w),
            "dask": lambda: race.dask(x, y, w),
            "memory": worker_memory,
        }
        for name in options.only or parts:
            parts[name]()


if __name__ == "__main__":
    main()
