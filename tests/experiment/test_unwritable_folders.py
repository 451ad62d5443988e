"""A result folder that is full, read-only or in use is refused clearly, and what it held stays."""

import os
import resource
import tempfile
from pathlib import Path

import pytest

from c45ens.experiment.folder.results import Results
from tests.experiment.support import (
    TOYS,
    command,
    finish,
    process,
    resume,
    summary,
    wait_until,
    write,
    write_data,
)

NOBODY = 65534  # the id of the user with no privileges


@pytest.mark.parametrize("room", [100, 3000], ids=["for no cell", "for cells only"])
def test_a_full_disk(unbroken, room):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    command("run", write("other.yaml", "domain: iris\nmethod: c45"), "--out", "out")
    before = summary("out")
    with process("run", "small.yaml", "--out", "out", prepare=fill) as started:
        status, output = finish(started)
    assert status == 1
    assert "Cannot write to out: File too large" in output
    assert summary("out") == before
    assert resume() == unbroken


def test_a_read_only_folder(unbroken):
    # Another user may be unable to read the libraries, so this run imports all that a file needs.
    assert command("run", write("own.yaml", f"domain: {write_data('d.csv')}"), "--dry-run").exit_code == 0

    def lose_privileges():
        if os.getuid() == 0:  # root may write anywhere
            os.setuid(NOBODY)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        config = write(folder / "study.yaml", f"domain: {write_data(folder / 'd.csv')}")
        folder.chmod(0o555)
        with process("run", config, "--out", folder, prepare=lose_privileges) as started:
            status, output = finish(started)
        assert status == 1
        assert f"Cannot write to {folder}: Permission denied" in output
        assert "--out" in output


def test_two_runs_into_one_folder(unbroken):
    write("slow.yaml", f"domain: iris\nmethod: {{name: {TOYS}.Waiting, cue: .}}")
    with process("run", "slow.yaml", "--out", "out") as first:
        wait_until(Path(f"fitting-{first.pid}").exists)
        with process("run", "small.yaml", "--out", "out") as second:
            status, output = finish(second)
        assert status == 1
        assert "Another run is using out" in output
        write("go", "")
        assert finish(first)[0] == 0
    assert Results(Path("out")).folds.errors.sum() == 100
    assert resume() == unbroken
