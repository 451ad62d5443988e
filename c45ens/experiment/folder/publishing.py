"""Putting a run's summary into its folder without losing, or mixing with, what was there."""

import json
import platform
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

from filelock import FileLock, Timeout

from c45ens import __version__
from c45ens.common.errors import InputError, Message, Option
from c45ens.common.files import keep_mode, write_atomically
from c45ens.common.threads import available_cores
from c45ens.experiment.cell import Cell, CellStore
from c45ens.experiment.config.plan import Plan
from c45ens.experiment.design import CellId, Design, RivalSpec, Series, digest
from c45ens.experiment.folder import layout
from c45ens.experiment.folder.manifest import FORMAT_VERSION, MANIFEST, Manifest, Missing, read_manifest
from c45ens.experiment.folder.results import Results
from c45ens.experiment.folder.summary import FOLDS, PREDICTIONS, PROBABILITIES, write_summary
from c45ens.experiment.spelling import config_text

SUMMARY = (FOLDS, PREDICTIONS, PROBABILITIES, layout.CONFIG, layout.PROVENANCE)
DERIVED = ("tables", "figures", "claims.csv", "diagnostics.csv", "report.html")  # made from a summary


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Hold `folder` for one run. The system releases the lock if the process dies."""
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
    plan: Plan, folder: Path, store: CellStore, failures: Mapping[CellId, str], effort: dict[str, object]
) -> tuple[Path, Message | None]:
    """Write the summary files. Returns the folder that got them, and a notice if others were there."""
    missing = [Missing(*cell, reason) for cell, reason in sorted(failures.items())]
    fingerprint = _fingerprint(plan.design, failures)
    notices = list(map(str, plan.notices))
    design = plan.design.seen_from(folder)
    manifest = Manifest(FORMAT_VERSION, fingerprint, plan.all_domains, design, missing, notices)
    draft = folder / ".draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        results = ((series, _cells(plan.design, series, store, failures)) for series in plan.design.series())
        write_summary(draft, results)
        write_atomically(draft / layout.CONFIG, config_text(design))
        write_atomically(draft / layout.PROVENANCE, _provenance(plan.design, effort))
        write_atomically(draft / MANIFEST, manifest.encode())
        target, notice = _make_room(folder, manifest)
        _move_config(draft / layout.CONFIG, design, folder, target)
        if not effort["cells_computed"] and _has_provenance(target, fingerprint):
            # Keep the record of the run that did the work.
            shutil.copyfile(target / layout.PROVENANCE, draft / layout.PROVENANCE)
        for name in (*SUMMARY, MANIFEST):  # the manifest last: readers go by it
            keep_mode(target / name, draft / name)
            (draft / name).replace(target / name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return target, notice


def _move_config(file: Path, design: Design, folder: Path, target: Path) -> None:
    """A config's paths start at its own folder, where the manifest's always start at the run's."""
    if (moved := design.seen_from(target, folder)) != design:
        write_atomically(file, config_text(moved))


def _has_provenance(folder: Path, fingerprint: str) -> bool:
    """Whether `folder` holds these very results, with their provenance whole."""
    try:
        previous = Results(folder)
        return previous.fingerprint == fingerprint and bool(previous.provenance)
    except (InputError, FileNotFoundError):
        return False


def _make_room(folder: Path, manifest: Manifest) -> tuple[Path, Message | None]:
    previous = read_manifest(folder)
    if previous is None:
        return folder, None
    if manifest.completeness < previous.completeness:
        target = folder / layout.PARTIAL / manifest.fingerprint
        target.mkdir(parents=True, exist_ok=True)
        return target, Message(f"This run is partial, so the fuller results in {folder} stay as they are.")
    if previous.fingerprint == manifest.fingerprint:
        return folder, None
    shelf = folder / layout.EARLIER / previous.fingerprint
    shelf.mkdir(parents=True, exist_ok=True)
    for name in (*DERIVED, layout.TREES, *SUMMARY, MANIFEST):  # the manifest last, so a killed move resumes
        if (folder / name).is_dir() and (shelf / name).is_dir():  # these results were shelved once before
            shutil.copytree(folder / name, shelf / name, dirs_exist_ok=True)
            shutil.rmtree(folder / name)
        elif (folder / name).exists():
            (folder / name).replace(shelf / name)
    _move_config(shelf / layout.CONFIG, previous.design, folder, shelf)
    return folder, Message(f"{folder} held other results. They are now in {shelf}.")


def _fingerprint(design: Design, failures: Mapping[CellId, str]) -> str:
    # A series' first key covers its data and settings.
    keys = [(series, design.spec(CellId(*series)).key) for series in design.series()]
    return digest(keys, design.settings.evaluation.repeats, sorted(failures))[:12]


def _cells(
    design: Design, series: Series, store: CellStore, failures: Mapping[CellId, str]
) -> Iterator[tuple[CellId, Cell]]:
    for cell_id in design.cells(series):
        if cell_id not in failures:
            key = design.spec(cell_id).key
            if (cell := store.load(key, members=False)) is None:
                raise InputError("it was lost during the run.", "Run again.", place=store.path(key))
            yield cell_id, cell


def _provenance(design: Design, effort: dict[str, object]) -> str:
    versions = {"c45ens": __version__, "python": platform.python_version()}
    versions |= {library: metadata.version(library) for library in ("numpy", "pandas", "scipy")}
    versions |= {
        label if m.settings.is_object else m.name: m.settings.version
        for label, m in design.methods.items()
        if isinstance(m.settings, RivalSpec)
    }
    provenance = {
        "versions": versions,
        "algorithm_version": design.algorithm,
        "machine": f"{platform.system()} {platform.machine()}, {available_cores()} cores",
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        **effort,
        "checksums": {label: domain.checksum for label, domain in design.domains.items()},
    }
    return json.dumps(provenance, indent=1) + "\n"
