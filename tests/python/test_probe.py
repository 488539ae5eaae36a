import numpy as np
import pytest
import segscope
from numpy.lib.stride_tricks import as_strided

SMALL = {"rows": (0, 3000), "segments": (1, 2000), "features": (None, 3)}


def zeros_for(data, segments):
    return np.zeros((segments, *data.shape[1:]), data.dtype)


def add(data, ids, segments):
    out = zeros_for(data, segments)
    np.add.at(out, ids, data)
    return out


def any_reduction(data, ids, segments, reduce, initial):
    ufunc = {"min": np.minimum, "max": np.maximum, "prod": np.multiply}.get(reduce, np.add)
    ufunc.at(initial, ids, data)
    return (initial.T / (1 + np.bincount(ids, minlength=segments))).T if reduce == "mean" else None


def test_correct_kernels_pass():
    assert segscope.probe(add).inputs > 400
    segscope.assert_kernel(add, dtype=["bfloat16", np.float16, "uint8"], id_dtype=np.int16, **SMALL)
    segscope.assert_kernel(any_reduction, reduce=["sum", "mean", "min", "max", "prod"], initial=True, **SMALL)


def stores(data, ids, segments):
    out = zeros_for(data, segments)
    out[ids] += data
    return out


def never_clears(data, ids, segments):
    out = np.empty((segments, *data.shape[1:]), data.dtype)
    out[ids] = add(data, ids, segments)[ids]
    return out


def ignores_strides(data, ids, segments):
    return add(as_strided(data, strides=np.empty_like(data, order="C").strides), ids, segments)


def has_no_mask(data, ids, segments):
    rows = -(-len(ids) // 32) * 32
    return add(as_strided(data, (rows, *data.shape[1:])), as_strided(ids, (rows,)), segments)


def rounds(data, ids, segments):
    return add(data.astype(np.float16).astype(data.dtype), ids, segments)


def raises(data, ids, segments):
    if segments > 100:
        raise RuntimeError("too many")
    return add(data, ids, segments)


def misses_a_column(data, ids, segments):
    out = add(data, ids, segments)
    out.reshape(segments, -1)[:, 2:] = 0
    return out


@pytest.mark.parametrize(
    ("kernel", "words", "rows"),
    [
        (stores, "Cause: overwrite (exact)", 2),
        (ignores_strides, "turn `strided` off", 2),
        (has_no_mask, "Cause: padded-tail", 1),
        (rounds, "Cause: rounded-inputs", 1),
        (raises, "it raised RuntimeError at test_probe.py", 1),
        (misses_a_column, "Cause: columns-skipped", 1),
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_fault_is_shrunk_to_a_test_that_fails_until_it_is_mended(kernel, words, rows):
    report = segscope.probe(kernel, **SMALL)
    assert words in str(report)
    assert len(report.smallest.ids) == rows
    assert report.to_dict()["smallest_failure"]["ids"] == report.smallest.ids.tolist()
    scope = {kernel.__name__: kernel}
    exec(report.test, scope)
    with pytest.raises((AssertionError, RuntimeError)):
        scope[f"test_{kernel.__name__}"]()
    scope[kernel.__name__] = add
    scope[f"test_{kernel.__name__}"]()


def test_memory_that_is_not_cleared_and_races():
    assert not segscope.probe(never_clears, **SMALL).ok
    dirty = segscope.probe(
        lambda data, ids, segments: (add(data, ids, segments).T + np.arange(segments) % 3).T, **SMALL
    )
    assert dirty.causes == ["not-cleared"]
    luck = np.random.default_rng(0)

    def races(data, ids, segments):
        kept = luck.random(len(ids)) > 0.01
        return add(data[kept], ids[kept], segments)

    with pytest.raises(AssertionError, match="vary from call to call"):
        segscope.assert_kernel(races, **SMALL)
    assert segscope.trace(races, np.arange(3000) % 7, 7).varies


def test_inputs_keep_to_what_the_kernel_takes_and_repeat_from_the_seed():
    def digest(seed):
        seen = []

        def picky(data, ids, segments):
            assert data.shape[1:] == (5,) and data.flags.c_contiguous and ids.dtype == np.int32
            assert segments == 12 and 1 <= len(ids) <= 100 and ids.tolist() == sorted(ids) and ids[0] >= 0
            seen.append(data.tobytes() + ids.tobytes())
            return add(data, ids, segments)

        limits = {"rows": (1, 100), "segments": 12, "id_dtype": "int32", "strided": False}
        segscope.assert_kernel(picky, features=5, sorted_ids=True, seed=seed, **limits)
        return seen

    assert digest(1) == digest(1) != digest(2)


def test_bad_ids_come_only_on_request():
    def clips(data, ids, segments):
        return add(data, np.clip(ids, 0, segments - 1), segments)

    assert segscope.probe(clips, **SMALL).ok
    assert segscope.probe(clips, bad_ids="dropped", **SMALL).smallest.ids.tolist() == [-1]


def test_a_saved_failure_opens_in_the_program(tmp_path, command_line):
    path = segscope.probe(stores, dtype="bfloat16", **SMALL).save(tmp_path / "case.segscope")
    assert command_line("audit", path)["verdict"] == "mismatch"


@pytest.mark.parametrize("features", [None, 3])
def test_a_trace_counts_each_rows_arrivals(features):
    random = np.random.default_rng(3)
    ids = random.integers(0, 40, 5000)
    times = random.choice([0, 1, 2, 5], 5000, p=[0.01, 0.97, 0.01, 0.01])
    found = segscope.trace(
        lambda data, ids, segments: add(data.repeat(times, 0), ids.repeat(times), segments),
        ids,
        40,
        features=features,
    )
    assert np.array_equal(found.times.T, np.broadcast_to(times, found.times.T.shape))
    assert not found.ok and not found.varies
    assert segscope.trace(add, ids, 40, features=features).ok


def test_a_trace_of_a_maximum_sees_a_row_that_strays():
    def wraps(data, ids, segments):
        out = zeros_for(data, segments)
        np.maximum.at(out, ids, data)
        return out

    assert segscope.trace(wraps, [0, 2, 1], 3, reduce="max").ok
    assert not segscope.trace(wraps, [0, -1, 1], 3, reduce="max").ok


def test_bad_usage_is_no_finding():
    for kernel in (None, lambda data, ids: data):
        with pytest.raises(TypeError, match="`kernel`"):
            segscope.probe(kernel)
    for options in ({"dtype": "complex64"}, {"features": 0}, {"reduce": "median"}, {"segments": (9, 2)}):
        with pytest.raises(ValueError, match=r"`|choose from|real floats"):
            segscope.probe(add, **options)
    with pytest.raises(RuntimeError, match="too many"):
        segscope.trace(raises, [0], 101)

    def interrupted(data, ids, segments):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        segscope.probe(interrupted)
