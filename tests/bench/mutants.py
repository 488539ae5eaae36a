"""Measures what probes catch and locate of one-line mistakes in kernels. `./run mutants` starts it.

docs/probes.md gives the method. NumPy alone judges whether a mutant is wrong on an input, and
which rows it loses.
"""

import argparse
import collections
import os
import signal
import statistics
import time
import warnings
from concurrent.futures import ProcessPoolExecutor

import mutant_kernels
import numpy as np
import segscope
from mutant_kernels import KERNELS, launched
from mutations import mutants_of

COLUMNS = ["mutants", "change a result", "caught", "caught by assert_close", "lose or repeat rows", "located"]


def reference(data, ids, segments, reduce):
    """In the data's type, one row after another."""
    out = np.full((segments, *data.shape[1:]), -np.inf if reduce == "max" else 0, data.dtype)
    (np.maximum if reduce == "max" else np.add).at(out, ids, data)
    counts = np.maximum(np.bincount(ids, minlength=segments), 1).astype(data.dtype)
    return (out.T / counts).T if reduce == "mean" else out


def random_input(random, options, rows, segments, width):
    ids = random.integers(0, segments, rows)
    data = random.standard_normal((rows, width), np.float32)
    return data, np.sort(ids) if options.get("sorted_ids") else ids, segments


def passes_assert_close(kernel, options, seed, size=(1000, 100, 64)):
    """With torch.testing.assert_close's rule and its tolerances for float32."""
    case = random_input(np.random.default_rng(seed), options, *size)
    return np.allclose(kernel(*case), reference(*case, options.get("reduce")), rtol=1.3e-6, atol=1e-5)


def is_wrong_on(kernel, options, data, ids, segments):
    right = reference(np.asarray(data, np.float64), ids, segments, options.get("reduce"))
    return not np.allclose(
        kernel(data, ids, segments), right, rtol=1e-6 * (options.get("reduce") == "mean"), atol=0
    )


