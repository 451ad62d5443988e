"""Finished cells on disk, one file each, named by key."""

from dataclasses import dataclass
from pathlib import Path

from c45ens.common.files import write_atomically
from c45ens.experiment.cell import Cell, DamagedCell, check_cell, decode_cell


@dataclass(frozen=True)
class CellStore:
    """A damaged cell counts as absent, so that it is computed again."""

    folder: Path

    def path(self, key: str) -> Path:
        return self.folder / f"{key}.cell"

    def __contains__(self, key: str) -> bool:
        try:
            check_cell(self.path(key).read_bytes(), key)
        except (FileNotFoundError, DamagedCell):
            return False
        return True

    def load(self, key: str, *, members: bool = True) -> Cell | None:
        try:
            return decode_cell(self.path(key).read_bytes(), key, members=members)
        except (FileNotFoundError, DamagedCell):
            return None

    def save(self, key: str, content: bytes) -> None:
        self.folder.mkdir(exist_ok=True)
        write_atomically(self.path(key), content)

    def sweep(self) -> None:
        """Remove the half-written files that a killed run left."""
        for draft in self.folder.glob(".*.tmp"):
            draft.unlink(missing_ok=True)
