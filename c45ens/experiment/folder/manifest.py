"""`run.json`: what a folder's results are of, and which of the planned cells they lack."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from c45ens.common.errors import InputError
from c45ens.experiment.design import CellId, Design

MANIFEST = "run.json"
FORMAT_VERSION = 2


class Missing(NamedTuple):
    domain: str
    noise: float
    method: str
    repeat: int
    fold: int
    reason: str

    @property
    def cell(self) -> CellId:
        return CellId(*self[:5])


@dataclass(frozen=True)
class Manifest:
    format_version: int
    fingerprint: str  # equal for two runs that hold the same cells under the same labels
    all_domains: bool  # false if only some of the config's domains were run
    design: Design
    missing: list[Missing]
    notices: list[str] = field(default_factory=list)  # since version 2

    @property
    def completeness(self) -> tuple[bool, bool]:
        """Orders runs: a summary never gives way to a less complete one."""
        return self.all_domains, not self.missing

    def encode(self) -> bytes:
        return _ADAPTER.dump_json(self, indent=1) + b"\n"


_ADAPTER = TypeAdapter(Manifest)


def read_manifest(folder: Path) -> Manifest | None:
    path = folder / MANIFEST
    if not path.is_file():
        return None
    try:
        stored = json.loads(path.read_bytes())
        if stored["format_version"] <= FORMAT_VERSION:
            # A folder that names no test has always shown the paper's.
            stored["design"]["settings"]["evaluation"].setdefault("test", "paper")
            return _ADAPTER.validate_python(stored)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        fix = "Move it away and run the experiment again: finished cells are reused."
        raise InputError("the file is damaged, or is not from c45ens.", fix, place=path) from error
    raise InputError("a newer c45ens wrote it.", "Upgrade c45ens, or use another folder.", place=path)
