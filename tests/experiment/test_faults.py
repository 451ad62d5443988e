"""Kills, Ctrl-C, full disks and the like, each against a real process."""

import os
import random
import resource
import shutil
import signal
import tempfile
import time
from pathlib import Path

import pandas as pd
import pytest

from c45ens.experiment.folder.results import Results
from tests.experiment.support import (
    SMALL,
    TOYS,
    command,
    process,
    stored_cells,
    summary,
    wait_until,
    write,
    write_data,
)

NOBODY = 65534


@pytest.fixture
def unbroken():
    """The summary of small.yaml when nothing goes wrong."""
    assert command("run", write("small.yaml", SMALL), "--out", "unbroken").exit_code == 0
    return summary("unbroken")


def finish(started, seconds=60):
    started.join(seconds)
    assert started.exitcode is not None, "it did not end"
    output = started.output.read()
    assert "Traceback" not in output
    return started.exitcode, output


def resume():
    assert command("run", "small.yaml", "--out", "out").exit_code == 0
    return summary("out")


def test_twenty_kills_at_random_moments(unbroken):
    with process("run", "small.yaml", "--out", "timed") as started:
        start = time.monotonic()
        finish(started)
        duration = time.monotonic() - start
    moments, kills, part_done = random.Random(0), 0, 0
    while kills < 20:
        folder = f"out-{kills}-{duration}"
        with process("run", "small.yaml", "--out", folder) as started:
            time.sleep(moments.uniform(0, duration))
        if started.exitcode != -signal.SIGKILL:
            duration *= 0.9
            continue
        kills += 1
        n_stored = len(stored_cells(folder))
        part_done += 0 < n_stored < 48
        assert f"{n_stored} stored" in command("run", "small.yaml", "--out", folder).stderr
        assert summary(folder) == unbroken
        assert not list(Path(folder).glob("cells/.*"))
    assert part_done


@pytest.mark.parametrize("moves", range(0, 10, 2))
def test_a_kill_while_one_run_takes_anothers_place(unbroken, moves):
    assert command("run", write("other.yaml", "domain: iris\nmethod: c45"), "--out", "out").exit_code == 0
    other, table = summary("out"), Path("out/tables/table-1.csv").read_bytes()
    shutil.copytree("unbroken/cells", "out/cells", dirs_exist_ok=True)

    def die_at_a_move():
        replace, left = Path.replace, iter(range(moves))

        def counted(path, target):
            if not path.name.endswith(".tmp") and next(left, None) is None:
                os.kill(os.getpid(), signal.SIGKILL)
            return replace(path, target)

        Path.replace = counted

    with process("run", "small.yaml", "--out", "out", prepare=die_at_a_move) as started:
        assert finish(started)[0] == -signal.SIGKILL
    assert resume() == unbroken
    [shelf] = Path("out/earlier").iterdir()
    assert (summary(shelf), (shelf / "tables/table-1.csv").read_bytes()) == (other, table)


@pytest.mark.parametrize(
    "endless", ["{name: randomization, ensemble_size: 100000}", f"{{name: {TOYS}.Waiting, cue: .}}"]
)
def test_ctrl_c_inside_one_long_fit_keeps_finished_cells_and_tables(unbroken, endless):
    write("long.yaml", f"domain: satimage\nmethod: [c45, {endless}]")
    with process("run", "long.yaml", "--out", "unbroken", "--jobs", 2) as started:
        wait_until(lambda: len(stored_cells("unbroken")) == 49)
        os.kill(started.pid, signal.SIGINT)
        status, output = finish(started, seconds=15)  # the fit itself would take many minutes
    assert status == 130
    assert "the same command resumes" in output
    assert (len(stored_cells("unbroken")), summary("unbroken")) == (49, unbroken)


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


def test_damaged_cells_are_computed_again(unbroken):
    resume()
    empty, cut, flipped, swapped, whole = stored_cells()[:5]
    empty.write_bytes(b"")
    cut.write_bytes(cut.read_bytes()[:-1])
    content = bytearray(flipped.read_bytes())
    content[-9] ^= 1
    flipped.write_bytes(content)
    swapped.write_bytes(whole.read_bytes())
    with process("run", "small.yaml", "--out", "out") as started:
        status, output = finish(started)
    assert (status, summary("out")) == (0, unbroken)
    assert "44 stored, 4 to compute" in output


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


def test_a_failing_cell_is_listed_and_never_cached_or_averaged_away():
    method = f"{{name: {TOYS}.Fragile, cue: {write('broken', '')}}}"
    write(
        "study.yaml",
        f"domain: {write_data('d.csv', n_rows=31)}\nmethod: [c45, {method}]\nevaluation: {{folds: 3}}",
    )
    with process("run", "study.yaml", "--out", "out") as started:
        status, output = finish(started)
    assert status == 1
    assert "2 of 6 cells failed" in output
    assert "Fragile on d (noise 0, repeat 0, fold 1) and 1 more: RuntimeError: an odd fold" in output
    assert (len(stored_cells()), [cell.fold for cell in Results(Path("out")).missing]) == (4, [1, 2])
    errors = pd.read_csv("out/tables/table-1.csv").set_index("method").error
    assert list(errors.dropna().index) == ["c45"]

    Path("broken").unlink()
    result = command("run", "study.yaml", "--out", "out")
    assert (result.exit_code, Results(Path("out")).missing) == (0, [])
    assert "4 stored, 2 to compute" in result.stderr
