import array

import ml_dtypes
import numpy as np
import pytest
import segscope

RANDOM = np.random.default_rng(0)
DATA = RANDOM.standard_normal((1000, 4), np.float32)
IDS = RANDOM.integers(0, 9, 1000)


def summed(data, ids, dtype=None):
    out = np.zeros((9, *data.shape[1:]), dtype or data.dtype)
    np.add.at(out, ids, data)
    return out


class OnlyDlpack:
    def __init__(self, values):
        self.__dlpack__, self.__dlpack_device__ = values.__dlpack__, values.__dlpack_device__


@pytest.mark.parametrize(
    "form",
    [
        np.asfortranarray,
        lambda values: values[::-1].copy()[::-1],
        lambda values: values.astype(values.dtype.newbyteorder()),
        memoryview,
        OnlyDlpack,
    ],
)
def test_any_form_of_array_gives_the_same_verdicts(form):
    assert segscope.audit(form(summed(DATA, IDS)), form(DATA), form(IDS)).ok
    report = segscope.audit(form(summed(DATA[:768], IDS[:768])), form(DATA), form(IDS))
    assert report.causes == ["dropped-tail"]
    assert report.lost_rows.tolist() == list(range(768, 1000))


def test_lists_and_narrow_integers():
    segscope.assert_scatter([3, 0, 4], array.array("b", [1, 4, 2]), np.uint8([0, 2, 0]))
    segscope.assert_scatter([2, 0, 1], ids=[0, 2, 0])
    segscope.assert_scatter([0, 0], [], [])


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_a_narrow_output_is_taken_to_be_added_in_float32(dtype):
    data = np.abs(DATA).astype(dtype)
    assert segscope.audit(summed(data, IDS, np.float32).astype(dtype), data, IDS).ok
    assert not segscope.audit(summed(data, IDS), data, IDS).ok
    assert segscope.audit(summed(data, IDS), data, IDS, accumulator=dtype).ok


def test_a_failed_assertion_shows_the_cause_in_keywords():
    means = (summed(DATA, IDS).T / np.bincount(IDS)).astype(np.float32)
    segscope.assert_scatter(means, DATA.T, IDS, dim=1, reduce="mean")
    with pytest.raises(AssertionError, match='`reduce="mean"`') as raised:
        segscope.assert_scatter(means, DATA.T, IDS, dim=1)
    assert raised.value.report.to_dict()["verdict"] == "mismatch"


def test_a_saved_case_gives_the_program_the_same_report(tmp_path, command_line):
    data = DATA.astype(ml_dtypes.bfloat16)
    out = (2 * summed(data[:768], IDS[:768], np.float32) + 1).astype(ml_dtypes.bfloat16)
    report = segscope.audit(out, data, IDS, dim=0, factor=2, initial=1.0, ignore_id=-1, negative_ids="wrap")
    (tmp_path / "case.npz").write_text("the user's own")
    theirs = command_line("audit", report.save(tmp_path / "case"))
    assert (tmp_path / "case.npz").read_text() == "the user's own"
    assert not report.ok
    assert theirs["difference"] == report.to_dict()["difference"]
    assert [finding["cause"] for finding in theirs["diagnosis"]] == report.causes
    with pytest.raises(FileNotFoundError, match="nowhere"):
        report.save(tmp_path / "nowhere" / "case")


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"ids": IDS + 0.5}, ValueError, "ids"),
        ({"ids": ["a"]}, TypeError, "`ids` must be an array of numbers"),
        ({"ids": IDS * 1j}, TypeError, "must be real"),
        ({"ids": None}, ValueError, "ids"),
        ({"data": [[1], [1, 2]]}, ValueError, "`data`"),
        ({"data": np.ma.masked_less(DATA, 0)}, ValueError, "masked"),
        ({"data": DATA.astype(ml_dtypes.float8_e5m2)}, TypeError, "float8"),
        ({"observed": None}, TypeError, "`observed`"),
        ({"observed": np.zeros((9, 5))}, ValueError, "shape"),
        ({"dim": "rows"}, TypeError, "`dim` must be an integer"),
        ({"dim": 2}, ValueError, "dim"),
        ({"segments": -1}, ValueError, "negative"),
        ({"reduce": "median"}, ValueError, "choose from"),
        ({"rtol": 0.1, "exact": True}, ValueError, "either exact"),
    ],
)
def test_bad_input(changes, error, words):
    with pytest.raises(error, match=words):
        segscope.audit(**{"observed": summed(DATA, IDS), "data": DATA, "ids": IDS} | changes)
