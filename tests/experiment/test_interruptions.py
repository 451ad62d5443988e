"""A run that is killed, or stopped by Ctrl-C, loses nothing and resumes. Each test has a real process."""

import os
import random
import shutil
import signal
import time
from pathlib import Path

import pytest

from tests.experiment.support import (
    TOYS,
    command,
    finish,
    process,
    resume,
    stored_cells,
    summary,
    wait_until,
    write,
)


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
    [earlier] = Path("out/earlier").iterdir()
    assert (summary(earlier), (earlier / "tables/table-1.csv").read_bytes()) == (other, table)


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
