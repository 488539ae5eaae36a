import math
import pickle

import numpy as np
import pandas as pd
import pytest
import segscope
from uhi.typing.plottable import PlottableAxisGeneric, PlottableHistogram

RANDOM = np.random.default_rng(0)
X, Y = RANDOM.standard_normal((2, 5000))
W = RANDOM.standard_normal(5000) * 10.0 ** RANDOM.integers(-12, 12, 5000)
RANGE = ((-2, 2), (-1, 3))


@pytest.mark.parametrize(
    "grid",
    [
        {},
        {"bins": (7, 5), "range": RANGE},
        {"bins": 9, "range": [None, (0, 1)]},
        {"bins": [np.linspace(-1, 2, 12), 4]},
        {"bins": [3, [-1, 0, 0.1, 2]]},
        {"bins": np.geomspace(0.01, 3, 9)},
    ],
)
def test_counts_and_edges_are_numpys(grid):
    ours, theirs = segscope.histogram2d(X, Y, **grid), np.histogram2d(X, Y, **{"bins": 256} | grid)
    assert all(map(np.array_equal, ours, theirs))
    assert ours[0].dtype == np.int64 and ours[0].flags.writeable


def test_sums_are_exact():
    grid, x_edges, y_edges = segscope.histogram2d(X, Y, 3, ((-9, 9), (-9, 9)), W)
    ids = (np.digitize(X, x_edges) - 1) * 3 + np.digitize(Y, y_edges) - 1
    exact = [math.fsum(W[ids == each]) for each in range(9)]
    assert grid.ravel().tolist() == exact == segscope.segment_reduce(W, ids, 9).tolist()


def test_times_with_a_zone():
    times = pd.Series(pd.date_range("2024-01-01", periods=4, freq="D", tz="Asia/Tokyo"))
    grid, edges, _ = segscope.histogram2d(times, [0] * 4, (2, 1), ((times[0], times[2]), None))
    assert grid.tolist() == [[1], [2]] and edges[0] == times[0].timestamp()


def test_each_reduction():
    data, ids = np.float32([[1, -2], [3, 5], [9, 9], [4, 0]]), [2, 0, -1, 2]
    expected = {"sum": [5, -2], "mean": [2.5, -1], "min": [1, -2], "max": [4, 0]}
    for reduce, last in expected.items():
        out = segscope.segment_reduce(data, ids, 3, reduce, empty=7)
        assert out.dtype == np.float32 and out.tolist() == [[3, 5], [7, 7], last]
    assert segscope.segment_reduce([1, 2], [0, 0], 1, "mean").tolist() == [1.5]
    assert segscope.segment_reduce(data, ids, 3, "count").tolist() == [1, 0, 2]
    assert segscope.segment_reduce(data, ids, 2, bad_indices="ignore").tolist() == [[3, 5], [0, 0]]


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: segscope.histogram2d(X, Y[1:]), ValueError),
        (lambda: segscope.histogram2d(X, Y, 0), ValueError),
        (lambda: segscope.histogram2d(X, Y, 2**20), ValueError),
        (lambda: segscope.histogram2d(X, Y, 2.5), TypeError),
        (lambda: segscope.histogram2d(X, Y, [0, 5, 1]), ValueError),
        (lambda: segscope.histogram2d(X, Y, range=(0, 1)), ValueError),
        (lambda: segscope.histogram2d(X, Y, range=((1, 0), (0, np.inf))), ValueError),
        (lambda: segscope.histogram2d(X, Y, reduce="mean"), ValueError),
        (lambda: segscope.segment_reduce([1], [3], 3), ValueError),
        (lambda: segscope.segment_reduce([1], [0], 2**62), ValueError),
        (lambda: segscope.segment_reduce([2**62] * 2, [0, 0], 1), ValueError),
        (lambda: segscope.segment_reduce([1, 2, 3], [0, 0], 1, "count"), ValueError),
        (lambda: segscope.Histogram(4), ValueError),
        (lambda: segscope.Histogram((32, 64), (0, 1)), ValueError),
        (lambda: segscope.Histogram(4, RANGE).fill(X), TypeError),
        (lambda: segscope.Histogram(4, RANGE) + segscope.Histogram(5, RANGE), ValueError),
    ],
)
def test_bad_input(call, error):
    with pytest.raises(error):
        call()


def test_a_histogram_has_the_same_bits_however_it_is_filled():
    parts = [segscope.Histogram((7, 5), RANGE) for _ in range(3)]
    parts[0].fill(X[:100], Y[:100])
    parts[1].fill(X[100:900], Y[100:900], W[100:900]).fill([], [])
    parts[2].fill(X[900:], Y[900:], weights=W[900:])
    total = sum(pickle.loads(pickle.dumps(part)) for part in parts)
    weights = np.concatenate([np.ones(100), W[100:]])
    assert all(map(np.array_equal, total.to_numpy(), segscope.histogram2d(X, Y, (7, 5), RANGE, weights)))
    assert total.skipped == len(X) - np.histogram2d(X, Y, range=RANGE)[0].sum()
    assert total.variances() is None and parts[0].values().sum() <= 100


def test_a_histogram_can_be_plotted():
    line = segscope.Histogram(4, (0, 2)).fill([0.1, 0.2, 2, 3])
    assert isinstance(line, PlottableHistogram) and isinstance(line.axes[0], PlottableAxisGeneric)
    assert list(line.axes[0]) == [(0, 0.5), (0.5, 1), (1, 1.5), (1.5, 2)] and line.axes[0][-1] == (1.5, 2)
    assert line.values().tolist() == line.variances().tolist() == [2, 0, 0, 1]


def test_a_pickle_of_the_first_format_opens(root):
    saved = pickle.loads((root / "tests/data/released/histogram.pickle").read_bytes())
    assert saved.fill([0.5], weights=[-1e16]).values().tolist() == [1, 2]
