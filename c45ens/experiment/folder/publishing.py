"""Putting a run's summary into its folder without losing, or mixing with, what was there.

A summary is written to a draft folder and then moved into place, file by file. The manifest always moves
last. Readers go by it, so a run that is killed at any moment leaves a folder that the next run can complete.
"""

import json
import platform
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from c45ens import __version__
from c45ens.common.errors import InputError, Message, Option
from c45ens.common.files import keep_mode, write_atomically
from c45ens.common.threads import available_cores
from c45ens.experiment.cell import Cell, CellStore
from c45ens.experiment.design import CellId, Design, Series
from c45ens.experiment.folder import layout
from c45ens.experiment.folder.manifest import MANIFEST, Manifest, read_manifest
from c45ens.experiment.folder.results import Results
from c45ens.experiment.folder.summary import FOLDS, PREDICTIONS, PROBABILITIES, SeriesCells, write_summary
from c45ens.experiment.spelling import config_text

SUMMARY = (FOLDS, PREDICTIONS, PROBABILITIES, layout.CONFIG, layout.PROVENANCE)
DERIVED = ("tables", "figures", "claims.csv", "diagnostics.csv", "report.html")  # made from a summary


class Effort(NamedTuple):
    """What a run took. The fields are keys of `provenance.json`."""

    seconds: float
    workers: int
    cells: int
    cells_computed: int


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold `folder` for one run. The system releases the lock if the process dies.

    Any OSError within is reported as a failure to write there.
    """
    elsewhere = ", or choose another ", Option("out", None), "."
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", timeout=0):
            read_manifest(folder)  # refuse a folder that we cannot read now, not after hours of work
            yield
    except Timeout as error:
        raise InputError(f"Another run is using {folder}.", "Wait for it", *elsewhere) from error
    except OSError as error:
        fix = "Put that right and run again (finished cells are kept)"
        raise InputError(f"Cannot write to {folder}: {error.strerror or error}.", fix, *elsewhere) from error


def publish(
    manifest: Manifest, folder: Path, store: CellStore, effort: Effort
) -> tuple[Path, Message | None]:
    """Write the summary files. Returns the folder that got them, and a notice if others were there."""
    design = manifest.design
    draft = folder / ".draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        write_summary(draft, _stored_cells(manifest, store))
        write_atomically(draft / layout.CONFIG, config_text(design))
        write_atomically(draft / layout.PROVENANCE, _provenance(design, effort))
        write_atomically(draft / MANIFEST, manifest.encode())
        target, notice = _make_room(folder, manifest)
        _rebase_config(draft / layout.CONFIG, design, folder, target)
        if not effort.cells_computed and _has_provenance(target, manifest.fingerprint):
            # Keep the record of the run that did the work.
            shutil.copyfile(target / layout.PROVENANCE, draft / layout.PROVENANCE)
        for name in (*SUMMARY, MANIFEST):
            keep_mode(target / name, draft / name)
            (draft / name).replace(target / name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return target, notice


def _stored_cells(manifest: Manifest, store: CellStore) -> Iterator[tuple[Series, SeriesCells]]:
    """Each series with its cells that did not fail, which are read one at a time."""
    design = manifest.design
    failed = {missing.cell for missing in manifest.missing}

    def load(cell_id: CellId) -> Cell:
        key = design.spec(cell_id).key
        cell = store.load(key, members=False)
        if cell is None:
            raise InputError("it was lost during the run.", "Run again.", place=store.path(key))
        return cell

    for series in design.series():
        yield series, ((cell_id, load(cell_id)) for cell_id in design.cells(series) if cell_id not in failed)


def _make_room(folder: Path, manifest: Manifest) -> tuple[Path, Message | None]:
    """The folder for the new summary, with any other results moved out of its way, and what to say of it."""
    previous = read_manifest(folder)
    if previous is None:
        return folder, None
    if manifest.completeness < previous.completeness:
        target = folder / layout.PARTIAL / manifest.fingerprint
        target.mkdir(parents=True, exist_ok=True)
        return target, Message(f"This run is partial, so the fuller results in {folder} stay as they are.")
    if previous.fingerprint == manifest.fingerprint:
        return folder, None
    earlier = folder / layout.EARLIER / previous.fingerprint
    earlier.mkdir(parents=True, exist_ok=True)
    for name in (*DERIVED, layout.TREES, *SUMMARY, MANIFEST):
        if (folder / name).is_dir() and (earlier / name).is_dir():  # these results were moved once before
            shutil.copytree(folder / name, earlier / name, dirs_exist_ok=True)
            shutil.rmtree(folder / name)
        elif (folder / name).exists():
            (folder / name).replace(earlier / name)
    _rebase_config(earlier / layout.CONFIG, previous.design, folder, earlier)
    return folder, Message(f"{folder} held other results. They are now in {earlier}.")


def _rebase_config(file: Path, design: Design, folder: Path, target: Path) -> None:
    """Rewrite a resolved config whose paths start at `folder`, so that they start at `target`.

    A config's paths are relative to the config. A manifest's are relative to the run's folder, wherever the
    manifest lies.
    """
    moved = design.seen_from(target, folder)
    if moved != design:
        write_atomically(file, config_text(moved))


def _has_provenance(folder: Path, fingerprint: str) -> bool:
    """Whether `folder` holds these very results, with their provenance whole."""
    try:
        previous = Results(folder)
        return previous.fingerprint == fingerprint and bool(previous.provenance)
    except (InputError, FileNotFoundError):
        return False


def _provenance(design: Design, effort: Effort) -> str:
    """The text of `provenance.json`."""
    versions = {"c45ens": __version__, "python": platform.python_version()}
    versions |= {library: metadata.version(library) for library in ("numpy", "pandas", "scipy")}
    for label, method in design.methods.items():
        versions |= method.settings.versions(label)
    provenance = {
        "versions": versions,
        "algorithm_version": design.algorithm,
        "machine": f"{platform.system()} {platform.machine()}, {available_cores()} cores",
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        **effort._asdict(),
        "checksums": {label: domain.checksum for label, domain in design.domains.items()},
    }
    return json.dumps(provenance, indent=1) + "\n"
