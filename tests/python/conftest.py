import json
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def command_line():
    """Gives the JSON report of the built program."""

    def run(*arguments):
        done = subprocess.run(
            [ROOT / "build/release/bin/segscope", *arguments, "--json"], capture_output=True
        )
        assert done.returncode < 2, done.stderr
        return json.loads(done.stdout)

    return run
