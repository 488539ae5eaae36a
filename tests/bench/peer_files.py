"""How other libraries get from a file to a 256² grid, as a process of their own.

Usage: peer_files.py PEER FILE GRID.npy [question]. Each imports only what it needs, since that is timed too.
"""

import sys

import numpy as np

BINS = 256
# The question, as segscope is asked it.
QUESTION = ["--x", "x - 0.5 * z", "--y", "y * z", "--where", "z > -0.5"]


def grid_of(ids, counts):
    grid = np.zeros(BINS * BINS, np.int64)
    grid[ids] = counts
    return grid.reshape(BINS, BINS)


def by_fast_histogram(path, question):
    import fast_histogram

    if path.endswith(".npy"):
        x, y = np.load(path, mmap_mode="r").T
    elif path.endswith(".csv"):
        import pyarrow.csv

        x, y = (column.to_numpy() for column in pyarrow.csv.read_csv(path).columns)
    else:
        import pyarrow.parquet

        x, y = (column.to_numpy() for column in pyarrow.parquet.ParquetFile(path).read().columns)
    return fast_histogram.histogram2d(x, y, BINS, ((-4, 4), (-4, 4)))


def by_duckdb(path, question):
    import duckdb

    x, y, where = QUESTION[1::2] if question else ("x", "y", "true")
    found = duckdb.execute(
        f"select floor((a + 4) * 32)::int * {BINS} + floor((b + 4) * 32)::int as id, count(*) as rows "
        f"from (select {x} as a, {y} as b from read_{path.rpartition('.')[2]}(?) where {where}) "
        "where a >= -4 and a < 4 and b >= -4 and b < 4 group by id",
        [path],
    ).fetchnumpy()
    return grid_of(found["id"], found["rows"])


def by_polars(path, question):
    import polars as pl

    rows = pl.scan_csv(path) if path.endswith(".csv") else pl.scan_parquet(path)
    x, y, z = pl.col("x"), pl.col("y"), pl.col("z")
    if question:
        rows = rows.filter(z > -0.5).select(x=x - 0.5 * z, y=y * z)
    column, row = (((each + 4) * 32).floor().cast(pl.Int32) for each in (x, y))
    inside = rows.filter(x.is_between(-4, 4, "left"), y.is_between(-4, 4, "left"))
    found = inside.group_by(id=column * BINS + row).len().collect(engine="streaming")
    return grid_of(found["id"].to_numpy(), found["len"].to_numpy())


PEERS = {"fast-histogram": by_fast_histogram, "DuckDB": by_duckdb, "Polars": by_polars}

if __name__ == "__main__":
    np.save(sys.argv[3], PEERS[sys.argv[1]](sys.argv[2], len(sys.argv) > 4))
