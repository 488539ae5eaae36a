import re
import signal
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import numpy as np
import pytest
import segscope


def test_the_wheel_is_small_typed_and_needs_only_numpy(root):
    (wheel,) = (root / "build/wheel").glob("segscope-*.whl")
    assert wheel.stat().st_size < 10 << 20
    assert {"segscope/py.typed", "segscope/_core.pyi"} <= set(zipfile.ZipFile(wheel).namelist())
    program = """
import sys, numpy
modules, maps = set(sys.modules), set(open("/proc/self/maps").read().split())
import segscope
print(*{name.partition(".")[0] for name in set(sys.modules) - modules} - sys.stdlib_module_names)
print(*(word for word in set(open("/proc/self/maps").read().split()) - maps if word.startswith("/")))
"""
    modules, files = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert set(modules.split()) - {"numpy"} == {"segscope"}
    homes = (str(Path(segscope.__file__).parent), sys.prefix, "/usr/lib", "/lib")
    assert [file for file in files.split() if not file.startswith(homes)] == []


def test_the_examples_of_the_manual_run(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.DOTALL)
    assert len(examples) > 5
    for example in examples:
        if "import triton" not in example:
            exec(example, {})


def test_the_readme_shows_what_its_test_prints(root):
    code, shown = re.search(
        r"```python\n(.*?)```\n+```console\n(.*?)```", (root / "README.md").read_text(), re.S
    ).groups()
    scope = {}
    exec(code, scope)
    with pytest.raises(AssertionError) as raised:
        scope["test_segment_sum"]()
    assert " ".join(f"AssertionError: {raised.value}".split()).startswith(" ".join(shown.split()))


def test_ctrl_c_stops_a_call_that_would_take_hours(request):
    # A shell starts a background job with SIGINT ignored.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    # Nothing of this size could be copied, and the other thread runs only if the GIL is free.
    ones = np.broadcast_to(np.float32(1), 10**13)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        segscope.histogram2d(ones, ones, 4, ((0, 2), (0, 2)))
