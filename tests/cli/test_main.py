"""What holds for all the commands: they start lightly, and print safely and in full."""

import subprocess
import sys
from pathlib import Path

import pytest

from c45ens import InputError
from c45ens.cli.messages import emit
from tests.samples import c45ens

pytestmark = pytest.mark.usefixtures("folder_with_data")


def test_the_commands_do_without_scikit_learn():
    script = (
        "import sys; from c45ens.cli.commands import fit, predict, query, show\n"
        "sys.exit(', '.join({'sklearn', 'matplotlib', 'scipy.stats'} & set(sys.modules)) or None)"
    )
    result = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, cwd=Path(__file__).parents[2]
    )
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("words", [["predict", "m", "data.csv"], ["show", "m"]])
def test_unbuffered_output_that_is_cut_short_fails(words):
    resource = pytest.importorskip("resource")
    c45ens("fit", "data.csv", "-o", "m")
    with Path("out").open("wb") as out:
        done = subprocess.run(
            [sys.executable, "-B", "-u", "-m", "c45ens", *words],
            stdout=out,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
            check=False,
        )
    assert Path("out").stat().st_size == 100
    assert done.returncode != 0


@pytest.mark.parametrize(("terminal", "shown"), [(True, "\\x1b[2J\\x9b\n"), (False, "\x1b[2J\x9b\n")])
def test_escape_codes_stay_text_on_a_terminal(capsys, monkeypatch, terminal, shown):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    emit("\x1b[2J\x9b\n")
    assert capsys.readouterr().out == shown
    assert "\x1b" not in str(InputError("\x1b[2J"))
