"""What one cell found, and how cells are stored: one file each, named by key.

A cell file is a signature line, a CRC-32 of the rest, a line of JSON, and the deflated arrays that it lists.
The JSON has the fields of `Cell` and `Outcome` by name, so those names are part of the format. In it, an
array is a list of its type, its shape, and the start and end of its bytes.
"""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.common.files import write_atomically

PRUNINGS = ("pruned", "unpruned")  # the keys that a cell's outcomes may have
SIGNATURE = b"c45ens cell 3\n"
# Version 2 has no weights or units. The keys of data that has either have changed, so its cells still serve.
_CURRENT = (b"c45ens cell 2\n", SIGNATURE)
_READABLE = (b"c45ens cell 1\n", *_CURRENT)  # version 1 has no probabilities
_CHECKSUM_BYTES = 4
_BODY = len(SIGNATURE) + _CHECKSUM_BYTES  # where the line of JSON starts


@dataclass(frozen=True, eq=False)
class Outcome:
    """One classifier's answers on the test rows, as class indices."""

    prediction: Ints
    member_predictions: Ints  # members x test rows, in the smallest unsigned type: widen before arithmetic
    stages: Ints  # the classifier's size at each stage of its growth
    staged_errors: Ints | Floats  # the weight of the test errors after each stage
    stage_unit: str  # "members" or "labels"
    record: dict[str, Any]  # `Classifier.record`
    members: int = 1
    proba: Floats | None = None  # test rows x classes; None for a rival that gives none, and in version 1

    @property
    def converged_at(self) -> int:
        """The smallest stage with no more errors than the last."""
        return int(self.stages[np.argmax(self.staged_errors <= self.staged_errors[-1])])


@dataclass(frozen=True, eq=False)
class Cell:
    """What one method did on one fold."""

    rows: Ints  # the test rows
    truth: Ints  # their labels, after noise unless they are kept clean
    n_train: float  # the training cases, each counted by its weight
    n_corrupted: float  # those whose label the noise changed
    outcomes: dict[str, Outcome]  # "pruned", "unpruned" or both
    selected: str | None = None  # the outcome that inner-cv chose
    weights: Floats | None = None  # of the test rows, unless each counts once
    units: Ints | None = None  # of the test rows, unless each stands alone

    @property
    def n_test(self) -> float:
        """The test cases, each counted by its weight."""
        return len(self.truth) if self.weights is None else float(self.weights.sum())


def count_errors(predictions: Ints, truth: Ints, weights: Floats | None) -> Ints | Floats:
    """For each row of `predictions`, its errors: a whole number, or with `weights` their weight."""
    wrong = predictions != truth
    if weights is None:
        return np.asarray(np.count_nonzero(wrong, axis=1))
    return np.array([weights[is_wrong].sum() for is_wrong in wrong])


def narrow(indices: Ints) -> Ints:
    """The same numbers in the smallest unsigned, little-endian type that holds them."""
    dtype = np.min_scalar_type(int(indices.max(initial=0))).newbyteorder("<")
    return np.ascontiguousarray(indices, dtype=dtype)


def encode_cell(cell: Cell, key: str) -> bytes:
    """The content of a cell's file. It names its key, so that a file under another's name is never served."""
    blobs: list[bytes] = []

    def put(array: Ints | Floats) -> list[Any]:
        """Add an array's bytes to the file, and return its entry in the JSON."""
        array = np.ascontiguousarray(array, "<f8") if array.dtype.kind == "f" else narrow(cast(Ints, array))
        start = sum(map(len, blobs))
        blobs.append(zlib.compress(array.data, 1))
        return [array.dtype.str, array.shape, start, start + len(blobs[-1])]

    def fields(item: Cell | Outcome) -> dict[str, Any]:
        return {name: put(v) if isinstance(v, np.ndarray) else v for name, v in vars(item).items()}

    outcomes = {pruning: fields(outcome) for pruning, outcome in cell.outcomes.items()}
    header = {**fields(cell), "outcomes": outcomes, "key": key}
    body = b"".join([json.dumps(header).encode(), b"\n", *blobs])
    return SIGNATURE + _checksum(body) + body


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(_CHECKSUM_BYTES)


def decode_cell(content: bytes, *, members: bool = True) -> Cell:
    """Read a whole cell. Without `members`, their predictions, nearly all of its bulk, are left empty."""
    line, _, blobs = content[_BODY:].partition(b"\n")
    header = json.loads(line)

    def get(name: str, stored: Any) -> Any:
        if not isinstance(stored, list):  # only arrays are listed
            return stored
        if name == "member_predictions" and not members:
            return np.empty((0, 0), np.uint8)
        dtype, shape, start, end = stored
        array = np.frombuffer(zlib.decompress(blobs[start:end]), dtype=dtype).reshape(shape)
        return array if name == "member_predictions" or array.dtype.kind == "f" else array.astype(np.int32)

    def fields(item: dict[str, Any]) -> dict[str, Any]:
        return {name: get(name, stored) for name, stored in item.items() if name != "key"}

    outcomes = {pruning: Outcome(**fields(outcome)) for pruning, outcome in header.pop("outcomes").items()}
    return Cell(**fields(header), outcomes=outcomes)


@dataclass(frozen=True)
class CellStore:
    """A folder of cell files. A damaged cell counts as absent, so that it is computed again."""

    folder: Path

    def path(self, key: str) -> Path:
        return self.folder / f"{key}.cell"

    def read(self, key: str) -> bytes | None:
        """The file's content, if it is whole and is the cell of that key."""
        try:
            content = self.path(key).read_bytes()
        except FileNotFoundError:
            return None
        checksum, body = content[len(SIGNATURE) : _BODY], content[_BODY:]
        if not content.startswith(_READABLE) or checksum != _checksum(body):
            return None
        header = body.partition(b"\n")[0]
        has_key = header.endswith(f'"{key}"}}'.encode())  # it is the last field, which saves parsing the JSON
        return content if has_key else None

    def is_current(self, key: str) -> bool:
        """Whether a run may reuse the cell. One of version 1 serves only plots."""
        return (self.read(key) or b"").startswith(_CURRENT)

    def load(self, key: str, *, members: bool = True) -> Cell | None:
        return decode_cell(content, members=members) if (content := self.read(key)) else None

    def save(self, key: str, content: bytes) -> None:
        self.folder.mkdir(exist_ok=True)
        write_atomically(self.path(key), content)

    def remove_drafts(self) -> None:
        """Delete the files that a killed run left half written. No other run may be using the folder."""
        for draft in self.folder.glob(".*.tmp"):
            draft.unlink(missing_ok=True)
