"""Where results live: the parts of a result folder, and which run was the latest made here."""

import os
from contextlib import suppress
from pathlib import Path

from c45ens.common.errors import InputError
from c45ens.common.files import write_atomically
from c45ens.experiment.cell import CellStore

RESULTS = Path("results")
PAPER_RUN = RESULTS / "paper"
LATEST = RESULTS / ".latest"  # holds the path of the latest run's folder
CONFIG = "resolved-config.yaml"
PROVENANCE = "provenance.json"
CELLS = "cells"
TREES = "trees"
EARLIER = "earlier"  # the summaries that a different run took the place of
PARTIAL = "partial"  # the summaries of incomplete runs, where complete ones must stay


def cell_store(folder: Path) -> CellStore:
    """A folder's cells. Earlier and partial summaries share those of the folder that holds them."""
    parent = folder.resolve().parent
    if parent.name in (EARLIER, PARTIAL) and not (folder / CELLS).is_dir():
        return CellStore(parent.parent / CELLS)
    return CellStore(folder / CELLS)


def mark_latest(folder: Path) -> None:
    """Make `folder` the one that `table`, `plot` and `report` use by default in this working directory."""
    with suppress(OSError):  # a read-only working directory must not fail a finished run
        RESULTS.mkdir(exist_ok=True)
        write_atomically(LATEST, os.fsencode(folder))


def latest() -> Path | None:
    return Path(os.fsdecode(LATEST.read_bytes())) if LATEST.is_file() else None


def damaged(path: Path) -> InputError:
    return InputError("the file is damaged.", "Run the experiment again to rewrite it.", place=path)
