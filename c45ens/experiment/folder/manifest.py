"""`run.json`: what a folder's results are of, and which of the planned cells they lack."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import TypeAdapter

from c45ens.common.errors import InputError, Message
from c45ens.experiment.design import CellId, Design
from c45ens.experiment.hashing import digest

MANIFEST = "run.json"
FORMAT_VERSION = 3


class Missing(NamedTuple):
    """A cell that failed."""

    domain: str
    noise: float
    method: str
    repeat: int
    fold: int
    reason: str

    @property
    def cell(self) -> CellId:
        return CellId(self.domain, self.noise, self.method, self.repeat, self.fold)


@dataclass(frozen=True)
class Manifest:
    """The content of `run.json`."""

    format_version: int
    fingerprint: str  # equal for two runs that hold the same cells under the same labels
    all_domains: bool  # false if only some of the config's domains were run
    design: Design  # with its paths relative to the run's folder
    missing: list[Missing]
    notices: list[str] = field(default_factory=list)  # absent in version 1

    @classmethod
    def of_run(
        cls, design: Design, all_domains: bool, failures: Mapping[CellId, str], notices: Iterable[Message]
    ) -> Self:
        # The key of a series' first cell covers its data and settings.
        keys = [(series, design.spec(CellId(*series)).key) for series in design.series()]
        return cls(
            format_version=FORMAT_VERSION,
            fingerprint=digest(keys, design.settings.evaluation.repeats, sorted(failures))[:12],
            all_domains=all_domains,
            design=design,
            missing=[Missing(*cell, reason) for cell, reason in sorted(failures.items())],
            notices=list(map(str, notices)),
        )

    @property
    def completeness(self) -> tuple[bool, bool]:
        """Orders runs: a summary never gives way to a less complete one."""
        return self.all_domains, not self.missing

    def encode(self) -> bytes:
        return _ADAPTER.dump_json(self, indent=1) + b"\n"


_ADAPTER = TypeAdapter(Manifest)


def read_manifest(folder: Path) -> Manifest | None:
    """None if the folder has none. One that is damaged or too new is an InputError."""
    path = folder / MANIFEST
    if not path.is_file():
        return None
    try:
        stored = json.loads(path.read_bytes())
        if stored["format_version"] <= FORMAT_VERSION:
            _fill_in(stored["design"])
            return _ADAPTER.validate_python(stored)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        fix = "Move it away and run the experiment again: finished cells are reused."
        raise InputError("the file is damaged, or is not from c45ens.", fix, place=path) from error
    raise InputError("a newer c45ens wrote it.", "Upgrade c45ens, or use another folder.", place=path)


def _fill_in(design: dict[str, Any]) -> None:
    """Add what a stored design leaves out, where the field's default would be wrong."""
    # A folder that names no test was made when the paper's was the only one.
    design["settings"]["evaluation"].setdefault("test", "paper")
    for method in design["methods"].values():
        method["settings"].setdefault("method", method["name"])  # a rival's is stored only as the name
