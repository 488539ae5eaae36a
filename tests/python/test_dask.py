import os
import signal

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import segscope
from distributed import Client, LocalCluster

RANDOM = np.random.default_rng(0)
X, Y = RANDOM.standard_normal((2, 20_000))
W = RANDOM.standard_normal(20_000) * 10.0 ** RANDOM.integers(-12, 12, 20_000)
IDS = RANDOM.integers(-1, 30, 20_000)
X[:700] = np.nan


def same(ours, theirs):
    return all(a.dtype == b.dtype and a.tobytes() == b.tobytes() for a, b in zip(ours, theirs, strict=True))


@pytest.mark.parametrize("chunks", [20_000, 333, ((0, 1, 19_999),)])
@pytest.mark.parametrize("reduce", ["sum", "mean", "max"])
def test_the_bits_do_not_depend_on_the_chunks(chunks, reduce):
    x, w = da.from_array(X, chunks), da.from_array(W, 7000)
    assert same(
        segscope.histogram2d(x, Y, 9, weights=w, reduce=reduce),
        segscope.histogram2d(X, Y, 9, None, W, reduce=reduce),
    )
    data = np.stack([W, Y, W], 1).astype(np.float32)
    ours = segscope.segment_reduce(da.from_array(data, (3000, 2)), da.from_array(IDS, chunks), 31, reduce)
    assert same([ours], [segscope.segment_reduce(data, IDS, 31, reduce)])


def test_series_and_chunks_of_unknown_size():
    table = pd.DataFrame({"x": X, "y": Y, "w": W, "id": IDS, "n": pd.array(IDS, "Int64")})
    table.loc[5000, "n"] = None
    frame = dd.from_pandas(table, npartitions=6)
    frame, table = frame[frame.y > 0], table[table.y > 0]
    expected = segscope.histogram2d(table.x, table.y, 9, weights=table.w)
    assert same(segscope.histogram2d(frame.x, frame.y, 9, weights=frame.w), expected)
    y = da.from_array(Y, 4000)
    assert same(segscope.histogram2d(frame.x, y[y > 0], 9, weights=table.w), expected)
    sums = segscope.segment_reduce(frame[["y", "w"]], frame.id, 30)
    assert same([sums], [segscope.segment_reduce(table[["y", "w"]], table.id, 30)])
    nullable = segscope.histogram2d(frame.x, frame.y, 9, weights=frame.n)
    assert same(nullable, segscope.histogram2d(table.x, table.y, 9, weights=table.n.astype(float)))
    large = dd.from_pandas(pd.DataFrame({"n": [2**53 + 1, 2], "id": 0}, dtype="Int64"), npartitions=2)
    assert segscope.segment_reduce(large.n, large.id, 1).tolist() == [2**53 + 3]
    with pytest.raises(ValueError, match="20,000"):
        segscope.histogram2d(y, Y[1:])


def test_series_that_are_partitioned_differently_and_a_value_for_empty_segments():
    table = pd.DataFrame({"w": W, "id": IDS})
    data, ids = dd.from_pandas(table.w, npartitions=5), dd.from_pandas(table.id, npartitions=3)
    ours = segscope.segment_reduce(data, ids, 32, "max", empty=-7)
    assert same([ours], [segscope.segment_reduce(W, IDS, 32, "max", empty=-7)]) and ours[-1] == -7


def test_few_results_are_held_at_once():
    held = []

    def count(key, result, graph, state, worker):
        held.append(len(state["cache"]))

    x = da.random.default_rng(0).standard_normal(102_400, chunks=100)
    with dask.config.set(scheduler="synchronous"), dask.callbacks.Callback(posttask=count):
        segscope.histogram2d(x, x * 2, 4, ((0, 1), (0, 1)))
    assert len(held) > 1024 and max(held) - held[0] < 30


def test_a_worker_that_is_killed_changes_no_bit(tmp_path):
    mark = tmp_path / "killed"

    def dying_once(chunk, block_id=None):
        if block_id == (25,) and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return chunk

    x = da.from_array(X, 500).map_blocks(dying_once, meta=X[:0])
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(**options) as cluster, Client(cluster):
        ours = segscope.histogram2d(x, Y, 9, ((-3, 3), (-3, 3)), W)
    assert mark.exists()
    assert same(ours, segscope.histogram2d(X, Y, 9, ((-3, 3), (-3, 3)), W))