def fuzz(kernel, options):
    """Whether any of 203 random inputs fails, and the first on which it gives a wrong output."""
    random = np.random.default_rng(12345)
    sizes = sorted(np.exp(random.uniform(0, np.log([6000, 3000, 80]), (200, 3))).astype(int).tolist())
    failed = False
    for size in [*sizes, (100_000, 50, 1), (3000, 70_000, 1), (300, 40, 700)]:
        data, ids, segments = random_input(random, options, *size)
        data = np.round(data * min(3000, 2**21 // len(ids)))
        if random.integers(2):  # as slices of larger arrays
            data, ids = np.concatenate([data, data])[: len(ids)], np.concatenate([ids, ids])[: len(ids)]
        try:
            if is_wrong_on(kernel, options, data, ids, segments):
                return True, (data, ids, segments)
        except Exception:
            failed = True
    return failed, None


def arrivals(kernel, options, data, ids, segments, places):
    """How often the values at each place, a row or one value, reach their own bins, from a call for each."""
    counts = np.bincount(ids, minlength=segments) if options.get("reduce") == "mean" else np.ones(segments)
    data[:] = 0  # in place, so that what follows it in memory stays
    before = kernel(data, ids, segments)
    before[np.isinf(before) | (options.get("reduce") == "max")] = 0
    # A value that strays within its row shows as a fraction.
    tags = (1009 + 2 * np.arange(data[0].size)).reshape(data.shape[1:])
    found = []
    for row, *column in places:
        place, own = (row, *column), (ids[row], *column)
        data[place] = tags[tuple(column)]
        after = np.maximum(kernel(data, ids, segments)[own], -1e30)
        found.append(np.where(after < -1e29, 0, after - before[own]) * counts[ids[row]] / data[place])
        data[place] = 0
    return np.round(found, 4)


def sample(count):
    """300 at random, and those at the ends."""
    return [*np.random.default_rng(1).permutation(count)[:300], 0, *range(count)[-8:]]


def loses_or_repeats(kernel, options, case):
    rows = len(case[1])
    counts = arrivals(
        kernel, options, *case, [(row,) for row in (range(rows) if rows < 5000 else sample(rows))]
    )
    return bool(np.all((counts >= 0) & (counts == np.round(counts))) and np.any(counts != 1))


def is_located(kernel, options, report):
    """The trace must name a value that is wrong, and give the true count of every value that is checked."""
    if report.trace is None:
        return False
    case, times = report.failing, report.trace.times
    named = np.flatnonzero(times != 1)
    checked = np.unravel_index([*sample(times.size), *named[:: 1 + len(named) // 100]], times.shape)
    truth = arrivals(kernel, options, case.data, case.ids, case.segments, zip(*checked, strict=True))
    return len(named) > 0 and np.array_equal(times[checked], truth)


class TooSlow(BaseException):
    pass


def give_up(*_):
    raise TooSlow


def judge(job):
    """The columns in which a mutant counts."""
    name, options, source = job
    warnings.simplefilter("ignore")
    scope = dict(vars(mutant_kernels))
    exec(source, scope)
    kernel = launched(scope[name])
    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(2)
    try:
        close = passes_assert_close(kernel, options, 0)
    except (Exception, TooSlow):
        return {"fail on any input"}
    signal.alarm(0)
    report = segscope.probe(kernel, **options)
    changes, case = fuzz(kernel, options)
    fuzzed = changes
    if not report.ok and not changes:
        try:
            changes = is_wrong_on(
                kernel, options, report.failing.data, report.failing.ids, report.failing.segments
            )
        except Exception:
            changes = True
    losing = case is not None and loses_or_repeats(kernel, options, case)
    facts = {
        "mutants": True,
        "change a result": changes,
        "caught": changes and not report.ok,
        "caught by assert_close": changes and not close,
        "lose or repeat rows": losing,
        "located": losing and is_located(kernel, options, report),
        "only probed": changes and not fuzzed,
        "missed": changes and report.ok,
        "false alarms": not changes and not report.ok,
    }
    return {column for column, holds in facts.items() if holds}


def try_correct(job):
    """Whether a probe fails, its seconds, and whether assert_close and an audit fail on long segments."""
    body, seed = job
    kernel, options = launched(body), KERNELS[body]
    start = time.perf_counter()
    failed = not segscope.probe(kernel, seed=seed, **options)
    seconds = time.perf_counter() - start
    size = (20_000, 10, 8)
    case = random_input(np.random.default_rng(seed), options, *size)
    audited = segscope.audit(kernel(*case), *case, reduce=options.get("reduce"))
    return failed, seconds, not passes_assert_close(kernel, options, seed, size), not audited


def main():
    parser = argparse.ArgumentParser(prog="./run mutants", description=__doc__)
    parser.add_argument("--only", choices=[body.__name__ for body in KERNELS], nargs="+")
    parser.add_argument("--seeds", type=int, default=10, help="for each correct kernel")
    arguments = parser.parse_args()
    bodies = [body for body in KERNELS if not arguments.only or body.__name__ in arguments.only]

    print("| kernel | " + " | ".join(COLUMNS) + " |\n" + "| --- " * (len(COLUMNS) + 1) + "|")
    total, shortfalls = collections.Counter(), []
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for body in bodies:
            name, mutants, counts = body.__name__, list(mutants_of(body)), collections.Counter()
            jobs = [(name, KERNELS[body], source) for _, source in mutants]
            for (line, _), facts in zip(mutants, pool.map(judge, jobs), strict=True):
                counts.update(facts)
                if "lose or repeat rows" in facts and "located" not in facts:
                    facts.add("not located")
                shortfalls += [
                    f"{kind}, {name}: {line}" for kind in facts & {"missed", "false alarms", "not located"}
                ]
            total.update(counts)
            print(f"| {name} | " + " | ".join(str(counts[column]) for column in COLUMNS) + " |", flush=True)
        print("| all | " + " | ".join(str(total[column]) for column in COLUMNS) + " |\n")
        correct = [(body, seed) for body in bodies for seed in range(arguments.seeds)]
        probes, seconds, closes, audits = zip(*pool.map(try_correct, correct), strict=True)

    print(f"Left out, since they raise or hang on an ordinary input: {total['fail on any input']}")
    print(f"Wrong on a probe's input, and on no random one: {total['only probed']}")
    print(f"False alarms on mutants that change nothing: {total['false alarms']}")
    print(f"False alarms in {len(correct)} runs of the correct kernels: probe {sum(probes)}; ", end="")
    print(f"on long segments, assert_scatter {sum(audits)} and assert_close {sum(closes)}")
    print(f"A probe that passes takes {statistics.median(seconds):.1f} s, and at most {max(seconds):.1f} s\n")
    print("\n".join(sorted(shortfalls)))


if __name__ == "__main__":
    main()
